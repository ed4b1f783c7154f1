/** What all checks of profiling times share. */
import { fail, type OpenclDevice, type Rule } from 'infocheck';
import { nanosecondsBetween, reject, type Timestamp } from '../../timer/support/clocks.ts';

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

export const resolutionOf = (device: OpenclDevice): number =>
  device.number('CL_DEVICE_PROFILING_TIMER_RESOLUTION');

export function expectInOrder(times: Timestamp[]): void {
  times.slice(1).forEach((later, previous) => {
    const earlier = times[previous] as Timestamp;
    if (nanosecondsBetween(earlier, later) < 0)
      reject({ earlier, later, resolution: 0 }, fail, 'it must not be earlier', '>=', 0);
  });
}

export const areInOrder = (times: Timestamp[]): boolean =>
  times.slice(1).every((later, previous) => nanosecondsBetween(times[previous] as Timestamp, later) >= 0);
