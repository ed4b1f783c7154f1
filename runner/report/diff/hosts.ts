/** Which changes in an answer the two hosts can explain. */
import { withUnit } from '../../lit/needs/units.ts';
import type { DeviceRecord, Host } from '../model.ts';
import type { DeviceResults } from '../results.ts';
import type { QueryTraits } from '../traits.ts';

/** Workers of one model differ by a few pages of memory. */
const LEAST_CHANGE_IN_MEMORY = 0.02;

export function hostOf({ record, platform }: DeviceResults): Host | undefined {
  const host = record.host ?? platform?.host;
  return host && { ...host, arch: (record.abi ?? platform?.abi)?.arch ?? host.arch };
}

/** A discrete GPU's limits are its own on any host. Both backends have a query of this name. */
function hasOwnMemory({ type, values }: DeviceRecord): boolean {
  return (
    type !== 'cpu' &&
    Object.entries(values).some(([query, value]) => value === false && /host_unified_memory$/i.test(query))
  );
}

/** How the hosts differ in what an answer depends on, if they do. */
export function hostDifference(
  old: DeviceResults,
  next: DeviceResults,
  { hostDependent }: QueryTraits,
): string | undefined {
  if (!hostDependent || (hasOwnMemory(old.record) && hasOwnMemory(next.record))) return undefined;
  const [before, after] = [old, next].map(hostOf);
  if (!before || !after) return 'A report does not describe its host, so the hosts may differ.';
  const sizes = [before, after].map(({ memoryBytes }) => withUnit(String(memoryBytes), 'bytes'));
  const hasOtherMemory = Math.abs(after.memoryBytes / before.memoryBytes - 1) > LEAST_CHANGE_IN_MEMORY;
  const differences = [
    before.arch !== after.arch && `architecture: ${before.arch} → ${after.arch}`,
    hostDependent === true && before.cpu !== after.cpu && `CPU: ${before.cpu} → ${after.cpu}`,
    hostDependent !== 'memory' && before.cores !== after.cores && `cores: ${before.cores} → ${after.cores}`,
    hostDependent !== 'cores' && hasOtherMemory && `memory: ${sizes.join(' → ')}`,
  ];
  const difference = differences.find(Boolean);
  return difference ? `The hosts differ in ${difference}.` : undefined;
}
