/** Every type of command, in groups, and each group on every shape of object that it takes. */
import { array, out, sizes, unsupported } from 'infocheck';
import type { Call, CallSettings, Handle, Input, OpenclDevice } from 'infocheck';
import { commandBufferOn, requiredQueueBits } from '../../command-buffer/support/calls.ts';
import { createImage } from '../../image/support/calls.ts';
import { IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_1D_BUFFER, IMAGE_2D } from '../../image/support/types.ts';
import { IMAGE_2D_ARRAY, IMAGE_3D, limitsOf, needsImageType } from '../../image/support/types.ts';
import type { ImageType } from '../../image/support/types.ts';
import { prepare } from '../../kernel/support/launches.ts';
import { OUT_OF_ORDER } from '../../queue/support/queues.ts';
import { copyWord, SMALL_BYTES, smallBuffer, WORD, type CommandPlan } from './commands.ts';

interface Details {
  /** The features with which it exists. */
  when?: string;
  /** The version from which the specification lists it among the commands that have times. */
  timedSince?: string;
  /** It takes back the map before it, whose result is its last argument. */
  unmaps?: true;
  /** It keeps the device busy, so that it cannot be over at once. */
  works?: true;
  settings?: CallSettings;
}

/** A command's type without `CL_COMMAND_`, its function and its arguments. */
type Row = [type: string, ...plan: CommandPlan, details?: Details];

/** A row with its parts named. */
export type Kind = Details & { type: string; name: CommandPlan[0]; args: Input[] };

/** `use` goes into the names of objects that cannot be used twice, so that each caller gets its own. */
type Rows = (device: OpenclDevice, use: string, queue: Handle) => Row[] | Promise<Row[]>;

/** Commands that share their objects. */
export interface Batch {
  group: string;
  shape: string;
  /** It is the first of its group. */
  isPlain: boolean;
  when?: string;
  /** The properties that its queue needs. */
  queueBits?(device: OpenclDevice): string[];
  /** No user event can hold its commands back, or they need not keep their turn. */
  isUntimed?: true;
  rows: Rows;
}

export interface Group {
  name: string;
  /** For rules, such as `each command on a buffer`. */
  words: string;
  when: string;
  batches: Batch[];
}

/** Enough work-groups that any device needs more than a few ticks of a fine timer for them. */
const WORK_GROUPS = 256;
const ORIGIN = sizes(0, 0, 0);
const PIXEL = [ORIGIN, sizes(1, 1, 1)];
const from = (version: string): Details => ({ when: `opencl-${version}+`, timedSince: `opencl-${version}` });
/** Until late in OpenCL 2.2, the specification listed the commands that have times, and left these out. */
const unlisted = (when?: string): Details => ({ when, timedSince: 'opencl-3.0' });
const UNMAPS: Details = { unmaps: true, timedSince: 'opencl-1.1' };

/** A command that does not block needs memory that outlives its call. */
const hostMemory = (device: OpenclDevice, name = 'transferred-words'): Call =>
  device.call('aligned_alloc', [SMALL_BYTES, SMALL_BYTES], { name });

const subBuffer = (device: OpenclDevice, name: string): Call =>
  device.call(
    'clCreateSubBuffer',
    [smallBuffer(device, `parent-of-${name}`), 0, 'CL_BUFFER_CREATE_TYPE_REGION', sizes(0, 192)],
    { name },
  );
const onHostMemory = (device: OpenclDevice, name: string): Call =>
  device.makeBuffer(name, 'CL_MEM_USE_HOST_PTR', SMALL_BYTES, hostMemory(device, `memory-of-${name}`));
const hostAllocated = (device: OpenclDevice, name: string): Call =>
  device.makeBuffer(name, 'CL_MEM_ALLOC_HOST_PTR', SMALL_BYTES);

function onBuffers(device: OpenclDevice, make = smallBuffer, blocks = false): Row[] {
  const [buffer, other] = [make(device, blocks ? 'blocking' : 'commanded'), make(device, 'commanded-too')];
  const area = [ORIGIN, ORIGIN, sizes(4, 1, 1), 0, 0, 0, 0];
  const host = hostMemory(device);
  return [
    ['READ_BUFFER', 'clEnqueueReadBuffer', [buffer, blocks, 0, 4, host]],
    ['WRITE_BUFFER', 'clEnqueueWriteBuffer', [buffer, blocks, 0, 4, host]],
    ['COPY_BUFFER', ...copyWord(buffer)],
    ['MAP_BUFFER', 'clEnqueueMapBuffer', [buffer, blocks, 'CL_MAP_READ', 0, 4]],
    ['UNMAP_MEM_OBJECT', 'clEnqueueUnmapMemObject', [buffer], UNMAPS],
    ['READ_BUFFER_RECT', 'clEnqueueReadBufferRect', [buffer, blocks, ...area, host], from('1.1')],
    ['WRITE_BUFFER_RECT', 'clEnqueueWriteBufferRect', [buffer, blocks, ...area, host], from('1.1')],
    ['COPY_BUFFER_RECT', 'clEnqueueCopyBufferRect', [buffer, other, ...area], from('1.1')],
    ['FILL_BUFFER', 'clEnqueueFillBuffer', [buffer, WORD, 4, 0, 4], unlisted('opencl-1.2+')],
    [
      'MIGRATE_MEM_OBJECTS',
      'clEnqueueMigrateMemObjects',
      [1, array('cl_mem', [buffer]), 0],
      unlisted('opencl-1.2+'),
    ],
  ];
}

