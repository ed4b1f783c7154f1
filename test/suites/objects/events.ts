import type { Fault } from '../../support/faulty-driver.ts';
import { listing, pointer, type Scenario } from './scenario.ts';

const HOUR = 3600n * 10n ** 9n;
const BINARY = 'CL_SEMAPHORE_TYPE_BINARY_KHR';

/** No installed driver has semaphores, so the faulty driver makes up a handle and every answer. */
const SEMAPHORES: Fault[] = [
  ...listing('cl_khr_semaphore', 'cl_khr_external_semaphore'),
  { query: 'CL_DEVICE_SEMAPHORE_TYPES_KHR', answer: [BINARY] },
  { query: 'CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', answer: ['CL_SEMAPHORE_HANDLE_SYNC_FD_KHR'] },
];
const MADE_UP: Fault = { call: 'clCreateSemaphoreWithPropertiesKHR', shift: 64 };

export const EVENTS: Scenario[] = [
  {
    title: 'events that answer with constants',
    faults: [
      ...listing('cl_arm_controlled_kernel_termination'),
      {
        query: 'CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM',
        answer: ['CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM'],
      },
      { query: 'CL_EVENT_COMMAND_TERMINATION_REASON_ARM', answer: 3, shortBuffer: 'untouched' },
      { query: 'CL_EVENT_COMMAND_QUEUE', answer: pointer(0n) },
      { query: 'CL_EVENT_CONTEXT', answer: pointer(0n) },
      { query: 'CL_EVENT_COMMAND_TYPE', answer: 'CL_COMMAND_WRITE_BUFFER' },
      { query: 'CL_EVENT_COMMAND_EXECUTION_STATUS', answer: 0 },
      { query: 'CL_EVENT_REFERENCE_COUNT', answer: 1 },
      { call: 'clGetEventProfilingInfo', answer: 5n },
    ],
    fails: {
      'event/value/CL_EVENT_(COMMAND_QUEUE|CONTEXT)': /is NULL/,
      'event/value/.*_ARM': /expected CL_COMMAND_TERMINATION_COMPLETION_ARM/,
      'event/protocol/.*_ARM': /expected CL_INVALID_VALUE/,
      'event/(value|buffers|images|shared-memory)/CL_EVENT_COMMAND_TYPE': /is CL_COMMAND_WRITE_BUFFER;/,
      'event/(value|waiting)/CL_EVENT_COMMAND_EXECUTION_STATUS': /is 0/,
      'event/history/.*': /at least 2/,
      'profiling/error/(without-profiling|user-event|incomplete)': /expected CL_PROFILING_INFO_NOT_AVAILABLE/,
      'profiling/(advance|span)': /is 5; expected more than 5/,
    },
  },
  {
    title: 'events that cannot be made',
    faults: [
      { call: 'clEnqueue*Buffer', status: 'CL_INVALID_VALUE' },
      { call: 'clCreateUserEvent', times: 1, status: 'CL_INVALID_VALUE' },
      { call: 'clSetUserEventStatus', status: 'CL_INVALID_VALUE' },
    ],
    fails: { '(event|profiling)/create/.*': /is CL_INVALID_VALUE/ },
  },
  {
    title: 'profiling times out of order, and off the clock',
    wraps: 'pocl-7.1',
    faults: [{ query: 'CL_PROFILING_COMMAND_END', add: HOUR }],
    fails: {
      'profiling/order': /expected at least/,
      'profiling/timebase': /expected at most/,
      'profiling/without-children/.*': /which is .*CL_PROFILING_COMMAND_END/,
    },
    warns: { 'profiling/span': /far longer/ },
    passes: ['profiling/advance', 'timer/.*'],
  },
  {
    title: 'clocks that stand still',
    wraps: 'pocl-7.1',
    faults: [
      { call: 'clGet*Timer', answer: 5n },
      { call: 'clGet*Timer', when: 'refused', status: 'CL_SUCCESS' },
    ],
    fails: {
      'timer/(host|device)-clock': /is 5; expected (more than|at least)/,
      'timer/error/null-output': /is CL_SUCCESS/,
    },
  },
  {
    title: 'timers that are advertised and do not work',
    faults: [{ query: 'CL_PLATFORM_HOST_TIMER_RESOLUTION', answer: 1 }],
    fails: { 'timer/CL_PLATFORM_HOST_TIMER_RESOLUTION': /expected CL_SUCCESS/ },
  },
  {
    title: 'timers that work and are not advertised',
    wraps: 'pocl-7.1',
    faults: [{ query: 'CL_PLATFORM_HOST_TIMER_RESOLUTION', answer: 0 }],
    fails: { 'timer/CL_PLATFORM_HOST_TIMER_RESOLUTION': /expected CL_INVALID_OPERATION/ },
  },
  {
    title: 'semaphores that cannot be made',
    faults: [...SEMAPHORES, { call: 'clCreateSemaphoreWithPropertiesKHR', status: 'CL_INVALID_VALUE' }],
    fails: { 'semaphore/create/(?!signalled).*': /is CL_INVALID_VALUE/ },
  },
  {
    title: 'semaphores that answer with constants',
    faults: [
      ...SEMAPHORES,
      MADE_UP,
      { call: 'clGetSemaphoreInfoKHR', answer: 0n, shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
      { query: 'CL_SEMAPHORE_PAYLOAD_KHR', answer: 1 },
    ],
    fails: {
      'semaphore/value/.*': /expected|has 8 bytes/,
      'semaphore/protocol/CL_.*': /expected CL_INVALID_VALUE/,
      'semaphore/protocol/size-without-buffer': /is CL_INVALID_VALUE/,
      'semaphore/error/.*': /is CL_SUCCESS/,
      'semaphore/create/signalled': /has no clEnqueueSignalSemaphoresKHR/,
    },
  },
  {
    title: 'a semaphore that is right in all but one answer',
    faults: [
      ...listing('cl_khr_semaphore'),
      MADE_UP,
      { query: 'CL_SEMAPHORE_TYPE_KHR', answer: BINARY },
      { query: 'CL_SEMAPHORE_PAYLOAD_KHR', answer: 0 },
      { query: 'CL_SEMAPHORE_REFERENCE_COUNT_KHR', answer: 1 },
      { query: 'CL_SEMAPHORE_PROPERTIES_KHR', answer: ['CL_SEMAPHORE_TYPE_KHR', 1, 0] },
    ],
    fails: {
      'semaphore/value/CL_SEMAPHORE_PROPERTIES_KHR': /expected \[CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR, device/,
    },
    passes: ['semaphore/(value|protocol)/CL_SEMAPHORE_(TYPE|PAYLOAD|REFERENCE_COUNT)_KHR'],
  },
];
