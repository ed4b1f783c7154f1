/** Faults that show only on one kind of kernel, program, image or sampler. */
import type { Fault as Kind } from '../../../runner/report/failure.ts';
import type { Fault } from '../../support/faulty-driver.ts';
import { isKernel, takes, TAKES_STRUCT } from '../../support/faulty-driver/shorthand.ts';
import { FULL_SIZE, type Planted } from '../planted.ts';

const ofType = (type: string) => ({ query: 'CL_MEM_TYPE', equals: `CL_MEM_OBJECT_${type}` });
const IS_IMAGE = { ...ofType('BUFFER'), not: true } as const;
const FROM_BINARY = { query: ['CL_KERNEL_PROGRAM', 'CL_PROGRAM_SOURCE'], matches: '?*', not: true as const };

/** Each spoils one query, whose value check must find it. */
const FAULTS: [title: string, object: string, Fault, Kind?][] = [
  ['a kernel that takes a struct', 'kernel', { query: 'CL_KERNEL_NUM_ARGS', argument: TAKES_STRUCT, add: 1 }],
  [
    'a kernel that takes a sampler',
    'kernel',
    { query: 'CL_KERNEL_NUM_ARGS', argument: takes('sampler_t'), add: -1 },
  ],
  [
    'a kernel with many arguments',
    'kernel',
    { query: 'CL_KERNEL_NUM_ARGS', argument: { query: 'CL_KERNEL_NUM_ARGS', atLeast: 33 }, answer: 32 },
  ],
  ['a kernel from a binary', 'kernel', { query: 'CL_KERNEL_NUM_ARGS', argument: FROM_BINARY, answer: 0 }],
  [
    'a long name',
    'kernel',
    {
      query: 'CL_KERNEL_FUNCTION_NAME',
      argument: isKernel(`${'?'.repeat(64)}*`),
      width: 63,
      append: Uint8Array.of(0),
    },
  ],
  ['a vector of three', 'kernel-argument', { query: 'CL_KERNEL_ARG_TYPE_NAME', replace: ['int3', 'int4'] }],
  [
    'an unsigned long',
    'kernel-argument',
    { query: 'CL_KERNEL_ARG_TYPE_NAME', replace: ['ulong', 'unsigned long'] },
  ],
  ['a double', 'kernel-argument', { query: 'CL_KERNEL_ARG_TYPE_NAME', replace: ['double', 'float'] }],
  ['an image array', 'kernel-argument', { query: 'CL_KERNEL_ARG_TYPE_NAME', replace: ['_array_t', '_t'] }],
  [
    'a late argument',
    'kernel-argument',
    { query: 'CL_KERNEL_ARG_NAME', argument: { index: 1, width: 4, atLeast: 10 }, xor: Uint8Array.of(1) },
  ],
  [
    'a kernel from a binary',
    'kernel-work-group',
    { query: 'CL_KERNEL_COMPILE_WORK_GROUP_SIZE', argument: FROM_BINARY, answer: [0, 0, 0] },
  ],
  [
    'a kernel from a binary',
    'kernel-work-group',
    { query: 'CL_KERNEL_LOCAL_MEM_SIZE', argument: FROM_BINARY, answer: 0 },
  ],
  [
    'a kernel that takes an image',
    'kernel-work-group',
    { query: 'CL_KERNEL_PRIVATE_MEM_SIZE', argument: takes('image*'), status: 'CL_INVALID_VALUE' },
    'refused',
  ],
  [
    'a kernel with a constant argument',
    'kernel-work-group',
    {
      query: 'CL_KERNEL_WORK_GROUP_SIZE',
      argument: { query: 'CL_KERNEL_ARG_ADDRESS_QUALIFIER', equals: 'CL_KERNEL_ARG_ADDRESS_CONSTANT' },
      answer: 0,
    },
  ],
  [
    'an array of one',
    'image',
    { query: 'CL_IMAGE_ARRAY_SIZE', argument: { query: 'CL_IMAGE_ARRAY_SIZE', equals: 1 }, answer: 0 },
  ],
  [
    'a 1D array with pitches',
    'image',
    {
      query: 'CL_IMAGE_SLICE_PITCH',
      argument: ofType('IMAGE1D_ARRAY'),
      answerOf: { query: 'CL_IMAGE_ROW_PITCH' },
    },
  ],
  [
    'a write-only image',
    'memory',
    {
      query: 'CL_MEM_FLAGS',
      argument: [IS_IMAGE, { query: 'CL_MEM_FLAGS', has: 'CL_MEM_WRITE_ONLY' }],
      answer: ['CL_MEM_READ_WRITE'],
    },
  ],
  [
    'a mapped image',
    'memory',
    { query: 'CL_MEM_FLAGS', argument: [IS_IMAGE, { query: 'CL_MEM_MAP_COUNT', atLeast: 1 }], answer: [] },
  ],
  [
    'an unnormalized sampler',
    'sampler',
    {
      query: 'CL_SAMPLER_FILTER_MODE',
      argument: { query: 'CL_SAMPLER_NORMALIZED_COORDS', equals: 0 },
      answer: 'CL_FILTER_NEAREST',
    },
  ],
];

