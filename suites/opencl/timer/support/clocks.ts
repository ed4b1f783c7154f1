/** Judges nanosecond clocks against time that is known to have passed. */
import { expect, out, warn, type Call, type Fact, type Handle, type OpenclDevice } from 'infocheck';

export type Timestamp = Fact<number | string>;

const PAUSE_BYTES = 2 ** 20;

export const nanosecondsBetween = (earlier: Timestamp, later: Timestamp): number =>
  Number(BigInt(later.value) - BigInt(earlier.value));

/** Output 0 is the device's time and output 1 the host's. */
export function readBothClocks(device: OpenclDevice, subject: Handle = device): Call {
  return device.call('clGetDeviceAndHostTimer', [subject, out('cl_ulong'), out('cl_ulong')], {
    volatile: true,
  });
}

/** A timed call that keeps the host busy for a moment, without the driver. */
export function pauseAfter(device: OpenclDevice, earlier: Call): Call {
  const memory = device.call('aligned_alloc', [4096, PAUSE_BYTES], { name: 'pause' });
  return device.call('memset', [memory, 1, PAUSE_BYTES], { after: [earlier], timed: true, volatile: true });
}

/** A coarse clock need not have ticked, so only what the pause and the resolution prove is demanded. */
export async function expectAdvance(
  earlier: Timestamp,
  later: Timestamp,
  pause: Call,
  resolution: number,
): Promise<void> {
  const passed = ((await pause.result()).seconds ?? 0) * 1e9;
  const least = passed / 2 - 2 * resolution;
  if (least <= 0) return void expect(later).to.be.at.least(earlier);
  expect(later, 'time has passed').to.be.above(earlier);
  if (nanosecondsBetween(earlier, later) >= least) return;
  const message = `${later.description} advanced far less than the time that passed; it counts nanoseconds`;
  warn(message, later, earlier);
}
