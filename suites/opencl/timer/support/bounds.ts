/**
 * Holds a driver's times to bounds, in nanoseconds. A delay cannot break a bound, since the host measures a lower one
 * between two calls and an upper one around them. It can hide a fault, so a delayed measurement never passes.
 */
import { fail, untested, warn } from 'infocheck';
import { nanosecondsBetween, PAUSE, type Timestamp } from './clocks.ts';

/** Each further measurement has a longer pause, beside which the same delay counts for less. */
const PAUSES = [PAUSE, 8e6, 32e6, 128e6];
const LAST_PAUSE = 512e6;
/** A clock that is off by this factor has another unit. One that is off by less may just run fast or slow. */
const WRONG_UNIT = 4;
const WRONG_RATE = 1.25;
/** A driver may set its clock by another now and then, so a long interval proves a fault only beyond this. */
const ADJUSTMENT = 10e6;

/** Two readings of one clock. */
export type Interval = [earlier: Timestamp, later: Timestamp];

/** How short or long an interval may be, and the verdict on one that is not. */
export interface Bound {
  interval: Interval;
  relation: '>=' | '<=';
  length: number;
  verdict: typeof fail;
  because: string;
}

export type Measurement = { bounds: Bound[]; isDelayed: boolean };

export const tooBusy = (): never => untested('this host is too busy to measure these times');

/** Whether the host knows an interval so roughly that a time from the wrong side of its pause might not fail. */
export const isRough = (least: number, most: number): boolean => most - least > least / (WRONG_UNIT + 1);

const UNITS = [
  [1e9, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
] as const;

function inWords(nanoseconds: number): string {
  const [size, unit] = UNITS.find(([size]) => nanoseconds >= size) ?? [1, 'ns'];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

export function noShorter(interval: Interval, length: number, because: string, verdict = fail): Bound {
  return { interval, relation: '>=', length, verdict, because };
}

/** The host has seen this much time pass between the two moments, with a pause in it. */
export function atLeast(interval: Interval, passed: number, tick: number): Bound[] {
  const because = `by the host's clock, at least ${inWords(passed)} lay between them`;
  // A reproducer can count only on the pause, so that bound comes first.
  return [PAUSE, passed].flatMap((time) => [
    noShorter(interval, time / WRONG_UNIT - 2 * tick, because),
    noShorter(interval, time / WRONG_RATE - 2 * tick, because, warn),
  ]);
}

/** Both moments lay within this much of the host's time. */
export function atMost(interval: Interval, passed: number, tick: number): Bound[] {
  const because = `by the host's clock, at most ${inWords(passed)} lay between them`;
  const bound = { interval, relation: '<=', because } as const;
  return [
    { ...bound, verdict: fail, length: passed * WRONG_UNIT + ADJUSTMENT + 2 * tick },
    // With the shortest pause, an interval that is this much too long might have failed.
    { ...bound, verdict: tooBusy, length: passed + (WRONG_UNIT - 1) * PAUSE + ADJUSTMENT + 2 * tick },
    { ...bound, verdict: warn, length: passed * WRONG_RATE + ADJUSTMENT / 10 + 2 * tick },
  ];
}

function isBroken({ interval, relation, length }: Bound): boolean {
  const actual = nanosecondsBetween(...interval);
  return relation === '>=' ? actual < length : actual > length;
}

/** Ends the case with the verdict of a broken bound. A reproducer then tests that bound. */
export function reject({ interval: [earlier, later], relation, length, verdict, because }: Bound): never {
  const actual = nanosecondsBetween(earlier, later);
  const side = actual < 0 ? 'before' : 'after';
  const distance = actual === 0 ? 'the same as' : `${inWords(Math.abs(actual))} ${side}`;
  const [other] = earlier.citations;
  const plus = Math.round(length);
  const evidence = other ? later.expecting({ relation, other, ...(plus && { plus }) }) : later;
  return verdict(`${later.description} is ${distance} ${earlier.description}; ${because}`, evidence);
}

/** The interval lay between these two lengths of the host's time. */
export const within = (interval: Interval, least: number, most: number, tick: number): Measurement => ({
  bounds: [...atLeast(interval, least, tick), ...atMost(interval, most, tick)],
  isDelayed: isRough(least, most),
});

/** Measures until a bound fails, or until a measurement is free of delays. `tick` is the timer's resolution. */
export async function judgeTimes(
  tick: number,
  measure: (pause: number) => Promise<Measurement>,
): Promise<void> {
  // A pause of only a few ticks of the timer would show nothing.
  for (const pause of [...PAUSES.filter((one) => one >= 100 * tick), LAST_PAUSE]) {
    const { bounds, isDelayed } = await measure(pause);
    const broken = bounds.filter(isBroken);
    const failed = broken.find(({ verdict }) => verdict === fail);
    if (failed) reject(failed);
    if (!isDelayed) return broken[0] && reject(broken[0]);
  }
  tooBusy();
}
