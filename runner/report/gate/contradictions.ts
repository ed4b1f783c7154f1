/** Shards of one run ask one driver, so their answers agree. Where they do not, one is of another build. */
import { isDeepStrictEqual } from 'node:util';
import { answerOf } from '../diff/values.ts';
import type { DeviceRecord, Report } from '../model.ts';
import type { NamedReport } from '../results.ts';
import { ownField, queriesOf } from '../values.ts';

type Asked = { query?: string; calls?: unknown; death?: unknown };

function contradictedQuery(a: DeviceRecord, b: DeviceRecord, queries: Report['queries']): string | undefined {
  // Two builds may give one value in two sizes.
  const inCalls = (Object.entries(a.evidence) as [string, Asked | undefined][]).flatMap(([key, own]) => {
    const other = ownField(b.evidence, key) as Asked | undefined;
    return own && other && !own.death && !other.death && !isDeepStrictEqual(own.calls, other.calls)
      ? own.query
      : [];
  });
  return queriesOf(a).find((query) => {
    const { volatile, identifier, hostDependent } = ownField(queries, query) ?? {};
    // Like workers differ in their identifiers, and by a few pages of memory.
    const followsHost = hostDependent && hostDependent !== 'cores' && !isDeepStrictEqual(a.host, b.host);
    if (volatile || identifier || followsHost || !answerOf(b, query)) return false;
    return inCalls.includes(query) || !isDeepStrictEqual(answerOf(a, query), answerOf(b, query));
  });
}

/** One message for each shard and device that contradicts the run's first shard. */
export function contradictions([first, ...others]: NamedReport[]): string[] {
  return others.flatMap(({ name, report }) =>
    report.devices.flatMap((record) => {
      const counterpart = first!.report.devices.find(({ id }) => id === record.id);
      const query = counterpart && contradictedQuery(counterpart, record, report.queries);
      const difference = `on ${record.id} they have different answers to ${query}`;
      return query ? `${first!.name} and ${name} are not shards of one run: ${difference}` : [];
    }),
  );
}
