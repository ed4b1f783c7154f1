import { printable } from '../terminal.ts';
import type { Value } from './model.ts';

/** A decoded answer as one line for a person. */
export function valueText(value: Value): string {
  if (Array.isArray(value)) return value.length === 0 ? '(none)' : value.map(valueText).join(', ');
  if (value === null || typeof value !== 'object') return value === '' ? '""' : printable(String(value));
  if (isNameVersion(value)) return printable(`${value.name} ${value.version}`);
  const fields = Object.entries(value).map(([name, field]) => `${printable(name)}: ${valueText(field)}`);
  return `{${fields.join(', ')}}`;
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