const markers = (): Row[] => [
  ['MARKER', 'clEnqueueMarkerWithWaitList', [], unlisted('opencl-1.2+')],
  ['BARRIER', 'clEnqueueBarrierWithWaitList', [], unlisted('opencl-1.2+')],
  ['MARKER', 'clEnqueueMarker', [], unlisted()],
];

function smallImage(device: OpenclDevice, name: string, type: ImageType): Call {
  needsImageType(device, type);
  const extents = Object.fromEntries(limitsOf(type).map(([dimension]) => [dimension, 2]));
  const buffer = type === IMAGE_1D_BUFFER ? smallBuffer(device, `buffer-of-${name}`) : undefined;
  return createImage(device, name, { type, buffer, ...extents });
}

function copyBetween(device: OpenclDevice, from: ImageType, to: ImageType): Row[] {
  const images = [smallImage(device, 'source', from), smallImage(device, 'destination', to)];
  return [['COPY_IMAGE', 'clEnqueueCopyImage', [...images, ORIGIN, ...PIXEL]]];
}

function onImages(device: OpenclDevice, type: ImageType, blocks = false): Row[] {
  const image = smallImage(device, blocks ? 'blocking' : 'commanded', type);
  const [buffer, host] = [smallBuffer(device, 'pixels'), hostMemory(device)];
  return [
    ['WRITE_IMAGE', 'clEnqueueWriteImage', [image, blocks, ...PIXEL, 0, 0, host]],
    ['READ_IMAGE', 'clEnqueueReadImage', [image, blocks, ...PIXEL, 0, 0, host]],
    ...copyBetween(device, type, type),
    ['COPY_IMAGE_TO_BUFFER', 'clEnqueueCopyImageToBuffer', [image, buffer, ...PIXEL, 0]],
    ['COPY_BUFFER_TO_IMAGE', 'clEnqueueCopyBufferToImage', [buffer, image, 0, ...PIXEL]],
    [
      'FILL_IMAGE',
      'clEnqueueFillImage',
      [image, array('cl_uint', [0, 0, 0, 0]), ...PIXEL],
      unlisted('opencl-1.2+'),
    ],
    [
      'MAP_IMAGE',
      'clEnqueueMapImage',
      [image, blocks, 'CL_MAP_READ', ...PIXEL, out('size_t'), out('size_t')],
    ],
    ['UNMAP_MEM_OBJECT', 'clEnqueueUnmapMemObject', [image], UNMAPS],
  ];
}

function onSharedMemory(device: OpenclDevice, blocks = false): Row[] {
  const args = [device.context, 'CL_MEM_READ_WRITE', SMALL_BYTES, 0];
  const memory = device.call('clSVMAlloc', args, { name: blocks ? 'blocking-svm' : 'commanded-svm' });
  return [
    ['SVM_MEMFILL', 'clEnqueueSVMMemFill', [memory, WORD, 4, SMALL_BYTES]],
    ['SVM_MEMCPY', 'clEnqueueSVMMemcpy', [blocks, memory, hostMemory(device), 4]],
    ['SVM_MAP', 'clEnqueueSVMMap', [blocks, 'CL_MAP_READ', memory, 4]],
    ['SVM_UNMAP', 'clEnqueueSVMUnmap', [memory]],
    // Before OpenCL 3.0, the implementation chose its type.
    ['SVM_MIGRATE_MEM', 'clEnqueueSVMMigrateMem', [1, array('pointer', [memory]), null, 0], from('3.0')],
    // Its callback frees nothing, so the memory can serve again.
    [
      'SVM_FREE',
      'clEnqueueSVMFree',
      [1, array('pointer', [memory]), null, null],
      { ...unlisted(), settings: { callback: [] } },
    ],
  ];
}

async function launched(device: OpenclDevice): Promise<{ kernel: Handle; range: Input[] }> {
  const { kernel } = await prepare(device, { name: 'commanded-kernel' });
  return { kernel, range: [1, null, sizes(WORK_GROUPS), sizes(1)] };
}

