/** What all checks of profiling times share. */
import { allOf, fail, type OpenclDevice, type Rule } from 'infocheck';
import { nanosecondsBetween, reject, type Interval, type Timestamp } from '../../timer/support/clocks.ts';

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

/** The first two neighbours of which the later has the smaller time. */
function firstReversal(times: Timestamp[]): Interval | undefined {
  return times
    .slice(1)
    .map((later, previous) => ({ earlier: times[previous] as Timestamp, later, resolution: 0 }))
    .find(({ earlier, later }) => nanosecondsBetween(earlier, later) < 0);
}

export const areInOrder = (times: Timestamp[]): boolean => !firstReversal(times);

export function expectInOrder(times: Timestamp[]): void {
  const reversal = firstReversal(times);
  if (reversal) reject(reversal, fail, 'it must not be earlier', '>=', 0);
}
