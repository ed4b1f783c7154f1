import type { Fault } from '../../support/faulty-driver.ts';
import { listing, pointer, TWO_DEVICES, type Scenario } from './scenario.ts';

const ofType = (type: number) => ({ call: 'clGetDeviceIDs', argument: { index: 1, equals: type } }) as const;
const [DEFAULT, CPU, ACCELERATOR, ALL] = [1, 2, 8, 0xffffffff];

const QUEUE_EXTENSIONS: Fault[] = [
  ...listing(
    'cl_khr_priority_hints',
    'cl_khr_throttle_hints',
    'cl_khr_create_command_queue',
    'cl_intel_command_queue_families',
  ),
  {
    query: 'CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL',
    answer: [{ properties: [], capabilities: [], count: 2, name: 'only' }],
  },
];

export const CONTEXTS_AND_QUEUES: Scenario[] = [
  {
    title: 'a device that works although it is not available',
    faults: [{ query: 'CL_DEVICE_AVAILABLE', answer: false }],
    fails: { 'context/claim/CL_DEVICE_AVAILABLE': /is CL_SUCCESS; expected CL_DEVICE_NOT_AVAILABLE/ },
  },
  {
    title: 'no fault in a device that is truly not available',
    faults: [
      { query: 'CL_DEVICE_AVAILABLE', answer: false },
      { call: 'clCreateContext', status: 'CL_DEVICE_NOT_AVAILABLE' },
    ],
    fails: {},
    passes: ['context/claim/CL_DEVICE_AVAILABLE'],
  },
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
      'platform/enumeration/CL_DEVICE_TYPE': /does not find/,
      'platform/enumeration/none-found': /expected CL_DEVICE_NOT_FOUND/,
      'platform/enumeration/default': /is 2; expected 1/,
      'platform/enumeration/count': /is 2; expected 1/,
      'platform/enumeration/handles': /a second call/,
      'platform/enumeration/error/device-outputs': /is CL_SUCCESS/,
      'platform/enumeration/error/device-type': /is CL_INVALID_VALUE/,
    },
  },
  {
    title: 'a device that asking for all leaves out',
    env: TWO_DEVICES,
    faults: [{ ...ofType(ALL), setArgument: { index: 1, value: DEFAULT } }],
    fails: { 'platform/enumeration/all': /CL_DEVICE_TYPE_ALL does not/ },
  },
  {
    title: 'a context with a device of another type',
    env: TWO_DEVICES,
    faults: [{ call: 'clCreateContextFromType', setArgument: { index: 1, value: CPU } }],
    fails: { 'context/value/CL_CONTEXT_DEVICES': /only devices of the type/ },
    passes: ['context/create/.*', 'queue/(create|value)/.*', 'platform/enumeration/(?!error).*'],
  },
  {
    title: 'contexts and queues that answer with constants',
    env: TWO_DEVICES,
    faults: [
      { query: 'CL_CONTEXT_NUM_DEVICES', answer: 1 },
      { query: 'CL_CONTEXT_PROPERTIES', answer: [] },
      { query: 'CL_CONTEXT_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_QUEUE_CONTEXT', answer: pointer(0n) },
      { query: 'CL_QUEUE_DEVICE', answer: pointer(8n) },
      { query: 'CL_QUEUE_PROPERTIES', answer: [] },
      { query: 'CL_QUEUE_PROPERTIES_ARRAY', answer: [] },
      { query: 'CL_QUEUE_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_QUEUE_SIZE', answer: 0 },
      { query: 'CL_QUEUE_DEVICE_DEFAULT', width: 4 },
    ],
    fails: {
      'context/value/CL_CONTEXT_NUM_DEVICES': /is 1; expected 2/,
      'context/value/CL_CONTEXT_PROPERTIES': /expected \[CL_CONTEXT_PLATFORM/,
      '(context|queue)/history/.*_COUNT': /after clRetain.* is 1; expected at least 2/,
      'queue/value/CL_QUEUE_CONTEXT': /is NULL; expected context/,
      'queue/value/CL_QUEUE_DEVICE': /expected device/,
      'queue/value/CL_QUEUE_PROPERTIES': /expected \[CL_QUEUE_PROFILING_ENABLE\]/,
      'queue/value/CL_QUEUE_PROPERTIES_ARRAY': /is \[\]; expected \[CL_QUEUE_PROPERTIES/,
      'queue/value/CL_QUEUE_SIZE': /expected CL_INVALID_COMMAND_QUEUE/,
      'queue/value/CL_QUEUE_DEVICE_DEFAULT': /is 4; expected 8/,
    },
  },
  {
    title: 'contexts that cannot be made',
    env: TWO_DEVICES,
    faults: [{ call: 'clCreateContext*', status: 'CL_INVALID_VALUE' }],
    fails: { 'context/create/(?!with-user-sync).*': /is CL_INVALID_VALUE/ },
    warns: { 'context/create/with-user-sync-.*': /is CL_INVALID_VALUE/ },
  },
  {
    title: 'advertised queues that cannot be made',
    env: TWO_DEVICES,
    faults: [
      ...QUEUE_EXTENSIONS,
      { query: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES', answer: ['CL_DEVICE_QUEUE_SUPPORTED'] },
      { call: 'clCreateCommandQueue*', status: 'CL_INVALID_VALUE' },
    ],
    fails: { 'queue/create/.*': /is CL_INVALID_VALUE|has no clCreateCommandQueueWithPropertiesKHR/ },
  },
  {
    title: 'queue properties that work although they are not advertised',
    wraps: 'pocl-7.1',
    faults: [
      { query: 'CL_DEVICE_QUEUE_PROPERTIES', answer: [] },
      { call: 'clCreateCommandQueue*', when: 'refused', status: 'CL_INVALID_VALUE' },
      { call: 'clSetDefaultDeviceCommandQueue', status: 'CL_SUCCESS' },
      { query: 'CL_QUEUE_REFERENCE_COUNT', add: 1 },
    ],
    fails: {
      'queue/unadvertised/.*': /expected CL_INVALID_QUEUE_PROPERTIES/,
      'device-queue/unadvertised/queue': /expected CL_INVALID_QUEUE_PROPERTIES/,
      'device-queue/unadvertised/replaceable-default': /expected CL_INVALID_OPERATION/,
    },
    warns: { 'queue/history/CL_QUEUE_REFERENCE_COUNT': /a new object/ },
    passes: ['queue/value/CL_QUEUE_REFERENCE_COUNT'],
  },
  {
    title: 'an OpenCL 1.0 queue that keeps its properties',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_DEVICE_VERSION', answer: 'OpenCL 1.0 old' },
      { call: 'clSetCommandQueueProperty', status: 'CL_SUCCESS' },
    ],
    fails: { 'queue/history/CL_QUEUE_PROPERTIES': /expected \[CL_QUEUE_PROFILING_ENABLE\]/ },
    passes: ['(context|queue|event)/(create|value)/.*'],
  },
  {
    title: 'device queues that forget their history',
    wraps: 'intel-2026',
    args: ['--param', 'full-size=true'],
    faults: [
      { query: 'CL_QUEUE_SIZE', add: 1 },
      { query: 'CL_QUEUE_REFERENCE_COUNT', answer: 1 },
      { call: 'clSetDefaultDeviceCommandQueue', status: 'CL_SUCCESS' },
    ],
    fails: {
      'queue/value/CL_QUEUE_SIZE': /which is .*PREFERRED_SIZE/,
      'device-queue/default/echo': /is 16385; expected 16384/,
      'device-queue/default/made-twice': /expected at least 2/,
      'device-queue/default/per-context': /expected not default/,
      'device-queue/history/CL_QUEUE_DEVICE_DEFAULT': /expected replacement/,
    },
  },
  {
    title: 'device queues that break the protocol',
    wraps: 'intel-2026',
    faults: [{ query: 'CL_QUEUE_SIZE', shortBuffer: 'untouched' }],
    fails: { 'queue/protocol/CL_QUEUE_SIZE': /expected CL_INVALID_VALUE/ },
  },
  {
    title: 'queue families that are not reported',
    faults: [
      ...QUEUE_EXTENSIONS,
      { query: 'CL_QUEUE_FAMILY_INTEL', answer: 0, width: 8, shortBuffer: 'untouched' },
      { query: 'CL_QUEUE_INDEX_INTEL', answer: 0, width: 2, shortBuffer: 'untouched' },
    ],
    fails: { 'queue/value/.*_INTEL': /expected 4/, 'queue/protocol/.*_INTEL': /expected CL_INVALID_VALUE/ },
  },
];
