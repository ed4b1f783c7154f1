import type { Failure } from './failure.ts';

/** A result's failures as one short word that is the same on every host, such as `accepted@one-short`. */
export function markOf(failures: Failure[]): string {
  const words = failures.map(({ fault, shape }) => (shape ? `${fault}@${shape}` : fault));
  return [...new Set(words)].sort().join('+');
}