export default [
  ...FAULTS.map(([title, object, fault, kind = 'wrong-value']): Planted => ({
    title: `${fault.query} of ${title}`,
    faults: [fault],
    fails: { [`${object}/value/${fault.query}`]: kind },
  })),
  {
    title: 'sizes that are cut short for large objects',
    faults: [
      { query: 'CL_MEM_SIZE', argument: { query: 'CL_MEM_SIZE', atLeast: 2 ** 24 }, answer: 0 },
      { query: 'CL_IMAGE_WIDTH', argument: { query: 'CL_IMAGE_WIDTH', atLeast: 4097 }, answer: 4096 },
    ],
    fails: { '(memory|image)/claim/CL_DEVICE_(MAX_MEM_ALLOC_SIZE|IMAGE2D_MAX_WIDTH)/reached': 'wrong-value' },
  },
  {
    title: 'kernels that clCreateKernelsInProgram miscounts',
    faults: [{ call: 'clCreateKernelsInProgram', add: -1 }],
    fails: { 'kernel/count/clCreateKernelsInProgram': 'wrong-value' },
  },
  {
    title: 'kernels of linked, reloaded and IL programs that cannot be made',
    wraps: 'pocl-7.1',
    args: FULL_SIZE,
    faults: [{ call: 'clCreateKernel', status: 'CL_INVALID_VALUE' }],
    fails: { 'kernel/create/(from-.*|linked)': 'refused' },
  },
  {
    title: 'programs in other states that cannot be made',
    wraps: 'pocl-7.1',
    faults: [{ call: 'clCreateProgramWith@(Binary|IL)', status: 'CL_INVALID_VALUE' }],
    fails: { 'program/create/.*-and-unbuilt': 'refused' },
  },
  {
    title: 'a failing build that is called a success',
    faults: [{ call: 'clBuildProgram', when: 'refused', status: 0 }],
    fails: { 'program/create/(failed|built-twice)': 'accepted' },
  },
  {
    title: 'a program that forgets its second build, and the type of the binary that it was given',
    faults: [
      { query: 'CL_PROGRAM_BUILD_OPTIONS', replace: ['FAIL=2', 'FAIL'] },
      { query: 'CL_PROGRAM_BINARY_TYPE', answer: 'CL_PROGRAM_BINARY_TYPE_NONE' },
    ],
    fails: { 'program-build/when-(built-twice|from-binary-and-unbuilt)/.*': 'wrong-value' },
  },
  {
    title: "only a warning in PoCL's refusal of an image over a sub-buffer",
    warns: { 'image/create/1d-from-sub-buffer': 'refused' },
  },
] satisfies Planted[];
