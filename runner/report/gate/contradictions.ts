/** Shards of one run ask one driver, so their answers agree. Where they do not, one is of another build. */
import { isDeepStrictEqual } from 'node:util';
import { answerOf } from '../diff/values.ts';
import type { DeviceRecord, Report } from '../model.ts';
import { counted, type NamedReport } from '../results.ts';
import { ownField, queriesOf } from '../values.ts';

function contradictedQueries(a: DeviceRecord, b: DeviceRecord, queries: Report['queries']): string[] {
  const isOneHost = isDeepStrictEqual(a.host, b.host);
  const shared = new Set(
    queriesOf(a).filter((query) => {
      const { volatile, identifier, hostDependent } = ownField(queries, query) ?? {};
      // Like workers differ in their identifiers, and by a few pages of memory.
      const mayDiffer = volatile || identifier || (hostDependent && hostDependent !== 'cores' && !isOneHost);
      return !mayDiffer && answerOf(b, query);
    }),
  );
  const inValues = [...shared].filter((query) => !isDeepStrictEqual(answerOf(a, query), answerOf(b, query)));
  // Two builds may give one value in two sizes.
  const inCalls = Object.entries(a.evidence).flatMap(([key, entry]) => {
    const [own, other] = [entry, ownField(b.evidence, key)] as (
      { query?: string; calls?: unknown; death?: unknown } | undefined
    )[];
    const isComparable = own?.query && shared.has(own.query) && other && !own.death && !other.death;
    return isComparable && !isDeepStrictEqual(own.calls, other.calls) ? [own.query!] : [];
  });
  return [...new Set([...inValues, ...inCalls])];
}

/** One message for each shard and device that contradicts the run's first shard. */
export function contradictions([first, ...others]: NamedReport[]): string[] {
  const records = new Map(first?.report.devices.map((record) => [record.id, record]));
  return others.flatMap(({ name, report }) =>
    report.devices.flatMap((record) => {
      const counterpart = records.get(record.id);
      const [query, ...more] = counterpart ? contradictedQueries(counterpart, record, report.queries) : [];
      const rest = more.length > 0 ? ` and ${counted(more.length, 'other query', 'other queries')}` : '';
      return query
        ? `${first!.name} and ${name} are not shards of one run: on ${record.id} they have different answers to ${query}${rest}`
        : [];
    }),
  );
}
