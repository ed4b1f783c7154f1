/** A saved report states once how each query is asked. In memory, each entry of evidence is whole. */
import type { DeviceRecord, Report } from './model.ts';
import { ASKING_FIELDS, type QueryFacts } from './traits.ts';
import { ownField } from './values.ts';

type Entry = Record<string, unknown> | null | undefined;

export function withoutQueryFacts(entry: unknown, queries: Report['queries']): unknown {
  const facts = ownField(queries, String((entry as Entry)?.query));
  if (!facts) return entry;
  const short = { ...(entry as Entry) };
  for (const field of ASKING_FIELDS) if (short[field] === facts[field]) short[field] = undefined;
  return short;
}

export function restoreQueryFacts(devices: DeviceRecord[], queries: Report['queries']): void {
  const factsByName = new Map<unknown, QueryFacts>(Object.entries(queries));
  for (const { evidence } of devices) {
    for (const entry of Object.values(evidence) as Entry[]) {
      const facts = factsByName.get(entry?.query);
      if (entry && facts) for (const field of ASKING_FIELDS) entry[field] ??= facts[field];
    }
  }
}
