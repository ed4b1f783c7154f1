import type { DeviceRecord, Host } from '../model.ts';
import type { DeviceResults } from '../results.ts';

export function hostOf({ record, platform }: DeviceResults): Host | undefined {
  return record.host ?? platform?.host;
}

/** Why the two sides' limits may differ through no fault of the driver, if they may. */
export function hostDifference(old: DeviceResults, next: DeviceResults): string | undefined {
  if (hasOwnMemory(old.record) && hasOwnMemory(next.record)) return undefined;
  const [before, after] = [old, next].map(hostOf);
  if (!before || !after) return 'A report does not describe its host, so the hosts may differ.';
  const facts: (keyof Host)[] = ['arch', 'cpu', 'cores', 'memoryBytes'];
  const differences = facts
    .filter((fact) => before[fact] !== after[fact])
    .map((fact) => `${fact} ${before[fact]} → ${after[fact]}`);
  return differences.length > 0 ? `The hosts differ: ${differences.join(', ')}.` : undefined;
}

/** A discrete GPU's limits are its own on any host. Both backends have a query of this name. */
function hasOwnMemory({ type, values }: DeviceRecord): boolean {
  return (
    type !== 'cpu' &&
    Object.entries(values).some(([query, value]) => value === false && /host_unified_memory$/i.test(query))
  );
}
