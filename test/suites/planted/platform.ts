import { evidenceOf } from '../../support/replay.ts';
import { TWO_DEVICES, type Planted } from '../planted.ts';

const ofType = (type: number) => ({ call: 'clGetDeviceIDs', argument: { index: 1, equals: type } }) as const;
const [DEFAULT, CPU, ACCELERATOR, ALL] = [1, 2, 8, 0xffffffff];

export default [
  {
    title: 'enumeration that contradicts the answers',
    faults: [
      { query: 'CL_DEVICE_TYPE', answer: ['CL_DEVICE_TYPE_GPU'] },
      { ...ofType(ACCELERATOR), status: 'CL_INVALID_VALUE' },
      { ...ofType(DEFAULT), add: 1 },
      { ...ofType(0), status: 'CL_INVALID_VALUE' },
      { call: 'clGetDeviceIDs', argument: { index: 2, equals: 1 }, add: 1 },
      { call: 'clGetDeviceIDs', argument: { index: 2, equals: 2 }, output: 3, add: 8 },
      { ...ofType(ALL), when: 'refused', status: 'CL_SUCCESS' },
    ],
    fails: {
      'platform/enumeration/CL_DEVICE_TYPE': 'refused',
      'platform/enumeration/none-found': 'wrong-error',
      'platform/enumeration/count': 'wrong-value',
      'platform/enumeration/handles': 'wrong-value',
      'platform/enumeration/error/device-outputs': 'accepted',
      'platform/enumeration/error/device-type': 'wrong-error',
    },
    warns: { 'platform/enumeration/default': 'wrong-value' },
  },
  {
    title: 'a mask of two types that is taken for none, and a bit that is no type taken for all',
    faults: [
      { ...ofType(CPU | ACCELERATOR), status: 'CL_DEVICE_NOT_FOUND' },
      { ...ofType(DEFAULT | CPU), add: 1 },
      { ...ofType(2 ** 40), setArgument: { index: 1, value: ALL } },
    ],
    fails: {
      'platform/enumeration/CL_DEVICE_TYPE': 'refused',
      'platform/enumeration/error/device-type': 'accepted',
    },
    warns: { 'platform/enumeration/default-in-mask': 'wrong-value' },
  },
  {
    title: 'two devices in an array of one',
    env: TWO_DEVICES,
    faults: [
      {
        call: 'clGetDeviceIDs',
        argument: { index: 2, width: 4, equals: 1 },
        setArgument: { index: 2, value: 2 },
      },
    ],
    fails: {
      'platform/enumeration/count': 'overrun',
      'platform/enumeration/null-output/clGetDeviceIDs': 'refused',
    },
  },
  {
    title: 'lists of platforms with a wrong count and a repeat, and an address for any name',
    edit: ({ platform }) => {
      for (const step of evidenceOf(platform)) {
        if (step.returned === null) step.returned = 'somewhere';
        if (!step.call?.includes('PlatformIDs')) continue;
        if (step.status) step.status = -59;
        const [array, count] = step.outputs ?? [];
        if (array?.symbols) array.symbols[8] = array.symbols[0]!;
        if (count) count.bytes = '07000000';
        else if (array && !array.symbols && step.args[0]) array.bytes = '07000000';
      }
    },
    fails: {
      'platform/.*/(array|entries|null-output)/cl.*PlatformIDs.*': [
        'wrong-value',
        'overrun',
        'wrong-error',
        'refused',
      ],
      'platform/functions/error/array/.*': 'wrong-error',
    },
    warns: { 'platform/functions/unknown-name/.*': 'wrong-value' },
  },
  {
    title: 'no default device on OpenCL 3.1',
    faults: [
      { query: 'CL_PLATFORM_VERSION', answer: 'OpenCL 3.1 planted' },
      { ...ofType(DEFAULT), status: 'CL_DEVICE_NOT_FOUND' },
    ],
    fails: { 'platform/enumeration/default': 'refused' },
  },
  {
    title: 'a device that asking for all leaves out',
    env: TWO_DEVICES,
    faults: [{ ...ofType(ALL), setArgument: { index: 1, value: DEFAULT } }],
    fails: { 'platform/enumeration/all': 'wrong-value' },
  },
  {
    title: 'missing outputs that the loader refuses with another error',
    edit: ({ platform }) => {
      for (const step of evidenceOf(platform)) if (step.status) step.status = -59;
    },
    fails: { 'platform/enumeration/error/platform-outputs': 'wrong-error' },
  },
  {
    title: "a driver that this machine's settings hide from applications",
    edit: ({ platform }) => Object.assign(platform.evidence['start-up']!, { hiddenBySetUp: true }),
    warns: { 'platform/shown-by-loader': /applications do not see it/ },
  },
] satisfies Planted[];

// They need another API.
export const OUT_OF_REACH = ['interop/.*'];
