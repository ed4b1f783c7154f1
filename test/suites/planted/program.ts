import { queryNamed } from '../../../runner/opencl/catalogue/queries.ts';
import type { Fault } from '../../support/faulty-driver.ts';
import { where } from '../../support/faulty-driver/shorthand.ts';
import { evidenceOf } from '../../support/replay.ts';
import { FULL_SIZE, type Planted } from '../planted.ts';

const answers = (values: Record<string, Fault['answer']>): Fault[] =>
  Object.entries(values).map(([query, answer]) => ({ query, answer }));
const spoiled = (...queries: string[]): Fault[] => queries.map((query) => ({ query, add: 8 }));
const everyInfo = (fault: Fault): Fault[] =>
  (['clGet[PK][re][or]*Info*', 'clGet[CM][ou]*InfoKHR'] as const).map((call) => ({ call, ...fault }));
const OBJECTS = '(program|kernel|command-buffer|mutable-command)[a-z-]*';

const refusing = (...calls: Fault['call'][]): Fault[] =>
  calls.map((call) => ({ call, status: 'CL_INVALID_VALUE' }));

const FIRST_OF_TWO = { env: { POCL_DEVICES: 'pthread basic' }, args: ['--device', '0:0'] };

export default [
  {
    title: 'constant or foreign answers',
    faults: [
      ...spoiled('CL_PROGRAM_CONTEXT', 'CL_PROGRAM_DEVICES', 'CL_KERNEL_CONTEXT', 'CL_KERNEL_PROGRAM'),
      { query: 'CL_PROGRAM_SOURCE', append: ' ' },
      { query: 'CL_PROGRAM_KERNEL_NAMES', replace: [';', ' '] },
      { query: 'CL_PROGRAM_NUM_KERNELS', add: 1 },
      { query: 'CL_KERNEL_ARG_NAME', replace: ['table', 'tabel'] },
      { query: 'CL_KERNEL_ARG_TYPE_NAME', replace: ['uint', 'unsigned int'] },
      { query: 'CL_KERNEL_PRIVATE_MEM_SIZE', width: 4 },
      ...answers({
        CL_PROGRAM_REFERENCE_COUNT: 1,
        CL_PROGRAM_NUM_DEVICES: 2,
        CL_PROGRAM_IL: Uint8Array.of(0),
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: true,
        CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: true,
        CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_SUCCESS',
        CL_PROGRAM_BUILD_OPTIONS: '',
        CL_PROGRAM_BUILD_LOG: 'fine',
        CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_EXECUTABLE',
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: 4,
        CL_KERNEL_FUNCTION_NAME: 'plain',
        CL_KERNEL_NUM_ARGS: 1,
        CL_KERNEL_REFERENCE_COUNT: 1,
        CL_KERNEL_ATTRIBUTES: '',
        CL_KERNEL_ARG_ADDRESS_QUALIFIER: 'CL_KERNEL_ARG_ADDRESS_LOCAL',
        CL_KERNEL_ARG_ACCESS_QUALIFIER: 'CL_KERNEL_ARG_ACCESS_NONE',
        CL_KERNEL_ARG_TYPE_QUALIFIER: [],
        CL_KERNEL_WORK_GROUP_SIZE: 8192,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE: [2, 3, 4],
        CL_KERNEL_LOCAL_MEM_SIZE: 512,
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: 0,
        CL_KERNEL_GLOBAL_WORK_SIZE: [1, 1, 1],
      }),
    ],
    fails: {
      '(program|kernel)/value/CL_.*_(CONTEXT|DEVICES|PROGRAM)': 'wrong-value',
      '(program|kernel)/history/.*': 'wrong-value',
      'program/(value|when-from-binary)/CL_PROGRAM_SOURCE': 'wrong-value',
      'program/value/CL_PROGRAM_(IL|NUM_KERNELS)': 'wrong-value',
      'program/value/CL_PROGRAM_KERNEL_NAMES': 'wrong-value',
      'program/value/.*_PRESENT': 'wrong-value',
      'program-build/(value|when-from-compiled-binary)/.*_STATUS': 'wrong-value',
      'program-build/value/.*_OPTIONS': 'wrong-value',
      'program-build/(value|when-unbuilt)/.*_LOG': 'wrong-value',
      'program-build/(value|when-unbuilt)/.*_TYPE': 'wrong-value',
      'program-build/value/.*_TOTAL_SIZE': 'wrong-value',
      'program-build/error/null-device': 'accepted',
      'kernel/value/CL_KERNEL_(FUNCTION_NAME|NUM_ARGS)': 'wrong-value',
      'kernel/value/CL_KERNEL_ATTRIBUTES': 'wrong-value',
      'kernel-argument/value/.*': 'wrong-value',
      'kernel-argument/error/bad-index': 'accepted',
      'kernel-argument/error/not-asked-for': 'wrong-value',
      'kernel-work-group/value/CL_KERNEL_WORK_GROUP_SIZE': 'wrong-value',
      'kernel-work-group/value/.*_COMPILE_WORK_GROUP_SIZE': 'wrong-value',
      'kernel-work-group/value/.*_LOCAL_MEM_SIZE': 'wrong-value',
      'kernel-work-group/value/.*_PRIVATE_MEM_SIZE': 'wrong-size',
      'kernel-work-group/value/.*_GLOBAL_WORK_SIZE': 'accepted',
    },
    warns: {
      'kernel-work-group/value/.*_MULTIPLE': 'wrong-value',
    },
  },
  {
    title: 'counts of 0, and missing errors',
    args: FULL_SIZE,
    faults: [
      ...answers({
        CL_PROGRAM_REFERENCE_COUNT: 0,
        CL_KERNEL_REFERENCE_COUNT: 0,
        CL_PROGRAM_NUM_KERNELS: 0,
        CL_PROGRAM_KERNEL_NAMES: '',
      }),

      { query: 'CL_KERNEL_WORK_GROUP_SIZE', ...where(1, 0), status: 'CL_INVALID_DEVICE' },
    ],
    fails: {
      '(program|kernel)/value/.*_REFERENCE_COUNT': 'wrong-value',
      'program/when-.*/.*KERNEL.*': 'accepted',
      'program-build/when-library/.*': 'wrong-value',
      'kernel-work-group/null-device': 'refused',
    },
  },
  {
    title: 'a binary that is longer than its size',
    faults: [{ query: 'CL_PROGRAM_BINARY_SIZES', add: -16 }],
    fails: { 'program/value/CL_PROGRAM_BINARIES': 'wrong-value' },
  },
  {
    title: 'a binary of no size',
    faults: answers({ CL_PROGRAM_BINARY_SIZES: [0] }),
    fails: { 'program/value/CL_PROGRAM_BINARY_SIZES': 'wrong-value' },
    passes: ['program/when-(unbuilt|failed)/CL_PROGRAM_BINARY_SIZES'],
  },
  {
    title: 'untrue answers about sub-groups, IL and recorded commands',
    wraps: 'pocl-7.1',
    faults: [
      ...spoiled(
        'CL_COMMAND_BUFFER_QUEUES_KHR',
        'CL_COMMAND_BUFFER_CONTEXT_KHR',
        'CL_COMMAND_BUFFER_NUM_QUEUES_KHR',
      ),
      ...spoiled(
        'CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR',
        'CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR',
        'CL_MUTABLE_DISPATCH_KERNEL_KHR',
      ),
      ...spoiled('CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE', 'CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR'),
      {
        query: queryNamed('CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE').value,
        call: 'clGetKernelSubGroupInfoKHR',
        answer: 2n,
      },
      { query: 'CL_PROGRAM_SOURCE', append: ' ' },
      ...answers({
        CL_PROGRAM_IL: new Uint8Array(),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: 0,
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: 0,
        CL_KERNEL_MAX_NUM_SUB_GROUPS: 1000000,
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS: 1,
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: [0],
        CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: 1,
        CL_COMMAND_BUFFER_STATE_KHR: 'CL_COMMAND_BUFFER_STATE_RECORDING_KHR',
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: [0],
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: 'CL_COMMAND_TASK',
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: 1,
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: [0],
      }),
    ],
    fails: {
      'program/value/CL_PROGRAM_IL': 'wrong-value',
      'program/when-from-il/CL_PROGRAM_SOURCE': 'wrong-value',
      'program-build/value/.*_TOTAL_SIZE': 'wrong-value',
      'kernel-sub-group/value/.*_(SIZE_FOR_NDRANGE|SUB_GROUP_COUNT)': 'wrong-value',
      'kernel-sub-group/value/.*_NUM_SUB_GROUPS': 'wrong-value',
      'kernel-sub-group/value/.*_INTEL': 'refused',
      'kernel-sub-group/protocol/.*_SUB_GROUP_COUNT': 'wrong-value',
      'kernel-sub-group/error/bad-input': 'accepted',
      'kernel-sub-group/through-extension': 'wrong-value',
      'command-buffer/value/.*(QUEUES|CONTEXT|STATE|ARRAY)_KHR': 'wrong-value',
      'command-buffer/history/.*': 'wrong-value',
      'mutable-command/value/.*': 'wrong-value',
    },
  },
  {
    title: 'a broken protocol, any name, and miscounted sub-groups',
    wraps: 'pocl-7.1',
    faults: [
      ...everyInfo({ when: 'larger-buffer', status: 'CL_INVALID_VALUE' }),
      ...[0, 0x902].flatMap((query) => everyInfo({ query, answer: 0 })),
      ...everyInfo({ checksSizeWithoutBuffer: true }),
      ...spoiled('CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE'),
      ...answers({ CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: 0 }),
    ],
    fails: {
      [`${OBJECTS}/protocol/(?!.*(INTEL|ARM|_GROUP_COUNT|KERNEL_GLOBAL_WORK_SIZE)$).*`]: 'refused',
      [`${OBJECTS}/error/(unknown|foreign)-name.*`]: 'accepted',
      'kernel-sub-group/value/.*_COUNT_FOR_NDRANGE': 'wrong-value',
      'command-buffer/value/.*_REFERENCE_COUNT_KHR': 'wrong-value',
    },
  },
  {
    title: 'a compiler that is denied, and a source that is refused',
    faults: [
      { query: 'CL_DEVICE_COMPILER_AVAILABLE', answer: false },
      { call: 'clCreateProgramWithSource', ...where(1, 1), status: 'CL_INVALID_VALUE' },
      { call: 'clCreateProgramWithBuiltInKernels', status: 'CL_INVALID_DEVICE' },
    ],
    fails: {
      'program/unadvertised/compiler': 'accepted',
      'program/create/(unbuilt|in-another-context)': 'refused',
      'program/unadvertised/built-in-kernel': 'wrong-error',
    },
  },
  {
    title: 'objects that cannot be made',
    wraps: 'pocl-7.1',
    args: FULL_SIZE,
    faults: refusing(
      'clCreateProgramWithBinary',
      'clLinkProgram',
      'clCloneKernel',
      'clCreateKernelsInProgram',
      'clFinalizeCommandBufferKHR',
      'clCommandNDRangeKernelKHR',
    ),
    fails: {
      'program/create/(from-binary|from-compiled-binary|linked|library)': 'refused',
      'kernel/create/(cloned|with-all-of-its-program)': 'refused',
      'kernel.*/create/every-way': 'refused',
      'command-buffer/create/finalized': 'refused',
      'mutable-command/create/.*': 'refused',
    },
  },
  {
    title: "PoCL's own faults",
    ...FIRST_OF_TWO,
    fails: {
      'program/when-(?!library).*/CL_PROGRAM_BINARY_SIZES': 'refused',
      'program/when-compiled/.*': 'accepted',
      'program/unadvertised/il': 'wrong-error',
      'program-build/error/other-device': 'accepted',
      'program-build/when-failed/CL_PROGRAM_BINARY_TYPE': 'wrong-value',
      'program-build/when-unbuilt/CL_PROGRAM_BUILD_LOG': 'refused',
    },
    warns: { 'program/built-in-kernel-objects': 'refused' },
    crashes: { 'program/unadvertised/specialization': 'crash' },
  },
  {
    title: "a foreign device that is accepted, and a second device's program that is refused",
    ...FIRST_OF_TWO,
    edit: ({ device }) => {
      for (const step of evidenceOf(device)) {
        if (step.args?.[1]?.ref === 'device-1')
          for (const call of Object.values(step.calls ?? {})) call.status = 0;
        if (step.case === 'program.for-two-devices.new') step.status = -34;
      }
    },
    fails: {
      '(program|kernel).*/error/other-device': 'accepted',
      'program/create/for-two-devices': 'refused',
    },
  },
  {
    title: 'only a warning in a maximum that lacks resources',
    edit: ({ device }) => {
      for (const step of evidenceOf(device)) if (step.call === 'clEnqueueNDRangeKernel') step.status = -5;
    },
    warns: {
      'kernel/claim/CL_DEVICE_MAX_WORK_ITEM_SIZES': 'refused',
    },
  },
  {
    title: 'no fault in answers that are legal and unusual',
    faults: [
      { query: 'CL_KERNEL_LOCAL_MEM_SIZE', add: 64 },
      { query: 'CL_KERNEL_PRIVATE_MEM_SIZE', answer: 0 },
      { query: 'CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE', answer: 1 },
      { query: 'CL_KERNEL_ATTRIBUTES', append: ' ' },
      { query: 'CL_PROGRAM_REFERENCE_COUNT', add: 1 },
      { query: 'CL_PROGRAM_BINARY_SIZES', add: 64 },
    ],
    spares: ['(program|kernel|kernel-work-group)/(value|history)/.*'],
  },
] satisfies Planted[];
