import type { Fault } from '../../support/faulty-driver.ts';
import { listing, pointer, type Scenario } from './scenario.ts';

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

const SCENARIOS: Scenario[] = [
  {
    title: 'an affinity domain of a device that cannot be split by one',
    faults: [{ query: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN', answer: ['CL_DEVICE_AFFINITY_DOMAIN_NUMA'] }],
    fails: { 'sub-device/claim/.*_DOMAIN': /is CL_INVALID_VALUE/ },
  },
  {
    title: 'sub-devices that answer as their root does',
    faults: [
      { query: 'CL_DEVICE_PARENT_DEVICE', answer: pointer(0n) },
      { query: 'CL_DEVICE_PARTITION_TYPE', answer: [] },
      { query: 'CL_DEVICE_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_DEVICE_MAX_COMPUTE_UNITS', answer: 4 },
      { query: 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES', answer: 4 },
      { query: 'CL_QUEUE_DEVICE', answer: pointer(0n) },
      { call: 'clCreateSubDevices', argument: { index: 3, equals: 0 }, add: 1 },
      ...ofParts({ query: 'CL_DEVICE_MAX_SAMPLERS', answer: 17 }, 16),
    ],
    fails: {
      'sub-device/value/CL_DEVICE_PARENT_DEVICE': /is NULL; expected device/,
      'sub-device/value/CL_DEVICE_PARTITION_TYPE': /is \[\]/,
      'sub-device/value/CL_DEVICE_MAX_COMPUTE_UNITS': /is 4; expected .*2/,
      'sub-device/value/CL_DEVICE_PARTITION_MAX_SUB_DEVICES': /at most 2/,
      'sub-device/history/CL_DEVICE_REFERENCE_COUNT': /at least 2/,
      'sub-device/equal-parts': /is 3; expected 2/,
      'sub-device/counted-parts': /have \[4, 4\] compute units; expected \[3, 1\]/,
      'sub-device/queue/CL_QUEUE_DEVICE': /is NULL/,
      'sub-device/context/CL_CONTEXT_DEVICES': /is \[device\]/,
    },
    warns: { 'sub-device/same-as-root': /is 17; expected 16/ },
  },
  {
    title: 'sub-devices with answers of the wrong size',
    faults: [
      ...ofParts({ query: 'CL_DEVICE_PARTITION_PROPERTIES', width: 12 }, ['CL_DEVICE_PARTITION_EQUALLY']),
      { query: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN', width: 4 },
      { query: 'CL_DEVICE_GLOBAL_MEM_CACHE_SIZE', width: 4 },
      { query: 'CL_DEVICE_BUILT_IN_KERNELS', nul: 'replaced' },
      ...ofParts({ query: 'CL_DEVICE_REFERENCE_COUNT', width: 8 }, 1),
      { query: 'CL_DEVICE_VENDOR_ID', after: 2, status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'sub-device/value/CL_DEVICE_PARTITION_PROPERTIES': /has 12 bytes/,
      'sub-device/value/CL_DEVICE_(PARTITION_AFFINITY_DOMAIN|GLOBAL_MEM_CACHE_SIZE)': /is 4; expected 8/,
      'sub-device/value/CL_DEVICE_BUILT_IN_KERNELS': /no NUL/,
      'sub-device/value/CL_DEVICE_REFERENCE_COUNT': /is 8; expected 4/,
      'sub-device/same-as-root': /CL_DEVICE_VENDOR_ID\) is CL_INVALID_VALUE/,
      'sub-device/unadvertised/scheme': /is CL_SUCCESS/,
    },
  },
  {
    title: 'limits of partitioning that are understated',
    faults: [
      { query: 'CL_DEVICE_MAX_COMPUTE_UNITS', device: 0, answer: 2 },
      { query: 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES', device: 0, answer: 2 },
      { query: 'CL_DEVICE_REFERENCE_COUNT', after: 2, add: 1 },
    ],
    fails: {
      'sub-device/limit/.*': /is CL_SUCCESS/,
      'sub-device/root/CL_DEVICE_REFERENCE_COUNT': /after clRetainDevice.* is 2/,
    },
  },
  {
    title: 'advertised schemes that do not work',
    faults: [
      BY_AFFINITY,
      {
        query: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN',
        answer: DOMAINS.map((domain) => `CL_DEVICE_AFFINITY_DOMAIN_${domain}`),
      },
      ...listing('cl_ext_device_fission'),
      { query: 'CL_DEVICE_PARTITION_TYPES_EXT', answer: ['CL_DEVICE_PARTITION_EQUALLY_EXT'] },
      { call: 'clCreateSubDevices', status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'sub-device/create/(equally|by-.*)': /is CL_INVALID_VALUE/,
    },
    crashes: { 'sub-device/fission': /clCreateSubDevicesEXT/ },
  },
  {
    title: 'a sub-device that cannot be split as it says',
    faults: [{ call: 'clCreateSubDevices', after: 1, status: 'CL_INVALID_DEVICE' }],
    fails: { 'sub-device/create/of-a-sub-device': /is CL_INVALID_DEVICE/ },
  },
  {
    title: 'affinity domains that work although they are not advertised',
    faults: [BY_AFFINITY, { call: 'clCreateSubDevices', when: 'refused', status: 'CL_SUCCESS' }],
    fails: { 'sub-device/unadvertised/affinity-domain': /is CL_SUCCESS/ },
  },
];

export const SUB_DEVICES = SCENARIOS.map((scenario) => ({ ...scenario, env: FOUR_UNITS }));
