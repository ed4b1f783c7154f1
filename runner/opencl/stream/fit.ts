/** Fits the arrays to what a device has. */
import { UserError } from '../../errors.ts';
import type { OpenclDevice } from '../suite/roots.ts';
import { PRECISIONS, type Precision } from './kernels.ts';

const DEFAULT_ARRAY_BYTES = 256 * 2 ** 20;

/** The number of elements to use. What the device cannot hold is refused before anything is allocated. */
export function fittingLength(
  device: OpenclDevice,
  precision: Precision,
  wanted: number | undefined,
): number {
  if (precision === 'double' && !device.has('doubles')) {
    throw new UserError('the device has no double precision; use --precision float');
  }
  if (!device.has('compiler')) throw new UserError('the device has no compiler');
  const largestBuffer = device.number('CL_DEVICE_MAX_MEM_ALLOC_SIZE');
  const memory = device.number('CL_DEVICE_GLOBAL_MEM_SIZE');
  const lengthOf = (bytes: number): number => Math.floor(bytes / PRECISIONS[precision]);
  // The default leaves room for the driver's own needs.
  if (wanted === undefined)
    return Math.max(1, lengthOf(Math.min(DEFAULT_ARRAY_BYTES, largestBuffer, memory / 4)));
  const most = lengthOf(Math.min(largestBuffer, memory / 3));
  if (wanted <= most) return wanted;
  throw new UserError(
    `three arrays of ${wanted} ${precision}s do not fit: the device has ${memory} bytes, and a buffer may have ` +
      `${largestBuffer}. The largest --array-size is ${most}`,
  );
}
