import { queryNamed } from '../../../runner/opencl/catalogue/queries.ts';
import type { Fault } from '../../support/faulty-driver.ts';
import { where, type Planted } from './planted.ts';

const answers = (values: Record<string, Fault['answer']>): Fault[] =>
  Object.entries(values).map(([query, answer]) => ({ query, answer }));
const spoiled = (...queries: string[]): Fault[] => queries.map((query) => ({ query, add: 8 }));
const everyInfo = (fault: Fault): Fault[] =>
  (['clGet[PK][re][or]*Info*', 'clGet[CM][ou]*InfoKHR'] as const).map((call) => ({ call, ...fault }));
const OBJECTS = '(program|kernel|command-buffer|mutable-command)[a-z-]*';

/** Faults in what programs, kernels and command buffers say of themselves. */
export const ANSWERS: Planted[] = [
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
    finds: {
      '(program|kernel)/value/CL_.*_(CONTEXT|DEVICES|PROGRAM)': /; expected|same members|to have/,
      '(program|kernel)/history/.*': /after clRetain/,
      'program/(value|when-from-binary)/CL_PROGRAM_SOURCE': /expected/,
      'program/value/CL_PROGRAM_(IL|NUM_KERNELS)': /; expected/,
      'program/value/CL_PROGRAM_KERNEL_NAMES': /same members/,
      'program/value/.*_PRESENT': /is true; expected false/,
      'program-build/(value|when-from-compiled-binary)/.*_STATUS': /is CL_BUILD_SUCCESS/,
      'program-build/value/.*_OPTIONS': /is ""/,
      'program-build/value/.*_LOG': /lacks the text of the #error/,
      'program-build/when-unbuilt/.*_LOG': /is fine; expected ""/,
      'program-build/(value|when-unbuilt)/.*_TYPE': /is CL_PROGRAM_BINARY_TYPE_EXECUTABLE/,
      'program-build/value/.*_TOTAL_SIZE': /is 4; expected 0/,
      'program-build/error/null-device': /is CL_SUCCESS/,
      'kernel/value/CL_KERNEL_(FUNCTION_NAME|NUM_ARGS)': /is (plain|1); expected/,
      'kernel/value/CL_KERNEL_ATTRIBUTES': /to include 'reqd_work_group_size/,
      'kernel-argument/value/.*': /; expected/,
      'kernel-argument/error/bad-index': /expected CL_INVALID_ARG_INDEX/,
      'kernel-argument/error/not-asked-for': /is CL_KERNEL_ARG_ADDRESS_LOCAL/,
      'kernel-work-group/value/CL_KERNEL_WORK_GROUP_SIZE': /is 8192; expected at most 4096/,
      'kernel-work-group/value/.*_COMPILE_WORK_GROUP_SIZE': /is \[2, 3, 4\]/,
      'kernel-work-group/value/.*_LOCAL_MEM_SIZE': /is 512; expected at least \d+/,
      'kernel-work-group/value/.*_MULTIPLE': /is 0/,
      'kernel-work-group/value/.*_PRIVATE_MEM_SIZE': /has 8 bytes/,
      'kernel-work-group/value/.*_GLOBAL_WORK_SIZE': /expected CL_INVALID_VALUE/,
    },
  },
  {
    title: 'counts of 0, and missing errors',
    fullSize: true,
    faults: [
      ...answers({
        CL_PROGRAM_REFERENCE_COUNT: 0,
        CL_KERNEL_REFERENCE_COUNT: 0,
        CL_PROGRAM_NUM_KERNELS: 0,
        CL_PROGRAM_KERNEL_NAMES: '',
      }),

      { query: 'CL_KERNEL_WORK_GROUP_SIZE', ...where(1, 0), status: 'CL_INVALID_DEVICE' },
    ],
    finds: {
      '(program|kernel)/value/.*_REFERENCE_COUNT': /is 0/,
      'program/when-.*/.*KERNEL.*': /expected CL_INVALID_PROGRAM_EXECUTABLE/,
      'program-build/when-library/.*': /is ""; expected -create-library/,

      'kernel-work-group/null-device': /is CL_INVALID_DEVICE/,
    },
  },
  {
    title: 'a binary that is longer than its size',
    faults: [{ query: 'CL_PROGRAM_BINARY_SIZES', add: -16 }],
    finds: { 'program/value/CL_PROGRAM_BINARIES': /must be left alone/ },
  },
  {
    title: "a vendor's answers that report a byte too many",
    wraps: 'intel-2026',
    faults: ['CL_KERNEL_SPILL_MEM_SIZE_INTEL', 'CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL'].map((query) => ({
      query,
      reportedSize: { plus: 1 },
    })),
    finds: {
      'kernel-.*-group/value/.*_SIZE_INTEL': /has 8 bytes/,
      'kernel-.*-group/protocol/.*_SIZE_INTEL': /expected CL_INVALID_VALUE/,
    },
  },
  {
    title: 'a binary of no size',
    faults: answers({ CL_PROGRAM_BINARY_SIZES: [0] }),
    finds: { 'program/value/CL_PROGRAM_BINARY_SIZES': /is \[0\]; expected not/ },
    spares: ['program/when-(unbuilt|failed)/CL_PROGRAM_BINARY_SIZES'],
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
    finds: {
      'program/value/CL_PROGRAM_IL': /is ""; expected 03022307/,
      'program/when-from-il/CL_PROGRAM_SOURCE': /is " "/,
      'program-build/value/.*_TOTAL_SIZE': /expected at least 1024/,
      'kernel-sub-group/value/.*_(SIZE_FOR_NDRANGE|SUB_GROUP_COUNT)': /is 0; expected/,
      'kernel-sub-group/value/.*_NUM_SUB_GROUPS': /expected (at most|0)/,
      'kernel-sub-group/value/.*_INTEL': /is CL_INVALID_VALUE/,
      'kernel-sub-group/protocol/.*_SUB_GROUP_COUNT': /is 8; expected 16/,
      'kernel-sub-group/error/bad-input': /expected CL_INVALID_VALUE/,
      'kernel-sub-group/through-extension': /expected 1/,
      'command-buffer/value/.*(QUEUES|CONTEXT|STATE|ARRAY)_KHR': /; expected/,
      'command-buffer/history/.*': /after clRetain/,
      'mutable-command/value/.*': /; expected/,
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
    finds: {
      [`${OBJECTS}/protocol/(?!.*(INTEL|ARM|_GROUP_COUNT|KERNEL_GLOBAL_WORK_SIZE)$).*`]:
        /is CL_INVALID_VALUE; expected CL_SUCCESS/,
      [`${OBJECTS}/error/(unknown|foreign)-name.*`]: /is CL_SUCCESS/,
      'kernel-sub-group/value/.*_COUNT_FOR_NDRANGE': /is 9; expected 1/,
      'command-buffer/value/.*_REFERENCE_COUNT_KHR': /is 0/,
    },
  },
];
