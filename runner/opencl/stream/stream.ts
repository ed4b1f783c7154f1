/** The STREAM benchmark on one device. */
import type { Measurement } from '../../report/model.ts';
import type { OpenclDevice } from '../suite/roots.ts';
import { Arrays } from './arrays.ts';
import { fittingLength } from './fit.ts';
import { OPERATIONS, PLAIN, type Operation, type Precision, type Shape } from './kernels.ts';
import { fastestShape, TRIALS } from './tuning.ts';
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
  shape: Shape;
  /** Of each repeat but the first, in seconds. */
  times: number[];
}

export interface StreamOutcome {
  arrayBytes: number;
  length: number;
  timings: Timing[];
  wrongResult?: string;
}

export async function runStream(
  device: OpenclDevice,
  { precision, arraySize, repeats, plain }: StreamOptions,
  onProgress: (finished: number, total: number) => void,
): Promise<StreamOutcome> {
  const arrays = new Arrays(device, precision, fittingLength(device, precision, arraySize));
  const total = repeats + (plain ? 0 : 2 * TRIALS);
  let finished = 0;
  const advance = (): void => onProgress(++finished, total);
  await arrays.prepare();

  // Operations that read as many arrays move memory alike, and a driver may compile anew for every shape.
  const shapes = new Map<number, Shape>();
  for (const operation of plain ? [] : OPERATIONS) {
    if (!shapes.has(operation.reads))
      shapes.set(operation.reads, await fastestShape(arrays, operation, advance));
  }
  const timings = OPERATIONS.map((operation): Timing => ({
    operation,
    shape: shapes.get(operation.reads) ?? PLAIN,
    times: [],
  }));

  await arrays.reset();
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const { operation, shape, times } of timings) {
      const seconds = await arrays.run(operation, shape);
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
