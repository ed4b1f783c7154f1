import type { Fault } from '../../support/faulty-driver.ts';
import {
  addsExtensions,
  hasUnits,
  IS_SUB_DEVICE,
  NULL_HANDLE,
} from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const FOUR_UNITS = { POCL_MAX_PTHREAD_COUNT: '4' };
const DOMAINS = ['NUMA', 'L4_CACHE', 'L3_CACHE', 'L2_CACHE', 'L1_CACHE', 'NEXT_PARTITIONABLE'];

const BY_AFFINITY: Fault = {
  query: 'CL_DEVICE_PARTITION_PROPERTIES',
  append: ['CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN'],
};

/** Spoils the sub-devices' answers alone: for the root, an earlier fault's answer is put back. */
const ofParts = (fault: Fault, rootAnswer: Fault['answer']): Fault[] => [
  fault,
  { query: fault.query, device: 0, answer: rootAnswer },
];

export default [
  {
    title: 'an affinity domain of a device that cannot be split by one',
    env: FOUR_UNITS,
    faults: [{ query: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN', answer: ['CL_DEVICE_AFFINITY_DOMAIN_NUMA'] }],
    fails: { 'sub-device/claim/.*_DOMAIN': 'refused' },
  },
  {
    title: 'a sub-device that cannot be retained',
    env: FOUR_UNITS,
    faults: [{ call: 'clRetainDevice', status: 'CL_INVALID_DEVICE' }],
    fails: { 'sub-device/create/every-way': 'refused' },
  },
  {
    title: 'sub-devices that answer as their root does',
    env: FOUR_UNITS,
    faults: [
      { query: 'CL_DEVICE_PARENT_DEVICE', answer: NULL_HANDLE },
      { query: 'CL_DEVICE_PARTITION_TYPE', answer: [] },
      { query: 'CL_DEVICE_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_DEVICE_MAX_COMPUTE_UNITS', answer: 4 },
      { query: 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES', answer: 4 },
      { query: 'CL_QUEUE_DEVICE', answer: NULL_HANDLE },
      { call: 'clCreateSubDevices', argument: { index: 3, equals: 0, not: true }, output: 4, add: 1 },
      ...ofParts({ query: 'CL_DEVICE_MAX_SAMPLERS', answer: 17 }, 16),
    ],
    fails: {
      'sub-device/value/CL_DEVICE_PARENT_DEVICE': 'wrong-value',
      'sub-device/value/CL_DEVICE_PARTITION_TYPE': 'wrong-value',
      'sub-device/value/CL_DEVICE_MAX_COMPUTE_UNITS': 'wrong-value',
      'sub-device/value/CL_DEVICE_PARTITION_MAX_SUB_DEVICES': 'wrong-value',
      'sub-device/history/CL_DEVICE_REFERENCE_COUNT': 'wrong-value',
      'sub-device/(equal-parts|array/.*)': 'wrong-value',
      'sub-device/counted-parts': 'wrong-value',
      'sub-device/queue/CL_QUEUE_DEVICE': 'wrong-value',
      'sub-device/context/CL_CONTEXT_DEVICES': 'wrong-value',
    },
    warns: { 'sub-device/same-as-root': 'wrong-value' },
  },
  {
    title: 'sub-devices with answers of the wrong size',
    env: FOUR_UNITS,
    faults: [
      ...ofParts({ query: 'CL_DEVICE_PARTITION_PROPERTIES', width: 12 }, ['CL_DEVICE_PARTITION_EQUALLY']),
      { query: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN', width: 4 },
      { query: 'CL_DEVICE_GLOBAL_MEM_CACHE_SIZE', width: 4 },
      { query: 'CL_DEVICE_BUILT_IN_KERNELS', nul: 'replaced' },
      ...ofParts({ query: 'CL_DEVICE_REFERENCE_COUNT', width: 8 }, 1),
      { query: 'CL_DEVICE_VENDOR_ID', after: 2, status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'sub-device/value/CL_DEVICE_PARTITION_PROPERTIES': 'wrong-size',
      'sub-device/value/CL_DEVICE_(PARTITION_AFFINITY_DOMAIN|GLOBAL_MEM_CACHE_SIZE)': 'wrong-size',
      'sub-device/value/CL_DEVICE_BUILT_IN_KERNELS': 'unterminated',
      'sub-device/value/CL_DEVICE_REFERENCE_COUNT': 'wrong-size',
      'sub-device/same-as-root': 'refused',
      'sub-device/unadvertised/scheme': 'accepted',
    },
  },
  {
    title: 'limits of partitioning that are understated',
    env: FOUR_UNITS,
    faults: [
      { query: 'CL_DEVICE_MAX_COMPUTE_UNITS', device: 0, answer: 2 },
      { query: 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES', device: 0, answer: 2 },
      { query: 'CL_DEVICE_REFERENCE_COUNT', after: 2, add: 1 },
    ],
    fails: {
      'sub-device/limit/.*': 'accepted',
      'sub-device/root/CL_DEVICE_REFERENCE_COUNT': 'wrong-value',
    },
  },
  {
    title: 'advertised schemes that do not work',
    env: FOUR_UNITS,
    faults: [
      BY_AFFINITY,
      {
        query: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN',
        answer: DOMAINS.map((domain) => `CL_DEVICE_AFFINITY_DOMAIN_${domain}`),
      },
      ...addsExtensions('cl_ext_device_fission'),
      { query: 'CL_DEVICE_PARTITION_TYPES_EXT', answer: ['CL_DEVICE_PARTITION_EQUALLY_EXT'] },
      { call: 'clCreateSubDevices', status: 'CL_INVALID_VALUE' },
    ],
    fails: { 'sub-device/create/(equally|by-.*|of-one-compute-unit)': 'refused' },
    crashes: { 'sub-device/fission': 'crash' },
  },
  {
    title: 'a sub-device that cannot be split as it says',
    env: FOUR_UNITS,
    faults: [{ call: 'clCreateSubDevices', after: 1, status: 'CL_INVALID_DEVICE' }],
    fails: { 'sub-device/create/of-a-sub-device': 'refused' },
  },
  {
    title: 'affinity domains that work although they are not advertised',
    env: FOUR_UNITS,
    faults: [BY_AFFINITY, { call: 'clCreateSubDevices', when: 'refused', status: 'CL_SUCCESS' }],
    fails: { 'sub-device/unadvertised/affinity-domain': 'accepted' },
  },
  {
    title: 'a sub-device of one compute unit that says it can be split',
    env: FOUR_UNITS,
    faults: [
      {
        query: 'CL_DEVICE_PARTITION_PROPERTIES',
        argument: hasUnits(1),
        answer: ['CL_DEVICE_PARTITION_EQUALLY'],
      },
      { call: 'clCreateSubDevices', argument: hasUnits(1), status: 'CL_DEVICE_PARTITION_FAILED' },
    ],
    fails: { 'sub-device/claim/CL_DEVICE_PARTITION_PROPERTIES': 'wrong-value' },
  },
  {
    title: 'wrong answers of the smallest sub-devices alone',
    env: FOUR_UNITS,
    faults: [
      { query: 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES', argument: [IS_SUB_DEVICE, hasUnits(1)], answer: 2 },
      { query: 'CL_DEVICE_PARENT_DEVICE', argument: hasUnits(1), answer: NULL_HANDLE },
    ],
    fails: { 'sub-device/value/CL_DEVICE_(PARTITION_MAX_SUB_DEVICES|PARENT_DEVICE)': 'wrong-value' },
  },
  {
    title: 'a parent that is lost three levels down',
    // The fault follows the chain of parents, and PoCL 3.1 frees one that is released.
    wraps: 'pocl-7.1',
    env: FOUR_UNITS,
    faults: [
      {
        query: 'CL_DEVICE_PARENT_DEVICE',
        argument: {
          query: ['CL_DEVICE_PARENT_DEVICE', 'CL_DEVICE_PARENT_DEVICE', 'CL_DEVICE_PARENT_DEVICE'],
          atLeast: 1,
        },
        answer: NULL_HANDLE,
      },
    ],
    fails: { 'sub-device/value/CL_DEVICE_PARENT_DEVICE': 'wrong-value' },
  },
  {
    title: 'a sub-device of several compute units that lists schemes and refuses them',
    env: FOUR_UNITS,
    faults: [{ call: 'clCreateSubDevices', argument: IS_SUB_DEVICE, status: 'CL_DEVICE_PARTITION_FAILED' }],
    fails: { 'sub-device/claim/CL_DEVICE_PARTITION_PROPERTIES': 'wrong-value' },
  },
  {
    title: 'a sub-device of an odd size that has no name',
    env: FOUR_UNITS,
    faults: [{ query: 'CL_DEVICE_NAME', argument: hasUnits(3), status: 'CL_INVALID_DEVICE' }],
    fails: { 'sub-device/same-as-root': 'refused' },
  },
  {
    title: 'a sub-device of one compute unit that has no memory',
    env: FOUR_UNITS,
    faults: [{ query: 'CL_DEVICE_GLOBAL_MEM_SIZE', argument: hasUnits(1), answer: 0 }],
    warns: { 'sub-device/same-as-root': 'wrong-value' },
  },
  {
    title: 'a sub-device that cannot be released while it has sub-devices',
    env: FOUR_UNITS,
    faults: [
      { call: 'clReleaseDevice', argument: [IS_SUB_DEVICE, hasUnits(4)], status: 'CL_INVALID_DEVICE' },
    ],
    fails: { 'sub-device/after-release': 'refused' },
  },
  {
    title: 'a count of sub-devices that is above the number of handles',
    env: FOUR_UNITS,
    faults: [{ call: 'clCreateSubDevices', output: 4, add: 1 }],
    fails: { 'sub-device/array/.*': 'wrong-value' },
  },
  {
    title: 'a program that forgets its sub-device',
    wraps: 'intel-2026',
    faults: [{ query: 'CL_PROGRAM_DEVICES', answer: NULL_HANDLE }],
    fails: { 'sub-device/program/CL_PROGRAM_DEVICES': 'wrong-value' },
  },
  {
    title: 'a sub-device of a sub-device that refuses a scheme which it lists',
    env: FOUR_UNITS,
    faults: [
      {
        call: 'clCreateSubDevices',
        argument: { query: ['CL_DEVICE_PARENT_DEVICE', 'CL_DEVICE_PARENT_DEVICE'], atLeast: 1 },
        status: 'CL_INVALID_VALUE',
      },
    ],
    fails: { 'sub-device/create/three-levels-deep': 'refused' },
  },
] satisfies Planted[];

// A driver may refuse it.
export const OUT_OF_REACH = ['sub-device/create/whole'];
