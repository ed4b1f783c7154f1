/** What the specification of the device's version leaves open, of memory objects and kernels, is at most a warning. */
import { littleEndian } from '../../support/faulty-driver/encode.ts';
import type { Fault } from '../../support/faulty-driver.ts';
import { NULL_HANDLE, says, where } from '../../support/faulty-driver/shorthand.ts';
import { FULL_SIZE, type Planted } from '../planted.ts';

const OVER_BUFFER = { query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_IMAGE1D_BUFFER' };
const ARGUMENT = 'kernel-argument/value/CL_KERNEL_ARG';

const OF_OPENCL_1_2: Fault[] = [
  says('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 2 ** 27),
  { query: 'CL_MEM_ASSOCIATED_MEMOBJECT', argument: OVER_BUFFER, answer: NULL_HANDLE },
  {
    query: 'CL_KERNEL_ARG_TYPE_QUALIFIER',
    argument: { index: 1, width: 4, equals: 3 },
    when: 'answered',
    replace: [Uint8Array.of(3), Uint8Array.of(1)],
  },
  {
    call: 'clGetSupportedImageFormats',
    argument: { index: 2, width: 4, equals: OVER_BUFFER.equals },
    answer: 0,
  },
];
const LATER_MUSTS = {
  'memory/claim/CL_DEVICE_MAX_MEM_ALLOC_SIZE/exceeded': 'accepted',
  [`${ARGUMENT}_TYPE_QUALIFIER`]: 'wrong-value',
  'image/formats/required': 'wrong-value',
} as const;

const depthFormatFor = (flags: string): Fault => ({
  call: 'clGetSupportedImageFormats',
  ...where(1, flags),
  output: 4,
  answer: Buffer.concat(['CL_DEPTH', 'CL_FLOAT'].map((name) => littleEndian(name, 4))),
});

export default [
  {
    title: 'answers that OpenCL 1.2 does not forbid',
    faults: [says('CL_DEVICE_VERSION', 'OpenCL 1.2 old'), ...OF_OPENCL_1_2],
    warns: LATER_MUSTS,
    passes: ['memory/value/CL_MEM_ASSOCIATED_MEMOBJECT'],
  },
  {
    title: 'the same answers, which OpenCL 3.0 forbids',
    faults: OF_OPENCL_1_2,
    fails: { ...LATER_MUSTS, 'memory/value/CL_MEM_ASSOCIATED_MEMOBJECT': 'wrong-value' },
  },
  {
    title: 'no pitch for an image over a buffer, depth formats for reading alone, and private images',
    faults: [
      { query: 'CL_IMAGE_ROW_PITCH', argument: OVER_BUFFER, answer: 0 },
      depthFormatFor('CL_MEM_READ_ONLY'),
      {
        query: 'CL_KERNEL_ARG_ADDRESS_QUALIFIER',
        argument: { query: 'CL_KERNEL_FUNCTION_NAME', matches: '*images' },
        answer: 'CL_KERNEL_ARG_ADDRESS_PRIVATE',
      },
    ],
    warns: {
      'image/(value/CL_IMAGE_ROW_PITCH|formats/cl_khr_depth_images)': 'wrong-value',
      [`${ARGUMENT}_ADDRESS_QUALIFIER`]: 'wrong-value',
    },
  },
  {
    title: 'depth formats for writing, which do need the extension',
    faults: [depthFormatFor('CL_MEM_WRITE_ONLY')],
    fails: { 'image/formats/cl_khr_depth_images': 'wrong-value' },
  },
  {
    title: 'a crash on a buffer in place of an image, and on a fill of system memory',
    wraps: 'pocl-7.1',
    faults: [
      {
        call: 'clGetImageInfo',
        argument: { query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_BUFFER' },
        crash: 'abort',
      },
    ],
    warns: { 'image/error/buffer-handle': 'crash', 'svm/claim/.*_SYSTEM/fill': 'crash' },
    passes: ['svm/claim/CL_DEVICE_SVM_FINE_GRAIN_SYSTEM'],
  },
  {
    title: 'a kernel that cannot have more than 255 arguments',
    wraps: 'intel-2026',
    args: FULL_SIZE,
    faults: [
      {
        call: 'clSetKernelArg',
        argument: { index: 1, width: 4, atLeast: 255 },
        status: 'CL_INVALID_ARG_INDEX',
      },
    ],
    passes: ['kernel/claim/CL_DEVICE_MAX_CONSTANT_ARGS'],
  },
] satisfies Planted[];
