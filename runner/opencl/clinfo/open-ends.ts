/** A terminal cuts a long line without leaving a mark, so a pasted list may go on past its last name. */
import type { DeviceRecord } from '../../report/model.ts';
import { isNameVersion } from '../../report/values.ts';
import { queryNamed } from '../catalogue/queries.ts';

/** The query that gives the same list with versions. */
function versionedTwinOf(query: string): string {
  return `${query.replace('IL_VERSION', 'ILS')}_WITH_VERSION`;
}

/** Two printings of a list would hardly be cut at one name. */
function endAlike(query: string, { values }: DeviceRecord): boolean {
  const [text, entries] = [values[query], values[versionedTwinOf(query)]];
  if (typeof text !== 'string' || !Array.isArray(entries)) return false;
  const written = text
    .split(queryNamed(query).separator ?? ' ')
    .map((name) => name.trim())
    .filter(Boolean);
  // An intermediate language is written with its version, as in SPIR-V_1.2.
  const versioned = entries
    .filter(isNameVersion)
    .map(({ name, version }) =>
      query.includes('IL_VERSION') ? `${name}_${version.replace(/\.\d+$/, '')}` : name,
    );
  return written.at(-1) === versioned.at(-1) || String(written.toSorted()) === String(versioned.toSorted());
}

/** Of the lists that a paste has given as text, those that nothing shows to be whole. */
export function openEndedIn(record: DeviceRecord, lists: string[]): string[] {
  const whole = lists
    .filter((query) => endAlike(query, record))
    .flatMap((one) => [one, versionedTwinOf(one)]);
  return lists.filter((query) => !whole.includes(query)).sort();
}
