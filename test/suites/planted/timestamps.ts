import type { Fault } from '../../support/faulty-driver.ts';
import { isCommand, swaps } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const [QUEUED, SUBMIT, START, END, COMPLETE] = ['QUEUED', 'SUBMIT', 'START', 'END', 'COMPLETE'].map(
  (stage) => `CL_PROFILING_COMMAND_${stage}`,
) as [string, string, string, string, string];
const call = 'clGetEventProfilingInfo';
const SECOND = 10n ** 9n;

const of = (type: string): Fault => ({ argument: isCommand(`CL_COMMAND_${type}`), when: 'answered' });

export default [
  {
    title: 'kernels that end before they start',
    faults: swaps(START, END, of('NDRANGE_KERNEL')),
    fails: { 'profiling/kernels/order': 'wrong-value' },
    spares: ['profiling/(buffers|images)/.*'],
  },
  {
    title: 'markers without times',
    faults: [{ call, ...of('MARKER'), status: 'CL_PROFILING_INFO_NOT_AVAILABLE' }],
    fails: { 'profiling/markers/order': 'refused' },
  },
  {
    title: 'image reads whose times are all 0',
    faults: [{ call, ...of('READ_IMAGE'), answer: 0n }],
    fails: { 'profiling/images/non-zero': 'wrong-value' },
    spares: ['profiling/images/(sequence|duration)'],
  },
  {
    title: 'times in microseconds',
    faults: [{ call, scale: 0.001 }],
    fails: { 'profiling/(advance|buffers/duration)': 'wrong-value' },
  },
  {
    title: 'times in picoseconds',
    faults: [{ call, scale: 1000 }],
    fails: { 'profiling/buffers/duration': 'wrong-value' },
  },
  {
    title: 'fills that are timed on another clock',
    faults: [{ call, ...of('FILL_BUFFER'), add: 100n * SECOND }],
    fails: { 'profiling/buffers/(sequence|duration)': 'wrong-value' },
  },
  {
    title: 'SVM copies that are submitted at time 0',
    faults: [{ query: SUBMIT, ...of('SVM_MEMCPY'), answer: 0 }],
    fails: { 'profiling/shared-memory/order': 'wrong-value' },
  },
  {
    title: 'kernels that start when they are queued',
    faults: [SUBMIT, START].map((query) => ({ query, ...of('NDRANGE_KERNEL'), answerOf: { query: QUEUED } })),
    fails: { 'profiling/kernels/duration': 'wrong-value' },
  },
  {
    title: 'commands that are queued when they are released, on a device that other work keeps busy',
    faults: [
      { query: QUEUED, when: 'answered', answerOf: { query: SUBMIT } },
      ...[START, END, COMPLETE].map((query) => ({ query, when: 'answered' as const, add: 3e6 })),
      { call: 'clFinish', delayMs: 3 },
    ],
    fails: { 'profiling/(buffers|kernels)/duration': 'wrong-value' },
  },
  {
    title: 'times in ticks of a 19.2 MHz counter',
    faults: [{ call, scale: 0.0192 }],
    fails: { 'profiling/(advance|.*/duration)': 'wrong-value' },
  },
  {
    title: 'kernels that take no time',
    faults: [END, COMPLETE].map((query) => ({ query, ...of('NDRANGE_KERNEL'), answerOf: { query: START } })),
    fails: { 'profiling/kernels/duration': 'wrong-value' },
  },
  {
    title: 'barriers whose end is never written',
    faults: [{ query: END, ...of('BARRIER'), answer: 0 }],
    fails: { 'profiling/markers/order': 'wrong-value' },
  },
  {
    title: 'maps whose times are in microseconds',
    faults: [{ call, ...of('MAP_BUFFER'), scale: 0.001 }],
    fails: { 'profiling/buffers/(sequence|duration)': 'wrong-value' },
  },
  {
    title: 'rectangular copies that are queued at time 0',
    faults: [{ query: QUEUED, ...of('COPY_BUFFER_RECT'), answer: 0 }],
    fails: { 'profiling/buffers/(sequence|duration)': 'wrong-value' },
  },
  {
    title: 'image fills that end 5 ms late',
    faults: [END, COMPLETE].map((query) => ({ query, ...of('FILL_IMAGE'), add: 5e6 })),
    fails: { 'profiling/images/sequence': 'wrong-value' },
  },
  {
    title: 'migrations whose times have 4 bytes',
    faults: [{ call, ...of('MIGRATE_MEM_OBJECTS'), width: 4 }],
    fails: { 'profiling/buffers/order': 'wrong-size' },
  },
  {
    title: 'native kernels that crash when they are asked for their times',
    faults: [{ call, argument: isCommand('CL_COMMAND_NATIVE_KERNEL'), crash: 'segfault' }],
    crashes: { 'profiling/native-kernels/order': 'crash' },
    passes: ['profiling/(buffers|markers)/.*'],
  },
  {
    title: 'a device timer in microseconds',
    wraps: 'pocl-7.1',
    faults: [{ call: 'clGetDeviceAndHostTimer', scale: 0.001 }],
    fails: { 'timer/device-clock': 'wrong-value' },
  },
  {
    title: 'times that are all 0',
    wraps: 'pocl-7.1',
    faults: [{ call, when: 'answered', answer: 0n }],
    fails: { 'profiling/.*/non-zero': 'wrong-value' },
  },
  {
    title: 'no times on an out-of-order queue',
    wraps: 'pocl-7.1',
    faults: [
      {
        call,
        argument: {
          query: ['CL_EVENT_COMMAND_QUEUE', 'CL_QUEUE_PROPERTIES'],
          has: 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE',
        },
        answer: 0n,
      },
    ],
    fails: { 'profiling/out-of-order/non-zero': 'wrong-value' },
  },
  {
    title: 'commands that end a second after the next has started',
    wraps: 'pocl-7.1',
    faults: [END, COMPLETE].map((query) => ({ query, when: 'answered', add: SECOND })),
    fails: { 'profiling/(span|.*/sequence)': 'wrong-value' },
  },
  {
    title: 'markers without times, which OpenCL 1.2 does not promise',
    plays: 'full-1.2',
    faults: [{ call, ...of('MARKER'), status: 'CL_PROFILING_INFO_NOT_AVAILABLE' }],
    warns: { 'profiling/markers/order': 'refused' },
  },
  {
    title: 'no fault in a machine that stalls in any call',
    wraps: 'pocl-7.1',
    faults: [{ call: 'cl@(Enqueue*|Finish|SetUserEventStatus|Get*Timer)', delayMs: 12 }],
    passes: ['profiling/(advance|span|timebase|(buffers|kernels|markers)/.*)', 'timer/.*'],
  },
  {
    title: 'no fault in a timer that ticks every 10 ms',
    faults: [
      { query: 'CL_DEVICE_PROFILING_TIMER_RESOLUTION', answer: 1e7 },
      { call, scale: 1e-7 },
      { call, scale: 1e7 },
    ],
    passes: ['profiling/(advance|span|(buffers|kernels|markers)/.*)'],
  },
] satisfies Planted[];
