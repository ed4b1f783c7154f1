/** Every type of command, in groups that share their objects. No command blocks. */
import { array, out, sizes, unsupported } from 'infocheck';
import type { Call, CallSettings, Handle, Input, OpenclDevice } from 'infocheck';
import { commandBufferOn, requiredQueueBits } from '../../command-buffer/support/calls.ts';
import { onePixel } from '../../image/support/calls.ts';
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

export interface Group {
  name: string;
  /** For rules, such as `each command on a buffer`. */
  words: string;
  when?: string;
  /** The properties that its queue needs. */
  queueBits?(device: OpenclDevice): string[];
  /** `use` goes into the names of objects that cannot be used twice, so that each caller gets its own. */
  rows(device: OpenclDevice, use: string, queue: Handle): Row[] | Promise<Row[]>;
}

/** Enough work-groups that any device needs more than a few ticks of a fine timer for them. */
const WORK_GROUPS = 256;
const ORIGIN = sizes(0, 0, 0);
const from = (version: string): Details => ({ when: `opencl-${version}+`, timedSince: `opencl-${version}` });
/** Until late in OpenCL 2.2, the specification listed the commands that have times, and left these out. */
const unlisted = (when?: string): Details => ({ when, timedSince: 'opencl-3.0' });
const UNMAPS: Details = { unmaps: true, timedSince: 'opencl-1.1' };

/** A command that does not block needs memory that outlives its call. */
const transferredMemory = (device: OpenclDevice): Call =>
  device.call('aligned_alloc', [SMALL_BYTES, SMALL_BYTES], { name: 'transferred-words' });

function onBuffers(device: OpenclDevice): Row[] {
  const [buffer, other] = [smallBuffer(device, 'commanded'), smallBuffer(device, 'commanded-too')];
  const area = [ORIGIN, ORIGIN, sizes(4, 1, 1), 0, 0, 0, 0];
  const host = transferredMemory(device);
  return [
    ['READ_BUFFER', 'clEnqueueReadBuffer', [buffer, false, 0, 4, host]],
    ['WRITE_BUFFER', 'clEnqueueWriteBuffer', [buffer, false, 0, 4, host]],
    ['COPY_BUFFER', ...copyWord(buffer)],
    ['MAP_BUFFER', 'clEnqueueMapBuffer', [buffer, false, 'CL_MAP_READ', 0, 4]],
    ['UNMAP_MEM_OBJECT', 'clEnqueueUnmapMemObject', [buffer], UNMAPS],
    ['READ_BUFFER_RECT', 'clEnqueueReadBufferRect', [buffer, false, ...area, host], from('1.1')],
    ['WRITE_BUFFER_RECT', 'clEnqueueWriteBufferRect', [buffer, false, ...area, host], from('1.1')],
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

function onImages(device: OpenclDevice): Row[] {
  const [image, other] = [onePixel(device, 'commanded-image'), onePixel(device, 'commanded-image-too')];
  const [buffer, host] = [smallBuffer(device, 'pixels'), transferredMemory(device)];
  const pixel = [ORIGIN, sizes(1, 1, 1)];
  return [
    ['WRITE_IMAGE', 'clEnqueueWriteImage', [image, false, ...pixel, 0, 0, host]],
    ['READ_IMAGE', 'clEnqueueReadImage', [image, false, ...pixel, 0, 0, host]],
    ['COPY_IMAGE', 'clEnqueueCopyImage', [image, other, ORIGIN, ...pixel]],
    ['COPY_IMAGE_TO_BUFFER', 'clEnqueueCopyImageToBuffer', [image, buffer, ...pixel, 0]],
    ['COPY_BUFFER_TO_IMAGE', 'clEnqueueCopyBufferToImage', [buffer, image, 0, ...pixel]],
    [
      'FILL_IMAGE',
      'clEnqueueFillImage',
      [image, array('cl_uint', [0, 0, 0, 0]), ...pixel],
      unlisted('opencl-1.2+'),
    ],
    ['MAP_IMAGE', 'clEnqueueMapImage', [image, false, 'CL_MAP_READ', ...pixel, out('size_t'), null]],
    ['UNMAP_MEM_OBJECT', 'clEnqueueUnmapMemObject', [image], UNMAPS],
  ];
}

function onSharedMemory(device: OpenclDevice): Row[] {
  const args = [device.context, 'CL_MEM_READ_WRITE', SMALL_BYTES, 0];
  const memory = device.call('clSVMAlloc', args, { name: 'commanded-svm' });
  return [
    ['SVM_MEMFILL', 'clEnqueueSVMMemFill', [memory, WORD, 4, SMALL_BYTES]],
    ['SVM_MEMCPY', 'clEnqueueSVMMemcpy', [false, memory, transferredMemory(device), 4]],
    ['SVM_MAP', 'clEnqueueSVMMap', [false, 'CL_MAP_READ', memory, 4]],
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

export const GROUPS: Group[] = [
  { name: 'buffers', words: 'each command on a buffer', rows: onBuffers },
  { name: 'markers', words: 'a marker or barrier', rows: markers },
  { name: 'images', words: 'each command on an image', when: 'images', rows: onImages },
  {
    name: 'shared-memory',
    words: 'each command on shared virtual memory',
    when: 'svm && platform-opencl-2.0+',
    rows: onSharedMemory,
  },
  { name: 'kernels', words: 'a kernel or task', when: 'compiler', rows: kernels },
  { name: 'native-kernels', words: 'a native kernel', rows: nativeKernels },
  {
    name: 'command-buffers',
    words: 'a command buffer',
    when: 'cl_khr_command_buffer && compiler',
    queueBits: requiredQueueBits,
    rows: commandBuffers,
  },
  {
    name: 'out-of-order',
    words: 'a command in an out-of-order queue',
    when: 'out-of-order-queues',
    queueBits: () => [OUT_OF_ORDER],
    rows: (device) => [['COPY_BUFFER', ...copyWord(smallBuffer(device, 'copied-out-of-order'))]],
  },
];
