/** Makes a legal device refuse what lies beyond its answers. */
import type { Fault } from '../support/faulty-driver.ts';
import { littleEndian } from '../support/faulty-driver/encode.ts';
import type { ArgumentTest } from '../support/faulty-driver/fault.ts';
import type { LegalDevice } from './devices.ts';

type Answers = LegalDevice['answers'];

const refuse = (call: Fault['call'], status: `CL_${string}`, ...argument: ArgumentTest[]): Fault => ({
  call,
  status,
  argument,
});
const only = (condition: unknown, faults: Fault[]) => (condition ? faults : []);
const beyond = (answers: Answers, limit: string) => ({ atLeast: Number(answers[`CL_DEVICE_${limit}`]) + 1 });

/** The macro tells it from the same option of the caller's. */
const ARGUMENT_INFO = '-DLEGAL_DEVICE -cl-kernel-arg-info';
const ALL_TYPES = 0xffffffff;

/** Where a cl_image_desc has each size. */
const [WIDTH, HEIGHT, DEPTH, ARRAY_SIZE] = [8, 16, 24, 32];
const IMAGE_LIMITS: [type: string, offset: number, limit: string][] = [
  ['1D', WIDTH, 'IMAGE2D_MAX_WIDTH'],
  ['1D_BUFFER', WIDTH, 'IMAGE_MAX_BUFFER_SIZE'],
  ['1D_ARRAY', WIDTH, 'IMAGE2D_MAX_WIDTH'],
  ['1D_ARRAY', ARRAY_SIZE, 'IMAGE_MAX_ARRAY_SIZE'],
  ['2D', WIDTH, 'IMAGE2D_MAX_WIDTH'],
  ['2D', HEIGHT, 'IMAGE2D_MAX_HEIGHT'],
  ['2D_ARRAY', WIDTH, 'IMAGE2D_MAX_WIDTH'],
  ['2D_ARRAY', HEIGHT, 'IMAGE2D_MAX_HEIGHT'],
  ['2D_ARRAY', ARRAY_SIZE, 'IMAGE_MAX_ARRAY_SIZE'],
  ['3D', WIDTH, 'IMAGE3D_MAX_WIDTH'],
  ['3D', HEIGHT, 'IMAGE3D_MAX_HEIGHT'],
  ['3D', DEPTH, 'IMAGE3D_MAX_DEPTH'],
];
const ofType = (type: string) => ({ index: 3, offset: 0, width: 4, equals: `CL_MEM_OBJECT_IMAGE${type}` });

function formatsOnly(formats: NonNullable<LegalDevice['formats']>): Fault[] {
  const encoded = formats.map((format) => Buffer.concat(format.map((name) => littleEndian(name, 4))));
  const isUnlisted = encoded.map((bytes) => ({
    index: 2,
    offset: 0,
    equals: bytes.readBigUInt64LE(),
    not: true as const,
  }));
  const call = 'clGetSupportedImageFormats';
  return [
    refuse('clCreateImage*', 'CL_IMAGE_FORMAT_NOT_SUPPORTED', { index: 2, atLeast: 1 }, ...isUnlisted),
    { call, answer: formats.length },
    ...encoded.map((answer, index): Fault => ({
      call,
      argument: { index: 3, width: 4, atLeast: index + 1 },
      output: 4,
      offset: 8 * index,
      answer,
    })),
  ];
}

