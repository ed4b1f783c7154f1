import { NULL_HANDLE, pointer } from '../../support/faulty-driver/shorthand.ts';
import { TWO_DEVICES, type Planted } from '../planted.ts';

export default [
  {
    title: 'a device that works although it is not available',
    faults: [{ query: 'CL_DEVICE_AVAILABLE', answer: false }],
    fails: { 'context/claim/CL_DEVICE_AVAILABLE': 'accepted' },
  },
  {
    title: 'no fault in a device that is truly not available',
    faults: [
      { query: 'CL_DEVICE_AVAILABLE', answer: false },
      { call: 'clCreateContext', status: 'CL_DEVICE_NOT_AVAILABLE' },
    ],
    passes: ['context/claim/CL_DEVICE_AVAILABLE'],
  },
  {
    title: 'a context with a device of another type',
    env: TWO_DEVICES,
    faults: [{ call: 'clCreateContextFromType', setArgument: { index: 1, value: 'CL_DEVICE_TYPE_CPU' } }],
    fails: { 'context/value/CL_CONTEXT_DEVICES': 'wrong-value' },
    passes: [
      'context/create/.*',
      'queue/(create|value)/.*',
      'platform/enumeration/(?!error|null-output|default-in-mask).*',
    ],
  },
  {
    title: 'contexts and queues that answer with constants',
    env: TWO_DEVICES,
    faults: [
      { query: 'CL_CONTEXT_NUM_DEVICES', answer: 1 },
      { query: 'CL_CONTEXT_PROPERTIES', answer: [] },
      { query: 'CL_CONTEXT_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_QUEUE_CONTEXT', answer: NULL_HANDLE },
      { query: 'CL_QUEUE_DEVICE', answer: pointer(8n) },
      { query: 'CL_QUEUE_PROPERTIES', answer: [] },
      { query: 'CL_QUEUE_PROPERTIES_ARRAY', answer: [] },
      { query: 'CL_QUEUE_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_QUEUE_SIZE', answer: 0 },
      { query: 'CL_QUEUE_DEVICE_DEFAULT', width: 4 },
    ],
    fails: {
      'context/value/CL_CONTEXT_NUM_DEVICES': 'wrong-value',
      'context/value/CL_CONTEXT_PROPERTIES': 'wrong-value',
      '(context|queue)/history/.*_COUNT': 'wrong-value',
      'queue/value/CL_QUEUE_CONTEXT': 'wrong-value',
      'queue/value/CL_QUEUE_DEVICE': 'wrong-value',
      'queue/value/CL_QUEUE_PROPERTIES': 'wrong-value',
      'queue/value/CL_QUEUE_PROPERTIES_ARRAY': 'wrong-value',
      'queue/value/CL_QUEUE_SIZE': 'accepted',
      'queue/value/CL_QUEUE_DEVICE_DEFAULT': 'wrong-size',
    },
  },
  {
    title: 'a context that counts its objects among its devices',
    faults: [
      {
        query: 'CL_CONTEXT_NUM_DEVICES',
        argument: { query: 'CL_CONTEXT_REFERENCE_COUNT', atLeast: 2 },
        add: 1,
      },
    ],
    fails: { 'context/value/CL_CONTEXT_NUM_DEVICES': /after "make objects"/ },
  },
  {
    title: 'a mask of two types that makes no context',
    faults: [
      { call: 'clCreateContextFromType', argument: { index: 1, equals: 6 }, status: 'CL_DEVICE_NOT_FOUND' },
    ],
    fails: { 'context/create/every-way': 'refused' },
  },
  {
    title: 'no platform chosen and no default device, which the text allows',
    faults: [
      { call: 'clCreateContext', argument: { equals: 0 }, status: 'CL_INVALID_PLATFORM' },
      { call: 'clCreateContextFromType', argument: { index: 1, equals: 1 }, status: 'CL_DEVICE_NOT_FOUND' },
    ],
    warns: { 'context/create/(without-properties|from-default-type)': 'refused' },
  },
  {
    title: 'contexts that cannot be made',
    env: TWO_DEVICES,
    faults: [{ call: 'clCreateContext*', status: 'CL_INVALID_VALUE' }],
    fails: { 'context/create/(?!with-user-sync).*': 'refused' },
    warns: { 'context/create/with-user-sync-.*': 'refused' },
  },
] satisfies Planted[];
