/** Makes host memory, SVM and sub-buffers. */
import { blocked, struct, unsupported, untested } from 'infocheck';
import type { Call, Handle, Input, OpenclDevice } from 'infocheck';
import { needsRoomFor } from '../../support/full-size.ts';

export const PAGE = 4096;

/** The cl_uint that memory holds once it is filled with this byte. */
export const wordOf = (byte: number): number => byte * 0x01010101;

/** Page-aligned memory that is never freed, since a driver may use it after an object's release. */
export function hostMemory(device: OpenclDevice, name: string, size: number): Call {
  const extent = Math.ceil(size / PAGE) * PAGE;
  return device.call('aligned_alloc', [PAGE, extent], { name: `${name}-host`, extent });
}

/** A custom device may allow only very small buffers. */
export function needsBufferOf(device: OpenclDevice, size: number): void {
  if (device.has('custom') && size > device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number)
    unsupported(`needs a buffer of ${size} bytes`);
  needsRoomFor(size);
}

export const svmMemory = (device: OpenclDevice, name: string, flags: Input, size: number): Call =>
  device.call('clSVMAlloc', [device.context, flags, size, 0], { name, extent: size });

/** clSVMAlloc gives no reason for a NULL. Unless a plain page fails too, it is taken for a lack of memory. */
export async function needsAllocated(device: OpenclDevice, svm: Call): Promise<Call> {
  if ((await svm.result()).succeeded) return svm;
  const reason = 'clSVMAlloc gives no memory';
  return (await svmMemory(device, 'shared', 'CL_MEM_READ_WRITE', PAGE).result()).succeeded
    ? untested(reason)
    : blocked(reason, 'opencl/svm/claim/CL_DEVICE_SVM_COARSE_GRAIN_BUFFER');
}

export const alignmentBytes = (device: OpenclDevice): number =>
  Math.ceil(device.reported('CL_DEVICE_MEM_BASE_ADDR_ALIGN').number / 8);

/** A sub-buffer's origin of at least a page, so that an understated alignment fails only its own check. */
export const safeOrigin = (device: OpenclDevice): number => Math.max(PAGE, alignmentBytes(device));

/** The last two arguments of clCreateSubBuffer. */
export const region = (origin: number, size: number): Input[] => [
  'CL_BUFFER_CREATE_TYPE_REGION',
  struct(['size_t', origin], ['size_t', size]),
];

export function subBuffer(
  device: OpenclDevice,
  name: string,
  parent: Handle,
  origin: number,
  size = 16,
  flags: Input = 0,
): Call {
  return device.call('clCreateSubBuffer', [parent, flags, ...region(origin, size)], { name });
}
