import { isDeepStrictEqual } from 'node:util';
import { contradictions } from './gate/contradictions.ts';
import { inheritedProblems } from './gate/coverage.ts';
import {
  failsTheRun,
  REPORT_FORMAT,
  type DeviceIdentity,
  type DeviceRecord,
  type Report,
  type Result,
  type Selection,
  type UserSchema,
} from './model.ts';
import { byDevice, compareText, groupBy, type NamedReport } from './results.ts';
import { missingShards, runsOf } from './shards.ts';

/** Shards of one run become that run. Other reports keep their own devices, renumbered where ids repeat. */
export function mergeReports(inputs: NamedReport[]): Report {
  const reports = inputs.map(({ report }) => report);
  const missing = missingShards(inputs);
  const claimId = idClaimer();
  const groups = runsOf(inputs);
  const runs = groups.map((shards) => renamed(joinShards(shards.map(({ report }) => report)), claimId));
  const problems = [...groups.flatMap(contradictions), ...inputs.flatMap(inheritedProblems)];
  if (reports.every(({ results }) => results.length === 0)) problems.push('no report holds a result');
  const schemas = distinctSchemas(reports);
  return {
    format: REPORT_FORMAT,
    version: [...new Set(reports.map(({ version }) => version))].join(', '),
    merged: true,
    complete: missing.length === 0 && reports.every(({ complete }) => complete),
    problems: [...missing, ...problems],
    selection: commonSelection(reports.map(({ selection }) => selection)),
    seconds: Number(reports.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3)),
    queries: Object.assign({}, ...reports.map(({ queries }) => queries)),
    ...(schemas.length > 0 && { schemas }),
    devices: runs.flatMap(({ devices }) => devices),
    results: runs.flatMap(({ results }) => results),
  };
}

function distinctSchemas(reports: Report[]): UserSchema[] {
  const copies = groupBy(
    reports.flatMap(({ schemas = [] }) => schemas),
    ({ name, schema }) => JSON.stringify([name, schema]),
  );
  return [...copies.values()].map((same) => ({
    ...same[0]!,
    ...((same.length < reports.length || same.some(({ partial }) => partial)) && { partial: true }),
  }));
}

type Run = Pick<Report, 'devices' | 'results'>;

function joinShards(shards: Report[]): Run {
  const { shard } = shards[0]!.selection;
  if (!shard) return shards[0]!;
  const mark = shards.length < shard.count && { partial: true };
  const records = groupBy(
    shards.flatMap(({ devices }) => devices),
    ({ id }) => id,
  );
  const devices = [...records.values()].map((parts) => ({ ...parts.reduce(joinRecords), ...mark }));
  const owned = byDevice({ devices, results: shards.flatMap(({ results }) => results) });
  return { devices, results: owned.flatMap(({ results }) => oneForEachCheck(results)) };
}

function joinRecords(first: DeviceRecord, second: DeviceRecord): DeviceRecord {
  const values = { ...second.values, ...first.values };
  const errors = Object.entries({ ...second.errors, ...first.errors }).filter(
    ([query]) => !Object.hasOwn(values, query),
  );
  const joined = {
    ...first,
    values,
    errors: Object.fromEntries(errors),
    evidence: { ...second.evidence, ...first.evidence },
  };
  if (second.digested) joined.digested = [...new Set([...(first.digested ?? []), ...second.digested])].sort();
  if (second.measurements) {
    const byName = groupBy([...(first.measurements ?? []), ...second.measurements], ({ name }) => name);
    joined.measurements = [...byName.values()].map(([measurement]) => measurement!);
  }
  if (second.output && !first.output?.includes(second.output))
    joined.output = (first.output ?? '') + second.output;
  return joined;
}

/** Every shard may report a driver that did not load. A failure in any of them stands. */
function oneForEachCheck(results: Result[]): Result[] {
  return results
    .sort((a, b) => compareText(a.id, b.id) || Number(failsTheRun(b.status)) - Number(failsTheRun(a.status)))
    .filter(({ id }, index) => id !== results[index - 1]?.id);
}

/** Gives an id as it is the first time, and then with the next free `~2`, `~3` and so on. */
function idClaimer(): (id: string) => string {
  const claimed = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return (id) => {
    const stem = id.replace(/~\d+$/, '');
    let free = id;
    while (claimed.has(free)) {
      lastNumbers.set(stem, (lastNumbers.get(stem) ?? 1) + 1);
      free = `${stem}~${lastNumbers.get(stem)}`;
    }
    claimed.add(free);
    return free;
  };
}

function renamed({ devices, results }: Run, claimId: (id: string) => string): Run {
  const ids = new Map(devices.map(({ id }) => [id, claimId(id)]));
  return {
    devices: devices.map((record) => ({
      ...record,
      id: ids.get(record.id)!,
      ...(record.platform !== undefined && { platform: ids.get(record.platform) }),
    })),
    results: results.map((result) => ({ ...result, device: ids.get(result.device)! })),
  };
}

/** The parts of their selections that all the reports share. */
function commonSelection(selections: Selection[]): Selection {
  const shared = Object.entries(selections[0] ?? {}).filter(
    ([key, value]) =>
      key !== 'shard' && selections.every((other) => isDeepStrictEqual(other[key as keyof Selection], value)),
  );
  const kindOf = ({ backend, platform, type }: DeviceIdentity): string =>
    JSON.stringify([backend, platform, type]);
  const kinds = selections.map(({ leftOut = [] }) => new Set(leftOut.map(kindOf)));
  // A CPU device has another name on each worker.
  const leftOut = selections[0]?.leftOut?.filter((device) => kinds.every((left) => left.has(kindOf(device))));
  return { params: {}, ...Object.fromEntries(shared), ...(leftOut?.length && { leftOut }) };
}
