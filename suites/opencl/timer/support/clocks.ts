/** Reads the host's clock and the driver's. All times are in nanoseconds. */
import { out, type Call, type Fact, type Handle, type OpenclDevice } from 'infocheck';

export type Timestamp = Fact<number | string>;

/** For a call whose place on the host's clock is needed. */
export const TIMED = { timed: true, volatile: true };

/** The impact of a clock that is wrong. */
export const WRONG_TIMELINE = 'A profiler puts the work of the device at the wrong place on its timeline.';

/** The pause in a first measurement. */
export const PAUSE = 2e6;

/** A measurement with a longer pause needs objects and calls of its own. */
export const nameFor = (name: string, pause: number): string =>
  pause === PAUSE ? name : `${name}-${pause / 1e6}ms`;

export const pauseAfter = (device: OpenclDevice, earlier: Call, pause: number): Call =>
  device.call('usleep', [pause / 1000], { after: [earlier], ...TIMED });

/** Output 0 is the device's time and output 1 the host's. */
export const readBothClocks = (device: OpenclDevice, subject: Handle = device): Call =>
  device.call('clGetDeviceAndHostTimer', [subject, out('cl_ulong'), out('cl_ulong')], TIMED);

export const nanosecondsBetween = (earlier: Timestamp, later: Timestamp): number =>
  Number(BigInt(later.value) - BigInt(earlier.value));

/** From the end of one timed call to the start of a later one. */
export const timeBetween = async (first: Call, last: Call): Promise<number> =>
  Number((await last.result()).clock.before - (await first.result()).clock.after);

/** From the start of one timed call to the end of a later one. */
export const timeAround = async (first: Call, last: Call): Promise<number> =>
  Number((await last.result()).clock.after - (await first.result()).clock.before);
