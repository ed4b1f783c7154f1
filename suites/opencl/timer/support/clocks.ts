/**
 * Compares a driver's nanosecond clocks with the host's. A busy machine cannot break these bounds: a lower bound is
 * measured between two calls and an upper bound around them, so any delay keeps the true interval within both.
 */
import { fail, out, warn, type Call, type Fact, type Handle, type OpenclDevice } from 'infocheck';

export type Timestamp = Fact<number | string>;

/** For a call whose place on the host's clock is needed. */
export const TIMED = { timed: true, volatile: true };

/** The impact of a clock that is wrong. */
export const WRONG_TIMELINE = 'A profiler puts the work of the device at the wrong place on its timeline.';

/** This and the other times here are in nanoseconds. */
const PAUSE = 2e6;
/** A clock that is off by this factor has another unit. One that is off by less may just run fast or slow. */
const WRONG_UNIT = 4;
const WRONG_RATE = 1.25;
/** A driver may set its clock by another now and then, so a long interval proves a fault only beyond this. */
const ADJUSTMENT = 10e6;

export const nanosecondsBetween = (earlier: Timestamp, later: Timestamp): number =>
  Number(BigInt(later.value) - BigInt(earlier.value));

/** Output 0 is the device's time and output 1 the host's. */
export const readBothClocks = (device: OpenclDevice, subject: Handle = device): Call =>
  device.call('clGetDeviceAndHostTimer', [subject, out('cl_ulong'), out('cl_ulong')], TIMED);

export const pauseAfter = (device: OpenclDevice, earlier: Call): Call =>
  device.call('usleep', [PAUSE / 1000], { after: [earlier], ...TIMED });

/** From the end of one timed call to the start of a later one. */
export const timeBetween = async (first: Call, last: Call): Promise<number> =>
  Number((await last.result()).clock.before - (await first.result()).clock.after);

/** From the start of one timed call to the end of a later one. */
export const timeAround = async (first: Call, last: Call): Promise<number> =>
  Number((await last.result()).clock.after - (await first.result()).clock.before);

const UNITS = [
  [1e9, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
] as const;

function inWords(nanoseconds: number): string {
  const [size, unit] = UNITS.find(([size]) => Math.abs(nanoseconds) >= size) ?? [1, 'ns'];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

/** Two readings of one clock, and how far each may be from the true time. */
export interface Interval {
  earlier: Timestamp;
  later: Timestamp;
  resolution: number;
}

/** Ends the check with `verdict`. A reproducer then tests `later RELATION earlier + plus`. */
export function reject(
  { earlier, later }: Interval,
  verdict: typeof fail,
  because: string,
  relation: '>=' | '<=',
  plus: number,
): never {
  const length = nanosecondsBetween(earlier, later);
  const distance =
    length === 0 ? 'the same as' : `${inWords(Math.abs(length))} ${length < 0 ? 'before' : 'after'}`;
  const [other] = earlier.citations;
  const evidence = other
    ? later.expecting({ relation, other, ...(plus && { plus: Math.round(plus) }) })
    : later;
  return verdict(`${later.description} is ${distance} ${earlier.description}; ${because}`, evidence);
}

/** The host has seen this much time pass between the two moments, with a pause in it. */
export function expectAtLeast(interval: Interval, passed: number): void {
  const length = nanosecondsBetween(interval.earlier, interval.later);
  for (const [verdict, factor] of [
    [fail, WRONG_UNIT],
    [warn, WRONG_RATE],
  ] as const) {
    const least = (time: number): number => time / factor - 2 * interval.resolution;
    if (length >= least(passed)) continue;
    // A reproducer can count only on the pause, so that is its bound if the pause alone shows the fault.
    const plus = least(length < least(PAUSE) ? PAUSE : passed);
    reject(
      interval,
      verdict,
      `by the host's clock, at least ${inWords(passed)} lay between them`,
      '>=',
      plus,
    );
  }
}

/** Both moments lay within this much of the host's time. */
export function expectAtMost(interval: Interval, passed: number): void {
  const length = nanosecondsBetween(interval.earlier, interval.later);
  for (const [verdict, bound] of [
    [fail, passed * WRONG_UNIT + ADJUSTMENT],
    [warn, passed * WRONG_RATE + ADJUSTMENT / 10],
  ] as const) {
    const most = bound + 2 * interval.resolution;
    if (length > most)
      reject(
        interval,
        verdict,
        `by the host's clock, at most ${inWords(passed)} lay between them`,
        '<=',
        most,
      );
  }
}
