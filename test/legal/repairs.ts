/** Hides the real drivers' own faults, as far as a device of OpenCL 2.0 or earlier shows them. */
import type { DriverName } from '../support/drivers.ts';
import type { Fault } from '../support/faulty-driver.ts';
import { numberOf } from '../support/faulty-driver/encode.ts';
import { NULL_HANDLE } from '../support/faulty-driver/shorthand.ts';

const isMemory = (type: string) => ({ query: 'CL_MEM_TYPE', equals: `CL_MEM_OBJECT_${type}` });
const hasStatus = (status: number) => ({ query: 'CL_PROGRAM_BUILD_STATUS', equals: status >>> 0 });
const [BUILD_NONE, BUILD_ERROR] = [-1, -2];
const IS_SUB_BUFFER = {
  query: ['CL_MEM_ASSOCIATED_MEMOBJECT', 'CL_MEM_TYPE'],
  equals: 'CL_MEM_OBJECT_BUFFER',
};

const POCL: Fault[] = [
  { query: 'CL_CONTEXT_PROPERTIES', correctProtocol: true },
  { call: 'clGetDeviceIDs', argument: { index: 1, equals: 0 }, status: 'CL_INVALID_DEVICE_TYPE' },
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
  {
    query: 'CL_PROGRAM_BINARY_TYPE',
    argument: hasStatus(BUILD_ERROR),
    when: 'answered',
    answer: 'CL_PROGRAM_BINARY_TYPE_NONE',
  },
  { query: 'CL_PROGRAM_BUILD_LOG', argument: hasStatus(BUILD_NONE), when: 'refused', answer: '' },
  {
    query: 'CL_PROGRAM_BUILD_OPTIONS',
    argument: { query: 'CL_PROGRAM_BINARY_TYPE', equals: 'CL_PROGRAM_BINARY_TYPE_LIBRARY' },
    when: 'answered',
    answer: '-create-library',
  },
  // It cannot give back a compiled object that it was given, so one byte stands in for that.
  {
    query: 'CL_PROGRAM_BINARY_SIZES',
    argument: { query: 'CL_PROGRAM_BINARY_TYPE', has: 'CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT' },
    when: 'refused',
    answer: [1],
  },
  { query: 'CL_PROGRAM_BINARY_SIZES', when: 'refused', answer: [0] },
  ...['CL_PROGRAM_NUM_KERNELS', 'CL_PROGRAM_KERNEL_NAMES'].map((query): Fault => ({
    query,
    argument: {
      query: 'CL_PROGRAM_BINARY_TYPE',
      has: ['CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT', 'CL_PROGRAM_BINARY_TYPE_LIBRARY'],
    },
    status: 'CL_INVALID_PROGRAM_EXECUTABLE',
  })),
];

const INTEL: Fault[] = [
  // It keeps the options of a build that failed. Only one program is built twice.
  { query: 'CL_PROGRAM_BUILD_OPTIONS', replace: ['-D FIRST_OF_TWO', '-D SECOND'] },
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
  {
    query: 'CL_MEM_HOST_PTR',
    argument: [IS_SUB_BUFFER, { query: 'CL_MEM_HOST_PTR', atLeast: 1 }],
    answerOf: { query: ['CL_MEM_ASSOCIATED_MEMOBJECT', 'CL_MEM_HOST_PTR'] },
    addOf: { query: 'CL_MEM_OFFSET' },
  },
  {
    query: 'CL_MEM_ASSOCIATED_MEMOBJECT',
    argument: { query: 'CL_MEM_USES_SVM_POINTER', equals: 1 },
    answer: NULL_HANDLE,
  },
  // Only a buffer over SVM names an internal object, which answers no query.
  {
    query: 'CL_MEM_USES_SVM_POINTER',
    argument: [
      { query: 'CL_MEM_ASSOCIATED_MEMOBJECT', atLeast: 1 },
      { query: ['CL_MEM_ASSOCIATED_MEMOBJECT', 'CL_MEM_TYPE'], not: true },
    ],
    answer: true,
  },
];

export const REPAIRS_OF: Partial<Record<DriverName, Fault[]>> = { 'pocl-3.1': POCL, 'intel-2026': INTEL };
