/** The part of a feature expression that compares a query's value: `CL_DEVICE_LOCAL_MEM_SIZE >= 64KiB`. */
import { suggestion } from '../../suggest.ts';
import { MalformedTest } from '../../errors.ts';
import { quantityIn, UNIT_NAMES, type Fraction } from './units.ts';

export interface Comparison {
  text: string;
  query: string;
  /** Picks one entry of a list. */
  index?: number;
  operator: string;
  operand: string;
  isQuoted: boolean;
}

type Test<T = unknown> = (value: T) => boolean | undefined;

const QUERY = String.raw`(?:(?:sycl::)?(?:info::)?(?:device|platform)::)?([A-Za-z_]\w*(?:<\w+>)?)(?:\[(\d{1,3})\])?`;
const OPERAND = String.raw`"([^"]*)"|'([^']*)'|([-+.:\w]+(?:\s+(?:${UNIT_NAMES.join('|')})\b)?)`;

export const COMPARISON = String.raw`${QUERY}(?:\s*([<>]=?|[=!]=)\s*|\s+(has)\b\s*)(?:${OPERAND})?`;

const ORDERS: Record<string, (order: number) => boolean> = {
  '>=': (order) => order >= 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '<': (order) => order < 0,
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
};
const VERSION = /^\d+(?:\.\d+)*$/;
const BOOLEANS = [/^(?:false|CL_FALSE|no|0)$/i, /^(?:true|CL_TRUE|yes|1)$/i];

/** Undefined if the token is no comparison. */
export function parseComparison(text: string): Comparison | undefined {
  const [, query, index, sign, word = '', double, single, bare] =
    new RegExp(`^${COMPARISON}$`, 'i').exec(text) ?? [];
  if (!query) return undefined;
  const operand = double ?? single ?? bare;
  if (operand === undefined) throw new MalformedTest(`expected a value after ${text.trim()}`);
  const operator = sign ?? word.toLowerCase();
  return { text, query, index: index ? Number(index) : undefined, operator, operand, isQuoted: !bare };
}

/** Compares as many parts as `wanted` has, so that 1.2.7 equals 1.2. */
function versionOrder(found: string, wanted: string): number {
  const parts = found.split('.');
  const differences = wanted.split('.').map((part, at) => Number(parts[at] ?? 0) - Number(part));
  return differences.find(Boolean) ?? 0;
}

/** Exact for an integer of any size. One above 2^53 - 1 is a string. */
function numberOrder(found: number | string, { numerator, denominator }: Fraction): number {
  return typeof found === 'string' || Number.isInteger(found)
    ? Number(BigInt(found) * denominator - numerator)
    : found - Number(numerator) / Number(denominator);
}

function kindOf(value: unknown): ValueType | undefined {
  if (typeof value === 'number' || /^\d{16,20}$/.test(String(value))) return 'number';
  if (typeof value === 'boolean') return 'boolean';
  return value === undefined ? undefined : typeof value === 'string' ? 'text' : 'struct';
}

function refuse({ text }: Comparison, cause: string): never {
  throw new MalformedTest(`${text}: ${cause}`);
}

/** An entry of a versioned list is given by its name, perhaps with a version after it. */
function isNameVersion(entry: unknown, operand: string): boolean {
  const { name, version } = entry as Record<string, unknown>;
  const wanted = operand.startsWith(`${name} `) ? operand.slice(`${name} `.length) : '';
  return name === operand || (VERSION.test(wanted) && versionOrder(String(version), wanted) === 0);
}

