/** The STREAM benchmark on one device. */
import { UserError } from '../../errors.ts';
import type { Measurement } from '../../report/model.ts';
import type { OpenclDevice } from '../suite/roots.ts';
import { Arrays } from './arrays.ts';
import { OPERATIONS, PLAIN, PRECISIONS, type Operation, type Precision, type Variant } from './kernels.ts';
import { fastestVariant, TRIALS } from './tuning.ts';
import { firstWrongResult } from './verify.ts';

export interface StreamOptions {
  precision: Precision;
  arraySize?: number;
  repeats: number;
  /** Use the one-element kernels, untuned. */
  plain?: boolean;
}

export interface Timing {
  operation: Operation;
  variant: Variant;
  /** Of each repeat but the first, in seconds. */
  times: number[];
}

export interface StreamRun {
  arrayBytes: number;
  length: number;
  timings: Timing[];
  wrongResult?: string;
}

const DEFAULT_ARRAY_BYTES = 256 * 2 ** 20;

/** The number of elements to use. What the device cannot hold is refused before anything is allocated. */
function fittingLength(device: OpenclDevice, precision: Precision, wanted: number | undefined): number {
  if (precision === 'double' && !device.has('doubles')) {
    throw new UserError('the device has no double precision; use --precision float');
  }
  if (!device.has('compiler')) throw new UserError('the device has no compiler');
  const largestBuffer = device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number;
  const memory = device.reported('CL_DEVICE_GLOBAL_MEM_SIZE').number;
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

export async function runStream(
  device: OpenclDevice,
  { precision, arraySize, repeats, plain }: StreamOptions,
  onProgress?: (finished: number, total: number) => void,
): Promise<StreamRun> {
  const arrays = new Arrays(device, precision, fittingLength(device, precision, arraySize));
  const total = repeats + (plain ? 0 : 2 * TRIALS);
  let finished = 0;
  const advance = (): void => onProgress?.(++finished, total);
  await arrays.prepare();

  // Operations that read as many arrays move memory alike, and a driver may compile anew for every variant.
  const variants = new Map<number, Variant>();
  for (const operation of plain ? [] : OPERATIONS) {
    if (!variants.has(operation.reads))
      variants.set(operation.reads, await fastestVariant(arrays, operation, advance));
  }
  const timings = OPERATIONS.map((operation): Timing => ({
    operation,
    variant: variants.get(operation.reads) ?? PLAIN,
    times: [],
  }));

  await arrays.reset();
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const { operation, variant, times } of timings) {
      const seconds = await arrays.run(operation, variant);
      if (repeat > 0) times.push(seconds);
    }
    advance();
  }
  return {
    arrayBytes: arrays.bytes,
    length: arrays.length,
    timings,
    wrongResult: await firstWrongResult(arrays, repeats),
  };
}

export function statisticsOf(times: number[]): { min: number; max: number; mean: number } {
  return {
    min: Math.min(...times),
    max: Math.max(...times),
    mean: times.reduce((sum, time) => sum + time) / times.length,
  };
}

/** The rate of the fastest repeat, as STREAM reports it, with the spread of all. */
export function measurementOf(
  { operation, times }: Timing,
  arrayBytes: number,
  precision: Precision,
): Measurement {
  const rate = (seconds: number): number =>
    Math.round(((operation.reads + 1) * arrayBytes) / seconds / 1e5) / 10;
  const { min, max, mean } = statisticsOf(times);
  const name = `stream/${precision}/${operation.name}`;
  return {
    name,
    unit: 'MB/s',
    better: 'higher',
    value: rate(min),
    min: rate(max),
    max: rate(min),
    mean: rate(mean),
  };
}
