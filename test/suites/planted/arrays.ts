import { evidenceOf } from '../../support/replay.ts';
import { TWO_DEVICES, type Planted } from '../planted.ts';

const FORMATS = 'clGetSupportedImageFormats';
const KERNELS = 'clCreateKernelsInProgram';
const offered = (index: number, equals: number) => ({ index, width: 4, equals });

export default [
  {
    title: 'image formats that overrun a short array, and refuse or accept the wrong arguments',
    faults: [
      { call: FORMATS, argument: offered(3, 1), setArgument: { index: 3, value: 2 } },
      { call: FORMATS, argument: { index: 5, equals: 0 }, status: 'CL_INVALID_VALUE' },
      { call: FORMATS, argument: { index: 1, equals: 'CL_MEM_READ_WRITE' }, status: 'CL_INVALID_VALUE' },
      { call: FORMATS, when: 'refused', status: 'CL_SUCCESS' },
    ],
    fails: {
      'image/formats/array/.*': 'overrun',
      'image/formats/(arguments|null-output/.*)': 'refused',
      'image/formats/error/.*': 'accepted',
    },
  },
  {
    title: 'image formats that change between calls, and are fewer for two devices',
    env: TWO_DEVICES,
    faults: [
      { call: FORMATS, output: 4, drift: 'call' },
      { call: FORMATS, argument: { query: 'CL_CONTEXT_NUM_DEVICES', equals: 2 }, output: 5, add: -1 },
    ],
    fails: { 'image/formats/union': 'wrong-value' },
    warns: { 'image/formats/entries/.*': 'wrong-value' },
  },
  {
    title: 'kernels that are miscounted for a long array, and made for a short one',
    faults: [
      { call: KERNELS, argument: offered(1, 5), output: 3, add: 1 },
      { call: KERNELS, argument: offered(1, 2), setArgument: { index: 1, value: 3 } },
      { call: KERNELS, argument: { index: 3, equals: 0 }, status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      [`kernel/array/${KERNELS}`]: 'wrong-value',
      [`kernel/error/array/${KERNELS}`]: 'accepted',
      [`kernel/null-output/${KERNELS}`]: 'refused',
    },
  },
  {
    title: 'one handle for two kernels or sub-devices',
    edit: ({ device }) => {
      for (const { call, outputs: [{ symbols = {} } = {}] = [] } of evidenceOf(device))
        if (call?.startsWith('clCreate') && symbols[8]) symbols[8] = symbols[0]!;
    },
    fails: { [`kernel/entries/${KERNELS}`]: 'wrong-value', 'sub-device/handles': 'wrong-value' },
  },
  {
    title: 'answers that change or fail once a kernel has run',
    edit: ({ device }) => {
      for (const step of evidenceOf(device)) {
        if (!step.after || !step.calls?.exact) continue;
        if (step.query === 'CL_DEVICE_MAX_SAMPLERS') step.calls.exact.bytes = '63000000';
        if (step.query === 'CL_DEVICE_VENDOR_ID') step.calls.exact.status = -33;
      }
    },
    fails: { 'device/protocol/CL_DEVICE_VENDOR_ID': 'refused' },
    warns: { 'device/protocol/CL_DEVICE_MAX_SAMPLERS': 'wrong-value' },
  },
  {
    title: 'splits that are never refused',
    faults: [{ call: 'clCreateSubDevices', when: 'refused', status: 'CL_SUCCESS' }],
    env: { POCL_MAX_PTHREAD_COUNT: '4' },
    fails: {
      'sub-device/error/(array/.*|no-scheme|unknown-scheme|empty-parts|negative-count)': 'accepted',
      'sub-device/null-output/.*': 'wrong-value',
    },
  },
] satisfies Planted[];
