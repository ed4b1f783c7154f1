/** Finds by measurement the shape of kernel with which a device moves memory fastest. */
import type { Arrays } from './arrays.ts';
import { KERNEL_SHAPES, PLAIN, type Operation, type Shape } from './kernels.ts';

const GROUP_SIZES = [64, 128, 256, 512, 1024];
const TIMED_RUNS = 4;
/** How many of the best shapes go on to the next round. */
const FINALISTS = 2;

/** At most this many shapes are timed for one operation. */
export const TRIALS = KERNEL_SHAPES.length + FINALISTS * GROUP_SIZES.length + FINALISTS + 2;

export async function fastestShape(
  arrays: Arrays,
  operation: Operation,
  onTrial: () => void,
): Promise<Shape> {
  const fastestOf = async (shapes: Shape[], runs = TIMED_RUNS): Promise<Shape[]> => {
    const times = new Map(shapes.map((shape) => [shape, Infinity]));
    // In turns, so that a busy spell of the machine slows all alike.
    for (let run = 0; run < runs; run++) {
      for (const [shape, best] of times) {
        times.set(shape, Math.min(best, await arrays.run(operation, shape)));
        if (run === 0) onTrial();
      }
    }
    return [...times]
      .sort(([, a], [, b]) => a - b)
      .slice(0, FINALISTS)
      .map(([shape]) => shape);
  };
  const vectors = await fastestOf(KERNEL_SHAPES);
  const grouped: Shape[] = [];
  for (const shape of vectors) {
    const largest = await arrays.largestGroup(operation, shape);
    grouped.push(
      ...GROUP_SIZES.filter((size) => size <= largest).map((groupSize) => ({ ...shape, groupSize })),
    );
  }
  const finalists = [PLAIN, ...vectors.slice(0, 1), ...(await fastestOf(grouped))];
  return (await fastestOf(finalists, 2 * TIMED_RUNS))[0] ?? PLAIN;
}