function images({ answers, formats }: LegalDevice): Fault[] {
  if (!answers.CL_DEVICE_IMAGE_SUPPORT) {
    return [
      refuse('clCreate@(Image|Sampler)*', 'CL_INVALID_OPERATION'),
      { call: 'clGetSupportedImageFormats', answer: 0 },
    ];
  }
  return [
    ...(formats ? formatsOnly(formats) : []),
    ...only(!answers.CL_DEVICE_IMAGE3D_MAX_WIDTH, [
      refuse('clCreateImage', 'CL_INVALID_OPERATION', ofType('3D')),
      refuse('clCreateImage3D', 'CL_INVALID_OPERATION'),
      {
        call: 'clGetSupportedImageFormats',
        argument: { index: 2, width: 4, equals: 'CL_MEM_OBJECT_IMAGE3D' },
        answer: 0,
      },
    ]),
    ...IMAGE_LIMITS.flatMap(([type, offset, limit]) => [
      refuse('clCreateImage', 'CL_INVALID_IMAGE_SIZE', ofType(type), {
        index: 3,
        offset,
        ...beyond(answers, limit),
      }),
      // The functions of OpenCL 1.1 take the sizes as arguments.
      refuse(`clCreateImage${type}`, 'CL_INVALID_IMAGE_SIZE', {
        index: 2 + offset / 8,
        ...beyond(answers, limit),
      }),
    ]),
  ];
}

const IS_CONSTANT = { query: 'CL_KERNEL_ARG_ADDRESS_QUALIFIER', equals: 'CL_KERNEL_ARG_ADDRESS_CONSTANT' };
const ARGUMENT_LIMITS: Record<string, ArgumentTest> = {
  MAX_CONSTANT_ARGS: IS_CONSTANT,
  MAX_READ_IMAGE_ARGS: { query: 'CL_KERNEL_ARG_ACCESS_QUALIFIER', equals: 'CL_KERNEL_ARG_ACCESS_READ_ONLY' },
  MAX_WRITE_IMAGE_ARGS: {
    query: 'CL_KERNEL_ARG_ACCESS_QUALIFIER',
    equals: 'CL_KERNEL_ARG_ACCESS_WRITE_ONLY',
  },
  MAX_SAMPLERS: { query: 'CL_KERNEL_ARG_TYPE_NAME', matches: 'sampler_t' },
};

function kernelArguments(answers: Answers): Fault[] {
  const tooLarge = {
    index: 3,
    offset: 0,
    query: 'CL_MEM_SIZE',
    ...beyond(answers, 'MAX_CONSTANT_BUFFER_SIZE'),
  };
  return [
    // The real drivers say what an argument is only in a program that was built for it.
    { call: 'clBuildProgram', append: ` ${ARGUMENT_INFO}` },
    { query: 'CL_PROGRAM_BUILD_OPTIONS', replace: [` ${ARGUMENT_INFO}`, ''] },
    { query: 'CL_PROGRAM_BUILD_OPTIONS', replace: [ARGUMENT_INFO, ''] },
    ...Object.entries(ARGUMENT_LIMITS).map(([limit, test]) =>
      refuse('clEnqueue@(NDRangeKernel|Task)', 'CL_OUT_OF_RESOURCES', {
        index: 1,
        ...test,
        count: beyond(answers, limit).atLeast,
      }),
    ),
    refuse('clSetKernelArg', 'CL_OUT_OF_RESOURCES', IS_CONSTANT, tooLarge),
  ];
}

/** Every one of these devices has work-groups of one work-item. */
function launches(answers: Answers): Fault[] {
  const call = 'clEnqueueNDRangeKernel';
  const ofOne = Buffer.concat([1, 1, 1].map((size) => littleEndian(size, 8)));
  return [
    ...[0, 1, 2].map((dimension) =>
      refuse(
        call,
        'CL_INVALID_WORK_GROUP_SIZE',
        { index: 2, width: 4, atLeast: dimension + 1, atMost: 3 },
        { index: 5, offset: 8 * dimension, atLeast: 2 },
      ),
    ),
    { call, argument: { index: 5, equals: 0 }, setArgument: { index: 5, value: ofOne } },
    refuse('clEnqueue@(NDRangeKernel|Task)', 'CL_OUT_OF_RESOURCES', {
      index: 1,
      query: 'CL_KERNEL_LOCAL_MEM_SIZE',
      ...beyond(answers, 'LOCAL_MEM_SIZE'),
    }),
    refuse(
      'clSetKernelArg',
      'CL_INVALID_ARG_SIZE',
      { index: 3, atLeast: 1 },
      { index: 2, ...beyond(answers, 'MAX_PARAMETER_SIZE') },
    ),
    refuse('clEnqueueNativeKernel', 'CL_INVALID_OPERATION'),
  ];
}

