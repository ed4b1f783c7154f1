/** Finds by measurement the variant of kernel with which a device moves memory fastest. */
import type { Arrays } from './arrays.ts';
import { KERNEL_VARIANTS, PLAIN, type Operation, type Variant } from './kernels.ts';

const GROUP_SIZES = [64, 128, 256, 512, 1024];
const TIMED_RUNS = 4;
/** How many of the best variants go on to the next round. */
const FINALISTS = 2;

/** At most this many variants are timed for one operation. */
export const TRIALS = KERNEL_VARIANTS.length + FINALISTS * GROUP_SIZES.length + FINALISTS + 2;

export async function fastestVariant(
  arrays: Arrays,
  operation: Operation,
  onTrial: () => void,
): Promise<Variant> {
  const fastestOf = async (variants: Variant[], runs = TIMED_RUNS): Promise<Variant[]> => {
    const times = new Map(variants.map((variant) => [variant, Infinity]));
    // In turns, so that a busy spell of the machine slows all alike.
    for (let run = 0; run < runs; run++) {
      for (const [variant, best] of times) {
        times.set(variant, Math.min(best, await arrays.run(operation, variant)));
        if (run === 0) onTrial();
      }
    }
    return [...times]
      .sort(([, a], [, b]) => a - b)
      .slice(0, FINALISTS)
      .map(([variant]) => variant);
  };
  const vectors = await fastestOf(KERNEL_VARIANTS);
  const grouped: Variant[] = [];
  for (const variant of vectors) {
    const largest = await arrays.largestGroup(operation, variant);
    grouped.push(
      ...GROUP_SIZES.filter((size) => size <= largest).map((groupSize) => ({ ...variant, groupSize })),
    );
  }
  const finalists = [PLAIN, ...vectors.slice(0, 1), ...(await fastestOf(grouped))];
  return (await fastestOf(finalists, 2 * TIMED_RUNS))[0] ?? PLAIN;
}
