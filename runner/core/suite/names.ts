/** Refuses the names that a suite file misspells. Unnoticed, each would skip a check or change its verdict. */
import { suggestion } from '../../suggest.ts';

const MOST_LISTED = 16;

/** `what` is such as `field of a rule`. */
export function refuseUnknownName(what: string, name: unknown, known: readonly string[]): void {
  if (known.includes(name as string)) return;
  // One of the two may lack its qualifier, as `device` does for `queue::device`.
  const unqualified = (text: unknown): string => String(text).replace(/.*::/, '');
  const meant = known.find((one) => unqualified(one) === unqualified(name)) ?? String(name);
  const listed = known.length > MOST_LISTED ? '' : `; there are: ${known.join(', ')}`;
  throw new TypeError(`${String(name)} is no ${what}${suggestion(meant, known) || listed}`);
}

export function refuseUnknownFields(what: string, written: object, known: readonly string[]): void {
  for (const field in written) refuseUnknownName(what, field, known);
}

/** Lists the fields of a type, so that the compiler notices when one is left out. */
export function fieldsOf<T>(fields: Record<keyof T, 0>): string[] {
  return Object.keys(fields);
}
