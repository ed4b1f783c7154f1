/** Hides the real drivers' own faults, as far as a device of OpenCL 2.0 or earlier shows them. Those of programs stay. */
import type { DriverName } from '../support/drivers.ts';
import type { Fault } from '../support/faulty-driver.ts';
import { numberOf } from '../support/faulty-driver/encode.ts';
import { NULL_HANDLE } from '../support/faulty-driver/shorthand.ts';

const isMemory = (type: string) => ({ query: 'CL_MEM_TYPE', equals: `CL_MEM_OBJECT_${type}` });
const IS_SUB_BUFFER = {
  query: ['CL_MEM_ASSOCIATED_MEMOBJECT', 'CL_MEM_TYPE'],
  equals: 'CL_MEM_OBJECT_BUFFER',
};
const HAS_PARENT = { query: 'CL_MEM_ASSOCIATED_MEMOBJECT', atLeast: 1 };
const HAS_HOST_POINTER = { query: 'CL_MEM_HOST_PTR', atLeast: 1 };

const FORMATS = 'clGetSupportedImageFormats';
const TAKES_ANY_FLAGS = [6n, 5n, 3n, 4n + 2n ** 62n].map((equals): Fault => ({
  call: FORMATS,
  argument: { index: 1, equals },
  status: 'CL_INVALID_VALUE',
}));
const TAKES_A_NEGATIVE_COUNT: Fault = {
  call: 'clCreateSubDevices',
  argument: [
    { index: 1, offset: 0, equals: 'CL_DEVICE_PARTITION_BY_COUNTS' },
    { index: 1, offset: 16, equals: 2n ** 64n - 1n },
  ],
  status: 'CL_INVALID_DEVICE_PARTITION_COUNT',
};

/** Where the array is NULL, the number of entries before it becomes 0. */
const ignoresEntries = (call: Fault['call'], array: number): Fault => ({
  call,
  argument: { index: array, equals: 0 },
  setArgument: { index: array - 1, value: 0 },
});

const POCL: Fault[] = [
  ...TAKES_ANY_FLAGS,
  TAKES_A_NEGATIVE_COUNT,
  ignoresEntries('clIcdGetPlatformIDsKHR', 1),
  {
    call: 'clIcdGetPlatformIDsKHR',
    argument: [1, 2].map((index) => ({ index, equals: 0 })),
    status: 'CL_INVALID_VALUE',
  },
  ignoresEntries('clGetDeviceIDs', 3),
  ignoresEntries('clCreateSubDevices', 3),
  ignoresEntries('clCreateKernelsInProgram', 2),
  { query: 'CL_CONTEXT_PROPERTIES', correctProtocol: true },
  ...[0, 2 ** 30, 2 ** 40].map((equals): Fault => ({
    call: 'clGetDeviceIDs',
    argument: { index: 1, equals },
    status: 'CL_INVALID_DEVICE_TYPE',
  })),
  // It cannot copy an image that lies in a buffer.
  { call: 'clEnqueueCopyImage', argument: { index: 1, ...isMemory('IMAGE1D_BUFFER') }, status: 'CL_SUCCESS' },
  { call: 'clGetImageInfo', argument: isMemory('BUFFER'), status: 'CL_INVALID_MEM_OBJECT' },
  {
    call: 'clGetEventProfilingInfo',
    argument: { index: 1, width: 4, atLeast: 0x1280, atMost: 0x1283, not: true },
    status: 'CL_INVALID_VALUE',
  },
  ...[
    [' (', '('],
    [' )', ')'],
    [', ', ','],
    ['__attribute__((', ''],
    [')))', ')'],
  ].map((replace): Fault => ({ query: 'CL_KERNEL_ATTRIBUTES', replace: replace as [string, string] })),
  ...['float', 'int'].map((type): Fault => ({
    query: 'CL_KERNEL_ATTRIBUTES',
    argument: { query: 'CL_KERNEL_FUNCTION_NAME', matches: `hints_${type}` },
    answer: `vec_type_hint(${type})`,
  })),
  {
    call: 'clCreateContextFromType',
    argument: { index: 1, equals: 0 },
    status: 'CL_INVALID_DEVICE_TYPE',
  },
  { query: 'CL_IMAGE_SLICE_PITCH', argument: isMemory('IMAGE2D'), answer: 0 },
  { query: 'CL_IMAGE_SLICE_PITCH', argument: isMemory('IMAGE1D'), answer: 0 },
  // It crashes on some commands on a sub-buffer or a 1D image buffer. Those that events need get plainer objects.
  ...[1, 2].map((index): Fault => ({
    call: 'clEnqueueCopyBufferRect',
    argument: { index, ...IS_SUB_BUFFER },
    replaceArgument: { index, query: 'CL_MEM_ASSOCIATED_MEMOBJECT' },
  })),
  ...[
    { offset: 0, value: 'CL_MEM_OBJECT_IMAGE1D' },
    { offset: 64, value: 0 },
  ].map((field): Fault => ({
    call: 'clCreateImage',
    argument: [
      { index: 3, offset: 0, width: 4, equals: 'CL_MEM_OBJECT_IMAGE1D_BUFFER' },
      { index: 3, offset: 8, equals: 2 },
    ],
    setArgument: { index: 3, ...field },
  })),
];

