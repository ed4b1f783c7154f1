import type { QueryTraits } from './traits.ts';
import { withUnit } from '../lit/needs/units.ts';
import { printable } from '../terminal.ts';
import type { DeviceRecord, Value } from './model.ts';

/** A decoded answer as one line for a person. */
export function valueText(value: Value): string {
  if (Array.isArray(value)) return value.length === 0 ? '(none)' : value.map(valueText).join(', ');
  if (value === null || typeof value !== 'object') return value === '' ? '""' : printable(String(value));
  if (isNameVersion(value)) return printable(`${value.name} ${value.version}`);
  const fields = Object.entries(value).map(([name, field]) => `${printable(name)}: ${valueText(field)}`);
  return `{${fields.join(', ')}}`;
}

/** Like `valueText`, with the unit after each number. */
export function measuredText(value: Value, unit: string | undefined): string {
  const entries = [value].flat();
  const areNumbers = entries.length > 0 && entries.every((entry) => /^\d+$/.test(String(entry)));
  return unit && areNumbers
    ? entries.map((entry) => withUnit(String(entry), unit)).join(', ')
    : valueText(value);
}

export function isNameVersion(value: Value): value is { name: string; version: string } {
  return (
    typeof value === 'object' &&
    value !== null &&
    'name' in value &&
    typeof value.name === 'string' &&
    typeof value.version === 'string'
  );
}

/** A query's name comes from a file, and may be `constructor`. */
export function ownField<Field>(fields: Record<string, Field>, name: string): Field | undefined {
  return Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/** The members of a value that is a set. A list of limits, such as one for each dimension, is not a set. */
export function membersOf(value: Value, { separator, ordered, better }: QueryTraits): Value[] | undefined {
  if (typeof value === 'string' && separator) return value.split(separator).map((member) => member.trim());
  if (!Array.isArray(value) || ordered) return undefined;
  const areLimits =
    (better === 'higher' || better === 'lower') && value.some((entry) => typeof entry === 'number');
  return areLimits ? undefined : value;
}

export function queriesOf({ values, errors }: DeviceRecord): string[] {
  return [...Object.keys(values), ...Object.keys(errors)];
}
