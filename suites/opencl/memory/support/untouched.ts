/**
 * Finds out whether a very large object is safe to make if it is never used. It is safe on a CPU driver that only
 * reserves addresses, so that its process does not grow. A GPU may set real memory aside at once.
 */
import { out, type Call, type Handle, type OpenclDevice } from 'infocheck';
import { succeeds } from '../../support/calls.ts';
import { mayCreate } from '../../support/full-size.ts';

export const TRIAL_BYTES = 64 * 1024 * 1024;

/** Asks how much memory the driver's process holds. The output is 0 where the system does not tell. */
const askResident = (device: OpenclDevice, name: string, earlier: Call): Call =>
  device.call('resident_bytes', [out('cl_ulong')], { name, after: [earlier], volatile: true });

/** `make` makes an object of `TRIAL_BYTES`, of the kind that is wanted at `size`. */
export async function mayCreateUnused(
  device: OpenclDevice,
  size: number | bigint,
  kind: string,
  make: (name: string, context: Handle) => Call,
): Promise<boolean> {
  if (mayCreate(size)) return true;
  if (!device.has('cpu') || device.abi.pointerBytes < 8) return false;
  const before = askResident(device, `before-${kind}`, device.context);
  const trial = make(`trial-${kind}`, device.context.after(before));
  const after = askResident(device, `after-${kind}`, trial);
  const release = device.call('clReleaseMemObject', [trial], { after: [after] });
  if (!(await succeeds(release))) return false;
  const held = (await before.read()).number;
  return held > 0 && (await after.read()).number - held < TRIAL_BYTES / 2;
}

export const mayCreateUnusedBuffer = (device: OpenclDevice, size: number | bigint): Promise<boolean> =>
  mayCreateUnused(device, size, 'buffer', (name, context) =>
    device.call('clCreateBuffer', [context, 'CL_MEM_READ_WRITE', TRIAL_BYTES, null], { name }),
  );