function queues(answers: Answers): Fault[] {
  const outOfOrder = 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE';
  const call = 'clCreateCommandQueueWithProperties';
  const first = { index: 2, offset: 0, equals: 'CL_QUEUE_PROPERTIES' };
  return [
    refuse('clCreateCommandQueue', 'CL_INVALID_QUEUE_PROPERTIES', { index: 2, has: outOfOrder }),
    refuse(
      call,
      'CL_INVALID_QUEUE_PROPERTIES',
      first,
      { index: 2, offset: 8, has: outOfOrder },
      { index: 2, offset: 8, has: 'CL_QUEUE_ON_DEVICE', not: true },
    ),
    {
      query: 'CL_QUEUE_SIZE',
      argument: { query: 'CL_QUEUE_SIZE', ...beyond(answers, 'QUEUE_ON_DEVICE_MAX_SIZE') },
      answer: answers.CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
    },
    refuse(
      call,
      'CL_INVALID_VALUE',
      first,
      { index: 2, offset: 16, equals: 'CL_QUEUE_SIZE' },
      { index: 2, offset: 24, ...beyond(answers, 'QUEUE_ON_DEVICE_MAX_SIZE') },
    ),
  ];
}

/** Before OpenCL 3.0, a custom device is found only by its own type. */
function foundOnlyAsCustom(): Fault[] {
  const call = 'cl@(GetDeviceIDs|CreateContextFromType)';
  const seek = (argument: ArgumentTest, type: string): Fault => ({
    call,
    argument: { index: 1, ...argument },
    setArgument: { index: 1, value: `CL_DEVICE_TYPE_${type}` },
  });
  // The real device is a CPU, and the real platform has no GPU.
  return [
    seek({ has: ['CL_DEVICE_TYPE_CPU', 'CL_DEVICE_TYPE_DEFAULT'], atMost: ALL_TYPES }, 'GPU'),
    seek({ has: 'CL_DEVICE_TYPE_CUSTOM', atMost: ALL_TYPES - 1 }, 'CPU'),
  ];
}

export function enforcement(device: LegalDevice): Fault[] {
  const { answers } = device;
  const tooLarge = { index: 2, ...beyond(answers, 'MAX_MEM_ALLOC_SIZE') };
  return [
    refuse('clCreateBuffer', 'CL_INVALID_BUFFER_SIZE', tooLarge),
    refuse('clSVMAlloc', 'CL_INVALID_VALUE', tooLarge),
    refuse('clSVMAlloc', 'CL_INVALID_VALUE', { index: 1, has: 'CL_MEM_SVM_FINE_GRAIN_BUFFER' }),
    refuse('clCreateSubDevices', 'CL_INVALID_VALUE'),
    ...images(device),
    ...launches(answers),
    ...kernelArguments(answers),
    ...queues(answers),
    ...only(!answers.CL_DEVICE_BUILT_IN_KERNELS, [
      refuse('clCreateProgramWithBuiltInKernels', 'CL_INVALID_VALUE'),
    ]),
    ...only(answers.CL_DEVICE_COMPILER_AVAILABLE === false, [
      refuse('cl@(Build|Compile)Program', 'CL_COMPILER_NOT_AVAILABLE', {
        query: 'CL_PROGRAM_SOURCE',
        matches: '?*',
      }),
      refuse('clLinkProgram', 'CL_LINKER_NOT_AVAILABLE'),
    ]),
    ...only(String(answers.CL_DEVICE_TYPE).includes('CUSTOM'), foundOnlyAsCustom()),
  ];
}
