/** Sizes, frequencies and times, as people write and read them. */

type Unit = [measure: string, scale: bigint];

const BINARY_SIZES = ['KiB', 'MiB', 'GiB', 'TiB'];

const UNITS = new Map<string, Unit>([
  ...['B', 'bytes'].map((name): [string, Unit] => [name, ['size', 8n]]),
  ...BINARY_SIZES.map((name, at): [string, Unit] => [name, ['size', 8n * 1024n ** BigInt(at + 1)]]),
  ...['kB', 'MB', 'GB', 'TB'].map((name, at): [string, Unit] => [
    name,
    ['size', 8n * 1000n ** BigInt(at + 1)],
  ]),
  ['bits', ['size', 1n]],
  ['MHz', ['frequency', 1n]],
  ['GHz', ['frequency', 1000n]],
  ['ns', ['time', 1n]],
  ['us', ['time', 1000n]],
  ['ms', ['time', 1000_000n]],
  ['pixels', ['length', 1n]],
]);

export const UNIT_NAMES = [...UNITS.keys()];

function unitNamed(name: string): Unit | undefined {
  return UNITS.get(UNIT_NAMES.find((known) => known.toLowerCase() === name.toLowerCase()) ?? '');
}

/** An exact number of a query's own units. */
export interface Fraction {
  numerator: bigint;
  denominator: bigint;
}

/** Reads `64`, `0x40` or `1.5 GiB`. Undefined if it is no number, or its unit measures something else. */
export function quantityIn(text: string, ownUnit = 'bytes'): Fraction | undefined {
  if (/^0x[\da-f]+$/i.test(text)) return { numerator: BigInt(text), denominator: 1n };
  const [, whole, decimals = '', unitName] = /^(-?\d+)(?:\.(\d+))?\s*([a-z]*)$/i.exec(text) ?? [];
  const own = unitNamed(ownUnit);
  const given = unitName ? unitNamed(unitName) : own;
  if (!whole || !own || given?.[0] !== own[0]) return undefined;
  return {
    numerator: BigInt(whole + decimals) * given[1],
    denominator: 10n ** BigInt(decimals.length) * own[1],
  };
}

/** The exact number with its unit, or for a large size with a rounded one: `65536 (64 KiB)`. */
export function withUnit(number: number | string, unit: string): string {
  const bytes = Number(number) * ({ bytes: 1, KiB: 1024 }[unit] ?? 0);
  const power = BINARY_SIZES.findLastIndex((_, at) => bytes >= 1024 ** (at + 1));
  if (power < 0) return `${number} ${unit}`;
  // Rounded down, so that a size just short of 2 GiB does not read as 2 GiB.
  const rounded = Math.floor((100 * bytes) / 1024 ** (power + 1)) / 100;
  return `${number}${unit === 'bytes' ? '' : ` ${unit}`} (${rounded} ${BINARY_SIZES[power]})`;
}