/** How one value, or one entry of a list, stands to the operand. */
function scalarTest(
  comparison: Comparison,
  kind: ValueType | undefined,
  { query, unit, members }: QueryValue,
): Test {
  const { operator, operand, isQuoted } = comparison;
  const holds = ORDERS[operator] ?? ORDERS['==']!;
  const isOrder = /[<>]/.test(operator);
  if (kind === undefined) return () => undefined;
  if (kind === 'number') {
    const wanted =
      quantityIn(operand, unit) ??
      refuse(comparison, `${query} is a number${unit ? ` of ${unit}` : ''}, and ${operand} is not`);
    return (value) => holds(numberOrder(value as number | string, wanted));
  }
  const isVersion = VERSION.test(operand);
  if (kind === 'version' || (kind === 'text' && !members && (isOrder || (isVersion && !isQuoted)))) {
    if (!isVersion) refuse(comparison, `${query} can be compared with a version such as 1.2`);
    return (value) => {
      const [found] = /\d+(?:\.\d+)+/.exec(String(value)) ?? /\d+/.exec(String(value)) ?? [];
      return found === undefined ? undefined : holds(versionOrder(found, operand));
    };
  }
  if (isOrder) refuse(comparison, `${query} has no order; use ==, != or has`);
  const wantsEqual = operator !== '!=';
  if (kind === 'struct') return (value) => isNameVersion(value, operand) === wantsEqual;
  if (kind === 'boolean') {
    const wanted = BOOLEANS.findIndex((words) => words.test(operand));
    if (wanted < 0) refuse(comparison, `${query} is true or false`);
    return (value) => (Number(value) === wanted) === wantsEqual;
  }
  const name = members ? operand.replace(/.*::/, '') : operand;
  if (members && !members.includes(name) && !/^0x[\dA-F]+$/.test(name))
    refuse(
      comparison,
      `${query} has no member ${name}${suggestion(name, members) || `; it has ${members.join(', ')}`}`,
    );
  return (value) => (String(value).trim() === name) === wantsEqual;
}

/** `test` is for one entry. An order, such as `>=`, must hold of every entry. */
function listTest(comparison: Comparison, test: Test, { query, hidden }: QueryValue): Test<unknown[]> {
  const { operator, operand, index } = comparison;
  if (index !== undefined) return (list) => index < list.length && test(list[index]);
  if (operator === 'has') return (list) => list.some(test) || (hidden?.includes(operand) ? undefined : false);
  if (!/[<>]/.test(operator)) refuse(comparison, `${query} is a list; use has, or pick an entry with [0]`);
  return (list) => list.length > 0 && list.every(test);
}

/** Throws if the comparison makes no sense for the query's type. */
function testOf(comparison: Comparison, reading: QueryValue): Test {
  const { query, value, separator, isList = Array.isArray(value) } = reading;
  const { operator, operand, index } = comparison;
  const kind = reading.kind ?? kindOf(Array.isArray(value) ? value[0] : value);
  if (isList) return listTest(comparison, scalarTest(comparison, kind, reading), reading) as Test;
  if (kind && index !== undefined) refuse(comparison, `${query} is not a list`);
  if (operator !== 'has' || !kind) return scalarTest(comparison, kind, reading);
  if (kind !== 'text') refuse(comparison, `${query} is not a list; use ==`);
  if (!separator) return (text) => String(text).includes(operand);
  return (text) =>
    String(text)
      .split(separator)
      .some((entry) => entry.trim() === operand);
}

/** Undefined where the value is not known. A device that has no such query does not meet a need for it. */
export function compare(comparison: Comparison, reading: QueryValue | undefined): boolean | undefined {
  if (!reading) return undefined;
  const test = testOf(comparison, reading);
  if (reading.isDigest) return undefined;
  if (reading.value !== undefined) return test(reading.value);
  return reading.needs ? false : undefined;
}

/** One query of one device, with what a comparison or a dump must know of it. */
export interface QueryValue {
  /** Its own name, where an alias was asked for. */
  query: string;
  /** It is the platform that answers it. */
  isOfPlatform?: boolean;
  /** Absent where it was not captured. */
  value?: unknown;
  /** The value is only a digest of the driver's. */
  isDigest?: boolean;
  /** What the driver gave in place of a value. */
  error?: string;
  /** The features that the device lacks, without which it has no such query. */
  needs?: string;
  /** Such as `bytes` or `MHz`. */
  unit?: string;
  /** Of the value, or of each entry of a list. Without it, the value shows its kind. */
  kind?: ValueType;
  isList?: boolean;
  /** The names that the value or an entry can be. */
  members?: string[];
  /** The value is a list written as text, with this between its entries. */
  separator?: string;
  /** The bits that the value may have, although a dump does not show them. */
  hidden?: string[];
}

export type ValueType = 'number' | 'boolean' | 'version' | 'text' | 'name' | 'struct';
