import { FULL_SIZE, type Planted } from '../planted.ts';

const SOON = ['--timeout', '2'];

export default [
  {
    title: "profiling times that never come in an event's callback",
    args: SOON,
    faults: [{ call: 'clGetEventProfilingInfo', inCallback: 'clSetEventCallback', crash: 'hang' }],
    hangs: { 'callback/finished-command': 'hang' },
  },
  {
    title: 'a build that is still in progress in its callback',
    args: FULL_SIZE,
    faults: [{ query: 'CL_PROGRAM_BUILD_STATUS', inCallback: true, answer: 'CL_BUILD_IN_PROGRESS' }],
    fails: { 'callback/(build|compile|link)': 'wrong-value' },
  },
  {
    title: 'a command that is still running in its completion callback',
    faults: [{ query: 'CL_EVENT_COMMAND_EXECUTION_STATUS', inCallback: true, answer: 1 }],
    fails: { 'callback/(command|finished-command|user-event)': 'wrong-value' },
  },
  {
    title: "a context that cannot be asked in a buffer's destructor",
    faults: [{ call: 'clGetContextInfo', inCallback: 'clSetMemObjectDestructorCallback', crash: 'segfault' }],
    crashes: { 'callback/memory-destructor': 'crash' },
  },
  {
    title: 'profiling times that are not yet there in the completion callback',
    faults: [
      { call: 'clGetEventProfilingInfo', inCallback: true, status: 'CL_PROFILING_INFO_NOT_AVAILABLE' },
    ],
    fails: { 'callback/(finished-)?command': 'refused' },
  },
  {
    title: "a build log that waits for the build's own lock",
    args: SOON,
    faults: [{ query: 'CL_PROGRAM_BUILD_LOG', inCallback: 'clBuildProgram', crash: 'hang' }],
    hangs: { 'callback/build': 'hang' },
  },
  {
    title: "a queue that cannot be asked in an event's callback",
    faults: [{ call: 'clGetCommandQueueInfo', inCallback: true, status: 'CL_INVALID_COMMAND_QUEUE' }],
    fails: { 'callback/(finished-command|svm-free)': 'refused' },
  },
  {
    title: 'an event whose references cannot be counted in its callback',
    faults: [{ query: 'CL_EVENT_REFERENCE_COUNT', inCallback: true, answer: 0 }],
    fails: { 'callback/finished-command': 'wrong-value' },
  },
  {
    title: "binary sizes of 0 in a build's callback",
    faults: [{ query: 'CL_PROGRAM_BINARY_SIZES', inCallback: true, answer: [0] }],
    fails: { 'callback/build': 'wrong-value' },
  },
  {
    title: "a device that aborts when it is asked in a context's destructor",
    wraps: 'intel-2026',
    faults: [{ call: 'clGetDeviceInfo', inCallback: 'clSetContextDestructorCallback', crash: 'abort' }],
    crashes: { 'callback/context-destructor': 'crash' },
  },
  {
    title: 'events of the wrong type in every callback',
    faults: [{ query: 'CL_EVENT_COMMAND_TYPE', inCallback: true, answer: 'CL_COMMAND_TASK' }],
    fails: { 'callback/(.*command|user-event)': 'wrong-value' },
  },
  {
    title: 'a hang in a callback that was moved to the main thread, which is only a warning',
    args: SOON,
    faults: [
      {
        call: 'clGetEventInfo',
        inCallback: true,
        argument: { query: 'CL_EVENT_COMMAND_EXECUTION_STATUS', equals: 1 },
        crash: 'hang',
      },
    ],
    warns: { 'callback/running-command': 'hang' },
  },
] satisfies Planted[];

/** No driver at hand reports OpenCL 2.2, the one version that must have this callback. */
export const OUT_OF_REACH = ['callback/program-destructor'];
