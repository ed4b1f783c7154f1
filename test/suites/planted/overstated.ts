/** Limits that are higher than the driver honours. */
import { isKernel, says } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const MIB = 2 ** 20;
const LOCAL = 'kernel/claim/CL_DEVICE_LOCAL_MEM_SIZE';
const LARGEST = 'memory/claim/CL_DEVICE_MAX_MEM_ALLOC_SIZE/reached';
const lacksLocalFrom = (atLeast: number) =>
  ({ call: 'clSetKernelArg', argument: { index: 2, atLeast }, status: 'CL_OUT_OF_RESOURCES' }) as const;

export default [
  {
    title: 'far more local memory than there is',
    faults: [says('CL_DEVICE_LOCAL_MEM_SIZE', 64 * MIB), lacksLocalFrom(32769)],
    fails: { [LOCAL]: 'refused' },
  },
  {
    title: 'twice the local memory that a kernel can have',
    faults: [says('CL_DEVICE_LOCAL_MEM_SIZE', 65536), lacksLocalFrom(32769)],
    fails: { [LOCAL]: 'refused' },
  },
  {
    title: 'only a warning where the last bytes of local memory are lacking',
    faults: [says('CL_DEVICE_LOCAL_MEM_SIZE', 65536), lacksLocalFrom(65000)],
    warns: { [LOCAL]: 'refused' },
  },
  {
    title: 'a large constant buffer that cannot be used',
    faults: [
      says('CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE', 32 * MIB),
      {
        call: 'clEnqueueNDRangeKernel',
        argument: { index: 1, ...isKernel('uses_constant') },
        status: 'CL_INVALID_KERNEL_ARGS',
      },
    ],
    fails: { 'kernel/claim/CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE': 'refused' },
  },
  {
    title:
      'an allocation and a buffer image that are one page too large, on a driver that is slow to make them',
    faults: [
      { query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', add: 4096 },
      { query: 'CL_DEVICE_IMAGE_MAX_BUFFER_SIZE', add: 4096 },
      { call: 'clCreate@(Buffer|Image)', delayMs: 2 },
    ],
    fails: { [LARGEST]: 'refused', 'image/claim/CL_DEVICE_IMAGE_MAX_BUFFER_SIZE/reached': 'refused' },
  },
  {
    title: 'large buffers and images that are made and cannot be used',
    faults: [
      {
        call: 'clEnqueueWriteBuffer',
        argument: { index: 1, query: 'CL_MEM_SIZE', atLeast: 128 * MIB },
        status: 'CL_INVALID_MEM_OBJECT',
      },
      {
        call: 'clEnqueueWriteImage',
        argument: { index: 1, query: 'CL_IMAGE_DEPTH', atLeast: 1024 },
        status: 'CL_INVALID_IMAGE_SIZE',
      },
    ],
    fails: { [LARGEST]: 'refused', 'image/claim/CL_DEVICE_IMAGE3D_MAX_DEPTH/reached': 'refused' },
  },
  {
    title: 'an image that may be wide or high, and not both',
    faults: [
      {
        call: 'clCreateImage',
        argument: [8, 16].map((offset) => ({ index: 3, offset, atLeast: 4097 })),
        status: 'CL_INVALID_IMAGE_SIZE',
      },
    ],
    fails: { 'image/claim/CL_DEVICE_IMAGE2D_MAX_HEIGHT/reached': 'refused' },
  },
] satisfies Planted[];
