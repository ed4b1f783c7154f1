import { withoutHash } from '../evidence.ts';

const LONGEST_SHOWN = 200;

/** A value as a message shows it. */
export function show(value: unknown): string {
  const isName = typeof value === 'string' && /^[\w.+[\]:-]+$/.test(value);
  if (isName || value === null) return withoutHash(String(value ?? 'NULL'));
  if (value instanceof RegExp || typeof value === 'bigint') return String(value);
  const text = Array.isArray(value)
    ? `[${value.map(show).join(', ')}]`
    : (JSON.stringify(value) ?? String(value));
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}
