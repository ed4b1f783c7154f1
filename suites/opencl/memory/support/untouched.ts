/**
 * Finds out whether a very large object is safe to make if it is never used. It is safe on a CPU driver that only
 * reserves addresses, so that its process does not grow. A GPU may set real memory aside at once.
 */
import { out, text, type Call, type Handle, type OpenclDevice } from 'infocheck';
import { succeeds } from '../../support/calls.ts';
import { mayCreate } from '../../support/full-size.ts';

export const TRIAL_BYTES = 64 * 1024 * 1024;

/** Reads what Linux says of the driver's process, as 32 pieces of text of 64 bytes. */
function readStatus(device: OpenclDevice, name: string, earlier: Call): Call {
  const file = device.call('fopen', [text('/proc/self/status'), text('r')], { name, after: [earlier] });
  return device.call('fread', [out('name[32]'), 64, 32, file], { volatile: true });
}

async function residentBytes(reading: Call): Promise<number> {
  const status = (await reading.read<string[]>()).value.join('');
  return 1024 * Number(/^VmRSS:\s*(\d+) kB/m.exec(status)?.[1]);
}

/** `make` makes an object of `TRIAL_BYTES`, of the kind that is wanted at `size`. */
export async function mayCreateUnused(
  device: OpenclDevice,
  size: number | bigint,
  kind: string,
  make: (name: string, context: Handle) => Call,
): Promise<boolean> {
  if (mayCreate(size)) return true;
  if (!device.has('cpu') || device.abi.pointerBytes < 8) return false;
  const before = readStatus(device, `before-${kind}`, device.context);
  const trial = make(`trial-${kind}`, device.context.after(before));
  const after = readStatus(device, `after-${kind}`, trial);
  const release = device.call('clReleaseMemObject', [trial], { after: [after] });
  if (!(await succeeds(release))) return false;
  return (await residentBytes(after)) - (await residentBytes(before)) < TRIAL_BYTES / 2;
}

export const mayCreateUnusedBuffer = (device: OpenclDevice, size: number | bigint): Promise<boolean> =>
  mayCreateUnused(device, size, 'buffer', (name, context) =>
    device.call('clCreateBuffer', [context, 'CL_MEM_READ_WRITE', TRIAL_BYTES, null], { name }),
  );
