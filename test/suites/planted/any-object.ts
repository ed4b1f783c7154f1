import { evidenceOf } from '../../support/replay.ts';
import type { Planted } from '../planted.ts';

const QUERIED = '(context|queue|sub-device|event|profiling)';

export default [
  {
    title: 'objects that accept a short buffer, and any name',
    faults: [
      { call: 'clGet[CDE]*Info', shortBuffer: 'untouched' },
      ...[0, 0x902].map((query) => ({ call: 'clGet[CDE]*Info', query, answer: 0 }) as const),
    ],
    fails: {
      [`${QUERIED}/protocol(-of-list)?/CL_.*`]: 'accepted',
      [`${QUERIED}/error/(unknown|foreign)-name.*`]: 'accepted',
    },
  },
  {
    title: 'objects that mind the size of a NULL buffer, once for each entry point',
    faults: [{ call: 'clGet[CDE]*Info', checksSizeWithoutBuffer: true }],
    fails: { [`${QUERIED}/protocol/size-without-buffer`]: 'refused' },
    passes: [`${QUERIED}/protocol(-of-list)?/CL_.*`],
  },
  {
    title: 'objects that refuse two NULL outputs, once for each entry point',
    faults: [{ call: 'clGetC*Info', when: ['null-buffer', 'null-size-pointer'], status: 'CL_INVALID_VALUE' }],
    fails: { 'queue/protocol/size-without-buffer': 'refused' },
    passes: ['queue/protocol/CL_.*'],
  },
  {
    title: 'one query that refuses two NULL outputs, by its name',
    faults: [
      { query: 'CL_QUEUE_CONTEXT', when: ['null-buffer', 'null-size-pointer'], status: 'CL_INVALID_VALUE' },
    ],
    fails: { 'queue/protocol/CL_QUEUE_CONTEXT': 'refused' },
  },
  {
    title: 'a crash at every unknown name, at the cost of one result',
    faults: [{ call: 'clGetEventInfo', when: 'refused', crash: 'abort' }],
    crashes: { 'event/error/unknown-name': 'crash' },
    warns: { 'event/error/null-handle': 'crash' },
    passes: ['queue/(value|error)/.*'],
  },
  {
    title: 'one query that minds the size of a NULL buffer, by its name',
    faults: [{ query: 'CL_QUEUE_CONTEXT', checksSizeWithoutBuffer: true }],
    fails: { 'queue/protocol/CL_QUEUE_CONTEXT': 'refused' },
    passes: ['queue/protocol/size-without-buffer'],
  },
  {
    title: 'no size without a buffer, which OpenCL 1.2 allows of events and not of queues',
    plays: 'full-1.2',
    faults: [{ call: 'clGet@(Event|CommandQueue)Info', when: 'null-buffer', reportedSize: 0 }],
    warns: { 'event/protocol/CL_.*': 'wrong-size' },
    fails: { 'queue/value/CL_QUEUE_CONTEXT': 'wrong-size' },
  },
  {
    title: 'no size without a buffer, on OpenCL 3.0',
    faults: [{ call: 'clGetEventInfo', when: 'null-buffer', reportedSize: 0 }],
    fails: { 'event/value/CL_EVENT_CONTEXT': 'wrong-size' },
  },
  {
    title: 'a reference count that never moves, but only a warning in one that starts higher',
    faults: [
      { query: 'CL_CONTEXT_REFERENCE_COUNT', answer: 2 },
      { query: 'CL_QUEUE_REFERENCE_COUNT', add: 1 },
    ],
    fails: { 'context/history/.*_COUNT': 'wrong-value' },
    warns: { 'queue/history/.*_COUNT': 'wrong-value' },
  },
  {
    title: 'objects with no references, and times that cannot be read',
    faults: [
      ...['CONTEXT', 'QUEUE', 'EVENT'].map((object) => ({
        query: `CL_${object}_REFERENCE_COUNT`,
        answer: 0,
      })),
      { call: 'clGetEventProfilingInfo', status: 'CL_PROFILING_INFO_NOT_AVAILABLE' },
    ],
    fails: {
      '(context|queue|event)/value/.*_COUNT': 'wrong-value',
      'profiling/value/.*': 'refused',
    },
  },
  ...(['pocl-3.1', 'intel-2026'] as const).map((wraps): Planted => ({
    title: `a NULL handle that the loader does not refuse, on ${wraps}`,
    wraps,
    edit: ({ device }) => {
      for (const { calls = {}, args = [] } of evidenceOf(device))
        if (args[0] === null) for (const call of Object.values(calls)) call.status = 0;
    },
    fails: { '(?!platform/|device/).*/error/null-handle': 'accepted' },
  })),
  {
    title: 'a driver that accepts a NULL handle, which the loader keeps from it',
    faults: [{ call: 'clGetCommandQueueInfo', argument: { equals: 0 }, status: 'CL_SUCCESS' }],
    warns: { 'queue/error/null-handle': /^the loader answered.*past the loader.* is CL_SUCCESS/ },
    passes: ['sampler/error/null-handle'],
  },
  {
    title: 'a driver that crashes on every NULL handle, at the cost of one crash',
    faults: [{ call: 'clGet[CE]*Info', argument: { equals: 0 }, crash: 'segfault' }],
    warns: { '(context|queue|event)/error/null-handle': 'crash' },
  },
  ...[
    ...['1.0', '1.1', '1.2', '2.0', '2.2'].map((version) => ({
      CL_DEVICE_VERSION: `OpenCL ${version} edited`,
    })),
    { CL_DEVICE_PROFILE: 'EMBEDDED_PROFILE' },
    { CL_DEVICE_TYPE: ['CL_DEVICE_TYPE_CUSTOM'] },
  ].map((values): Planted => ({
    title: `no fault in a recording that is edited to ${Object.values(values)}`,
    wraps: 'pocl-7.1',
    edit: ({ device }) => Object.assign(device.values, values),
    spares: [`(${QUERIED}|device-queue|semaphore|timer|platform/enumeration)/.*`],
  })),
] satisfies Planted[];
