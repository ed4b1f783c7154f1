/** What all checks of profiling times share. */
import { allOf, type Answer, type Handle, type OpenclDevice, type Rule } from 'infocheck';
import { noShorter, reject, type Interval } from '../../timer/support/bounds.ts';
import { nanosecondsBetween, type Timestamp } from '../../timer/support/clocks.ts';

/** Before OpenCL 2.0 there is no time of completion. */
const STAGES = ['QUEUED', 'SUBMIT', 'START', 'END', 'COMPLETE'] as const;
type TimeQuery = `CL_PROFILING_COMMAND_${(typeof STAGES)[number]}`;
export type Times = Answer<number | string>[];

const spec = 'event-profiling-info-table';
const impact =
  "Profilers, tuners and schedulers that subtract a command's times get durations that are wrong or absurd.";

export const PROFILED = 'profiling && !custom';

export const IN_ORDER: Partial<Rule> = {
  spec,
  impact,
  tries: ['clGetEventProfilingInfo', 'the event of a finished command'],
  titles: { 'wrong-value': "clGetEventProfilingInfo gives a command's times out of order" },
};

export const RECORDED: Partial<Rule> = {
  spec,
  impact,
  titles: { 'wrong-value': 'clGetEventProfilingInfo gives 0 for all the times of a command' },
};

export const ON_TIME: Partial<Rule> = {
  spec,
  impact,
  titles: { 'wrong-value': 'clGetEventProfilingInfo gives times that do not match when commands ran' },
};

export const hasNoTimes = (what: string, condition?: string): Rule => ({
  rule: `For ${what}, clGetEventProfilingInfo gives CL_PROFILING_INFO_NOT_AVAILABLE.`,
  spec: 'clGetEventProfilingInfo',
  when: allOf(condition, '!custom'),
  tries: ['clGetEventProfilingInfo', what],
  impact: 'An application takes numbers that mean nothing for measured times.',
});

export const resolutionOf = (device: OpenclDevice): number =>
  device.reported('CL_DEVICE_PROFILING_TIMER_RESOLUTION').number;

export const timeQueriesOf = (device: OpenclDevice): TimeQuery[] =>
  STAGES.slice(0, device.has('opencl-2.0+') ? 5 : 4).map((stage) => `CL_PROFILING_COMMAND_${stage}` as const);

export const askTimes = (device: OpenclDevice, event: Handle): Promise<Times> =>
  Promise.all(timeQueriesOf(device).map((query) => event.ask(query)));

/** The first two neighbours of which the later has the smaller time. */
export const reversalIn = (times: Timestamp[]): Interval | undefined =>
  times
    .slice(1)
    .map((later, previous) => [times[previous], later] as Interval)
    .find((pair) => nanosecondsBetween(...pair) < 0);

export function expectInOrder(times: Timestamp[]): void {
  const reversal = reversalIn(times);
  if (reversal) reject(noShorter(reversal, 0, 'it must not be earlier'));
}