async function kernels(device: OpenclDevice): Promise<Row[]> {
  const { kernel, range } = await launched(device);
  return [
    ['NDRANGE_KERNEL', 'clEnqueueNDRangeKernel', [kernel, ...range], { works: true }],
    ['TASK', 'clEnqueueTask', [kernel]],
  ];
}

function nativeKernels(device: OpenclDevice): Row[] {
  if (!device.reported('CL_DEVICE_EXECUTION_CAPABILITIES').value.includes('CL_EXEC_NATIVE_KERNEL'))
    unsupported('the device runs no native kernels');
  const args = [null, null, 0, 0, null, null];
  return [['NATIVE_KERNEL', 'clEnqueueNativeKernel', args, { settings: { callback: [] } }]];
}

async function commandBuffers(device: OpenclDevice, use: string, queue: Handle): Promise<Row[]> {
  const { kernel, range } = await launched(device);
  const buffer = commandBufferOn(device, `command-buffer-of-${use}`, queue, null);
  const args = [buffer, null, null, kernel, ...range, 0, null, null, null];
  const recorded = device.call('clCommandNDRangeKernelKHR', args);
  const ready = buffer.after(device.call('clFinalizeCommandBufferKHR', [buffer], { after: [recorded] }));
  return [['COMMAND_BUFFER_KHR', 'clEnqueueCommandBufferKHR', [ready], { works: true }]];
}

async function emptyKernels(device: OpenclDevice): Promise<Row[]> {
  const { kernel } = await launched(device);
  return [['NDRANGE_KERNEL', 'clEnqueueNDRangeKernel', [kernel, 1, null, sizes(0), null]]];
}

function group(
  name: string,
  words: string,
  when: string,
  shapes: Record<string, Omit<Batch, 'group' | 'shape' | 'isPlain'>>,
): Group {
  const batches = Object.entries(shapes).map(([shape, batch], at) => ({
    group: name,
    shape,
    isPlain: at === 0,
    ...batch,
  }));
  return { name, words, when: `${when} && !custom`, batches };
}

export const GROUPS: Group[] = [
  group('buffers', 'each command on a buffer', 'true', {
    'a buffer': { rows: (device) => onBuffers(device) },
    'a sub-buffer': { rows: (device) => onBuffers(device, subBuffer), when: 'opencl-1.1+' },
    'a buffer on host memory': { rows: (device) => onBuffers(device, onHostMemory) },
    'a host-allocated buffer': { rows: (device) => onBuffers(device, hostAllocated) },
    'a buffer with blocking calls': {
      rows: (device) => onBuffers(device, smallBuffer, true),
      isUntimed: true,
    },
  }),
  group('markers', 'a marker or barrier', 'true', { 'an in-order queue': { rows: markers } }),
  group('images', 'each command on an image', 'images', {
    'a 2D image': { rows: (device) => onImages(device, IMAGE_2D) },
    'a 3D image': { rows: (device) => onImages(device, IMAGE_3D) },
    'a 1D image': { rows: (device) => onImages(device, IMAGE_1D) },
    'a 1D image array': { rows: (device) => onImages(device, IMAGE_1D_ARRAY) },
    'a 2D image array': { rows: (device) => onImages(device, IMAGE_2D_ARRAY) },
    'a 1D image buffer': { rows: (device) => onImages(device, IMAGE_1D_BUFFER) },
    'a copy from an image buffer': { rows: (device) => copyBetween(device, IMAGE_1D_BUFFER, IMAGE_2D) },
    'a copy to an image buffer': { rows: (device) => copyBetween(device, IMAGE_2D, IMAGE_1D_BUFFER) },
    'an image with blocking calls': { rows: (device) => onImages(device, IMAGE_2D, true), isUntimed: true },
  }),
  group('shared-memory', 'each command on shared virtual memory', 'svm && platform-opencl-2.0+', {
    'shared memory': { rows: (device) => onSharedMemory(device) },
    'shared memory with blocking calls': { rows: (device) => onSharedMemory(device, true), isUntimed: true },
  }),
  group('kernels', 'a kernel or task', 'compiler', {
    'a kernel': { rows: kernels },
    'an empty range': { rows: emptyKernels, when: 'opencl-2.1+', isUntimed: true },
  }),
  group('native-kernels', 'a native kernel', 'true', { 'a native kernel': { rows: nativeKernels } }),
  group('command-buffers', 'a command buffer', 'cl_khr_command_buffer && compiler', {
    'a command buffer': { rows: commandBuffers, queueBits: requiredQueueBits },
  }),
  group('out-of-order', 'a command in an out-of-order queue', 'out-of-order-queues', {
    'an out-of-order queue': {
      rows: (device) => [['COPY_BUFFER', ...copyWord(smallBuffer(device, 'copied-out-of-order'))]],
      queueBits: () => [OUT_OF_ORDER],
    },
  }),
];
