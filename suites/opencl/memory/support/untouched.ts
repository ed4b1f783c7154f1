/**
 * Finds out whether a very large object is safe to make if it is never used. It is safe on a CPU driver that only
 * reserves addresses, which shows in how quickly it makes one. A GPU may set real memory aside at once.
 */
import type { Call, OpenclDevice } from 'infocheck';
import { mayCreate } from '../../support/full-size.ts';
import { tryOut } from './large-objects.ts';

export const TRIAL_BYTES = 64 * 1024 * 1024;
/** No processor fills `TRIAL_BYTES` in this many seconds. A driver that only reserves them needs under half of it. */
const TOO_SHORT_TO_FILL = 0.001;
/** A busy machine only adds time, so one quick trial is proof. */
const TRIALS = 3;

/** `make` gives a timed call that makes an object of `TRIAL_BYTES`, of the kind that is wanted at `size`. */
export async function mayCreateUnused(
  device: OpenclDevice,
  size: number | bigint,
  make: (name: string) => Call,
): Promise<boolean> {
  if (mayCreate(size)) return true;
  if (!device.has('cpu') || device.abi.pointerBytes < 8) return false;
  for (let trial = 1; trial <= TRIALS; trial++) {
    const { succeeded, seconds = Infinity } = await tryOut(device, make(`trial-${trial}`));
    if (!succeeded) return false;
    if (seconds < TOO_SHORT_TO_FILL) return true;
  }
  return false;
}

export const mayCreateUnusedBuffer = (device: OpenclDevice, size: number | bigint): Promise<boolean> =>
  mayCreateUnused(device, size, (name) =>
    device.call('clCreateBuffer', [device.context, 'CL_MEM_READ_WRITE', TRIAL_BYTES, null], {
      name,
      timed: true,
    }),
  );
