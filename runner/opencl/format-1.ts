/** Report format 1 kept a query's number among its arguments, and hashed a step's JSON text for its key. */
import { HASH_DIGITS } from '../core/evidence.ts';
import { START_UP_KEY, type DeviceRecord, type Result } from '../report/model.ts';
import { keyOf } from './keys.ts';
import type { Evidence, QueryStep, Step } from './recipe.ts';

const HASHES = new RegExp(`-[\\da-f]{${HASH_DIGITS}}\\b`, 'g');

function liftParamName(step: QueryStep): void {
  const [paramName, ...input] = step.args.splice(step.call.includes('SubGroup') ? -3 : -1);
  Object.assign(step, { paramName }, input.length > 0 && { input });
}

/** Keys keep their words and change their hashes, which also stand in symbols and citations. */
export function migrateRecord(record: DeviceRecord, results: Result[]): void {
  const { [START_UP_KEY]: startUp, ...old } = record.evidence as Record<string, Evidence>;
  const keysByHash = new Map(Object.keys(old).map((key) => [key.slice(-HASH_DIGITS - 1), key]));
  const hashes = new Map<string, string>();
  const rehashed = <T>(data: T): T => JSON.parse(JSON.stringify(data).replace(HASHES, newHash));

  function newHash(hash: string): string {
    const key = keysByHash.get(hash);
    if (key && !hashes.has(hash)) {
      // What a step returned is named after the step itself, so its outcome must wait for its key.
      const { call, args, after, ask, query, type, name } = old[key] as Evidence &
        QueryStep & { name?: string };
      const step = rehashed({ call, args, after, ask, query, type, name } as Step) as QueryStep;
      if (ask) liftParamName(step);
      hashes.set(hash, keyOf(step).slice(-HASH_DIGITS - 1));
    }
    return hashes.get(hash) ?? hash;
  }

  record.evidence = startUp ? { [START_UP_KEY]: startUp } : {};
  for (const [key, entry] of Object.entries(rehashed(old))) {
    if ('ask' in entry) liftParamName(entry);
    record.evidence[key] = entry;
  }
  for (const result of results) result.citations &&= rehashed(result.citations);
}
