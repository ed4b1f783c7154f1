/** How much of a change in an answer the two hosts can explain. */
import type { Abi, DeviceRecord, Host, Value } from '../model.ts';
import type { DeviceResults } from '../results.ts';
import type { QueryTraits } from '../traits.ts';

/** A driver keeps some memory back, so its limits move a little more than the host's. */
const SLACK = { factor: 1.5, added: 0.02 };
/** From this change in the host on, a limit that is rounded to a power of two may take its next step. */
const LEAST_FOR_A_STEP = 0.1;
/** What a 32-bit process can count on, whatever its host has. */
const MEMORY_OF_32_BITS = 2 ** 30;

export function hostOf({ record, platform }: DeviceResults): Host | undefined {
  return record.host ?? platform?.host;
}

function abiOf({ record, platform }: DeviceResults): Abi | undefined {
  return record.abi ?? platform?.abi;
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
  const [oldArch, newArch] = [old, next].map((side) => abiOf(side)?.arch);
  if (before.arch === after.arch && oldArch && newArch && oldArch !== newArch)
    differences.unshift(`arch ${oldArch} → ${newArch}`);
  return differences.length > 0 ? `The hosts differ: ${differences.join(', ')}.` : undefined;
}

/** A discrete GPU's limits are its own on any host. Both backends have a query of this name. */
function hasOwnMemory({ type, values }: DeviceRecord): boolean {
  return (
    type !== 'cpu' &&
    Object.entries(values).some(([query, value]) => value === false && /host_unified_memory$/i.test(query))
  );
}

/** Whether a number moved the same way as the host's resource, and about as far or less. */
function isInProportion([was, is]: number[], [had, has]: number[]): boolean {
  const [moved, allowed] = [Math.log2(is! / was!), Math.log2(has! / had!)];
  const isRounded = [was!, is!].every((value) => Number.isInteger(Math.log2(value)));
  const reach = Math.abs(allowed) * SLACK.factor + SLACK.added;
  const isNextStep =
    isRounded && Math.abs(allowed) >= LEAST_FOR_A_STEP && Math.abs(moved) <= Math.ceil(Math.abs(allowed));
  return moved * allowed > 0 && (Math.abs(moved) <= Math.min(reach, Math.abs(allowed) + 0.5) || isNextStep);
}

/** For two sides that have a `hostDifference`. */
export function followsFromHost(
  { hostDependent, better }: QueryTraits,
  values: [Value, Value],
  sides: [DeviceResults, DeviceResults],
): boolean {
  const [before, after] = sides.map(hostOf);
  if (!hostDependent || !before || !after) return Boolean(hostDependent);
  const [oldAbi, newAbi] = sides.map(abiOf);
  const isOtherModel =
    before.cpu !== after.cpu || before.arch !== after.arch || oldAbi?.arch !== newAbi?.arch;
  if (hostDependent === true && (isOtherModel || better === undefined)) return true;
  const numbers = values.map((value) => (typeof value === 'object' ? NaN : Number(value)));
  const cores = [before.cores, after.cores];
  // A list, or a limit that falls to nothing, has no size to compare: one core cannot be partitioned.
  if (numbers.some((number) => !number)) return hostDependent !== 'memory' && before.cores !== after.cores;
  const isOtherWidth = oldAbi?.pointerBytes !== newAbi?.pointerBytes;
  const memory = [before, after].map(({ memoryBytes }, index) =>
    isOtherWidth && abiOf(sides[index]!)?.pointerBytes === 4
      ? Math.min(memoryBytes, MEMORY_OF_32_BITS)
      : memoryBytes,
  );
  return (
    (hostDependent !== 'cores' && isInProportion(numbers, memory)) ||
    (hostDependent !== 'memory' && isInProportion(numbers, cores)) ||
    // A driver may share a fixed amount out among the cores.
    (hostDependent === true && isInProportion(numbers, cores.toReversed()))
  );
}

/** Whether two answers only say how wide a pointer is: its bits, or the largest size that it can hold. */
export function isPointerWidth(
  query: string,
  values: [Value, Value],
  sides: [DeviceResults, DeviceResults],
): boolean {
  return sides.every((side, index) => {
    const bits = 8 * (abiOf(side)?.pointerBytes ?? 0);
    const width = /address_bits$/i.test(query) ? bits : 2n ** BigInt(bits) - 1n;
    return bits > 0 && [values[index]].flat().every((value) => String(value) === String(width));
  });
}