const INTEL: Fault[] = [
  ...TAKES_ANY_FLAGS,
  TAKES_A_NEGATIVE_COUNT,
  { call: FORMATS, argument: { index: 2, width: 4, equals: 0 }, status: 'CL_INVALID_VALUE' },
  // It counts only the formats that fit, so a second call without the array counts them all.
  { call: FORMATS, when: 'answered', setArgument: { index: 4, value: 0 } },
  // The one split that is offered a short array.
  {
    call: 'clCreateSubDevices',
    when: 'refused',
    argument: { index: 2, width: 4, equals: 1 },
    status: 'CL_INVALID_VALUE',
  },
  {
    call: 'clGetEventProfilingInfo',
    argument: { query: 'CL_EVENT_COMMAND_EXECUTION_STATUS', atLeast: 1 },
    status: 'CL_PROFILING_INFO_NOT_AVAILABLE',
  },
  { call: 'clGetImageInfo', correctProtocol: true },
  { call: 'clGetPipeInfo', argument: isMemory('BUFFER'), status: 'CL_INVALID_MEM_OBJECT' },
  {
    call: 'clGetKernelArgInfo',
    argument: { index: 1, width: 4, atLeast: { query: 'CL_KERNEL_NUM_ARGS' } },
    status: 'CL_INVALID_ARG_INDEX',
  },
  {
    call: 'clCreatePipe',
    argument: { index: 1, equals: 0 },
    setArgument: { index: 1, value: numberOf(['CL_MEM_READ_WRITE', 'CL_MEM_HOST_NO_ACCESS']) },
  },
  // It has one default device queue for all contexts, so another context gets an ordinary device queue.
  {
    call: 'clCreateCommandQueueWithProperties',
    when: 'answered',
    argument: { index: 'result', query: 'CL_QUEUE_CONTEXT', equals: { index: 0 }, not: true },
    setArgument: {
      index: 2,
      offset: 8,
      value: numberOf(['CL_QUEUE_ON_DEVICE', 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE']),
    },
  },
  // It adds a sub-buffer's size to the host pointer, in place of its origin. The sweep's have three sizes.
  ...[1, 200, 70001].map((size): Fault => ({
    query: 'CL_MEM_HOST_PTR',
    argument: [isMemory('BUFFER'), HAS_PARENT, HAS_HOST_POINTER, { query: 'CL_MEM_SIZE', equals: size }],
    add: -size,
  })),
  {
    query: 'CL_MEM_HOST_PTR',
    argument: [isMemory('BUFFER'), HAS_PARENT, HAS_HOST_POINTER],
    addOf: { query: 'CL_MEM_OFFSET' },
  },
  {
    query: 'CL_MEM_HOST_PTR',
    argument: [{ ...isMemory('BUFFER'), not: true }, HAS_PARENT],
    answer: NULL_HANDLE,
  },
  // Its buffers over SVM are wrong in many ways, so the allocations for them fail.
  { call: 'clSVMAlloc', argument: { index: 1, equals: 0 }, setArgument: { index: 2, value: 0 } },
  // It dies of an sRGB view that inherits its access.
  ...[[], ['CL_MEM_HOST_NO_ACCESS']].map((flags): Fault => ({
    call: 'clCreateImage',
    argument: [
      { index: 1, equals: flags[0] ?? 0 },
      { index: 2, offset: 0, width: 4, equals: 'CL_sRGBA' },
    ],
    setArgument: { index: 1, value: numberOf(['CL_MEM_READ_ONLY', ...flags]) },
  })),
];

export const REPAIRS_OF: Partial<Record<DriverName, Fault[]>> = { 'pocl-3.1': POCL, 'intel-2026': INTEL };
