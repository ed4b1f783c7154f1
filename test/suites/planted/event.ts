import { addsExtensions, NULL_HANDLE } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const HOUR = 3600n * 10n ** 9n;

export default [
  {
    title: 'events that answer with constants',
    wraps: 'pocl-7.1',
    faults: [
      ...addsExtensions('cl_arm_controlled_kernel_termination'),
      {
        query: 'CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM',
        answer: ['CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM'],
      },
      { query: 'CL_EVENT_COMMAND_TERMINATION_REASON_ARM', answer: 3, shortBuffer: 'untouched' },
      { query: 'CL_EVENT_COMMAND_QUEUE', answer: NULL_HANDLE },
      { query: 'CL_EVENT_CONTEXT', answer: NULL_HANDLE },
      { query: 'CL_EVENT_COMMAND_TYPE', answer: 'CL_COMMAND_WRITE_BUFFER' },
      { query: 'CL_EVENT_COMMAND_EXECUTION_STATUS', answer: 0 },
      { query: 'CL_EVENT_REFERENCE_COUNT', answer: 1 },
      { call: 'clGetEventProfilingInfo', answer: 5n },
    ],
    fails: {
      'event/value/CL_EVENT_(COMMAND_QUEUE|CONTEXT)': 'wrong-value',
      'event/value/.*_ARM': 'wrong-value',
      'event/protocol/.*_ARM': 'accepted',
      'event/(?!protocol).*/CL_EVENT_COMMAND_TYPE': 'wrong-value',
      'event/.*/answers': 'wrong-value',
      'event/(value|waiting)/CL_EVENT_COMMAND_EXECUTION_STATUS': 'wrong-value',
      'event/history/.*': 'wrong-value',
      'profiling/error/(without-profiling|user-event|incomplete)': 'accepted',
      'profiling/(advance|span|.*/duration)': 'wrong-value',
    },
  },
  {
    title: 'events that cannot be made',
    faults: [
      { call: 'clEnqueue*Buffer', status: 'CL_INVALID_VALUE' },
      { call: 'clCreateUserEvent', status: 'CL_INVALID_VALUE' },
    ],
    fails: { '(event|profiling)/create/.*': 'refused' },
  },
  {
    title: 'profiling times out of order, and off the clock',
    wraps: 'pocl-7.1',
    faults: [{ query: 'CL_PROFILING_COMMAND_END', add: HOUR }],
    fails: {
      'profiling/order': 'wrong-value',
      'profiling/timebase': 'wrong-value',
      'profiling/.*/order': 'wrong-value',
    },
    passes: ['profiling/advance', 'timer/.*'],
  },
  {
    title: 'commands that complete an hour after they end',
    wraps: 'pocl-7.1',
    faults: [{ query: 'CL_PROFILING_COMMAND_COMPLETE', add: HOUR }],
    fails: { 'profiling/(without-children/.*|.*/duration)': 'wrong-value' },
  },
  {
    title: 'events that cannot be waited for',
    faults: [{ call: 'clWaitForEvents', status: 'CL_INVALID_EVENT' }],
    fails: { '(event|profiling)/create/every-way': 'refused' },
    passes: ['(event|profiling)/create/(?!every-way).*'],
  },
  {
    title: "PoCL's commands on a 1D image buffer, which have the types of commands on its buffer",
    wraps: 'pocl-7.1',
    fails: { 'event/images/CL_EVENT_COMMAND_TYPE': /^on a 1D image buffer: .* is CL_COMMAND_WRITE_BUFFER/ },
    passes: ['event/(buffers|value)/CL_EVENT_COMMAND_TYPE'],
  },
  {
    title: "Intel's first two times of a command that still waits",
    wraps: 'intel-2026',
    fails: { 'profiling/error/incomplete': 'accepted' },
  },
] satisfies Planted[];
