/** The short form in which a saved report holds evidence. In memory, each entry of evidence is whole. */
import { isDeepStrictEqual } from 'node:util';
import type { DeviceRecord, Report } from './model.ts';
import { groupBy } from './results.ts';
import { ASKING_FIELDS } from './traits.ts';
import { ownField } from './values.ts';

type Evidence = DeviceRecord['evidence'];
type Entry = Record<string, unknown>;
type Calls = { exact?: { bytes?: unknown; symbols?: unknown } };

/** Of a query that is asked of an object in some state: the object, and the query with a hash. */
const KEY_IN_A_STATE = /^(.+)\/((CL_\w+)-[\da-f]+)$/;

/** The two calls that give these bytes, where nothing else is to be told of them. */
function plainCalls(bytes: string, symbols?: unknown): object {
  const size = bytes.length / 2;
  return {
    'size-only': { status: 0, size },
    exact: { status: 0, size, bytes, ...(symbols ? { symbols } : {}) },
  };
}

function shortCalls(calls: Calls): unknown {
  const { bytes, symbols } = calls.exact ?? {};
  if (typeof bytes !== 'string' || !isDeepStrictEqual(calls, plainCalls(bytes, symbols))) return calls;
  return symbols ? [bytes, symbols] : bytes;
}

function wholeCalls(short: unknown): unknown {
  const [bytes, symbols] = [short].flat();
  return typeof bytes === 'string' ? plainCalls(bytes, symbols) : short;
}

/** `queries` states once how each query is asked, and the answers of an object in one state share an entry. */
export function shortEvidence(evidence: Evidence, queries: Report['queries']): Evidence {
  const short: Evidence = Object.create(null);
  const answers = [];
  for (const key of Object.keys(evidence).sort()) {
    const whole = evidence[key] as Entry | null;
    const facts = ownField(queries, String(whole?.query));
    const entry = facts ? { ...whole } : whole;
    if (entry && facts)
      for (const field of ASKING_FIELDS) if (entry[field] === facts[field]) entry[field] = undefined;
    const [, object, name = '', named] = KEY_IN_A_STATE.exec(key) ?? [];
    const { query, calls, volatile, ...shared } = entry ?? {};
    if (facts && calls && query === named && volatile === facts.volatile)
      answers.push({ object, name, shared, calls: calls as Calls });
    else short[key] = entry;
  }
  for (const alike of groupBy(answers, ({ object, shared }) => object + JSON.stringify(shared)).values()) {
    const { object, name, shared } = alike[0]!;
    const byName = Object.fromEntries(alike.map((one) => [one.name, shortCalls(one.calls)]));
    short[`${object}/${name}`] = { ...shared, answers: byName };
  }
  return short;
}

export function restoreEvidence(evidence: Evidence, queries: Report['queries'] = {}): void {
  for (const [key, entry] of Object.entries(evidence) as [string, Entry | null][]) {
    const object = entry?.answers ? KEY_IN_A_STATE.exec(key)?.[1] : undefined;
    if (!object) continue;
    const { answers, ...shared } = entry as Entry;
    delete evidence[key];
    for (const [name, short] of Object.entries(answers as Entry)) {
      const query = name.replace(/-.*/, '');
      const { volatile } = ownField(queries, query) ?? {};
      evidence[`${object}/${name}`] = {
        ...shared,
        query,
        ...(volatile && { volatile }),
        calls: wholeCalls(short),
      };
    }
  }
  for (const entry of Object.values(evidence) as (Entry | null)[]) {
    const facts = ownField(queries, String(entry?.query));
    if (entry && facts) for (const field of ASKING_FIELDS) entry[field] ??= facts[field];
  }
}
