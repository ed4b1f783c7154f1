import { isDeepStrictEqual } from 'node:util';
import type { DeviceRecord, Report, Result } from '../model.ts';
import {
  byDevice,
  counted,
  isFault,
  ownStatus,
  troublesOf,
  type DeviceResults,
  type NamedReport,
} from '../results.ts';
import { ownField, queriesOf } from '../values.ts';
import { answerOf, compareAnswers, differOnlyInSpaces } from './answers.ts';
import { compareChecks } from './checks.ts';
import { hostDifference } from './hosts.ts';
import type { Change, Diff, Kind, PairDiff, Side } from './model.ts';
import { pairRecords } from './pairing.ts';

export interface DiffSettings {
  failOn: Kind[];
  /** Each is `OLD=NEW`. */
  pairs: string[];
}

interface Comparison {
  old: NamedReport;
  new: NamedReport;
  notes: Set<string>;
  /** What only one report has, and how much both have. */
  tally: { oldChecks: number; newChecks: number; queries: number; compared: number };
}

export function diffReports(
  old: NamedReport,
  next: NamedReport,
  { failOn, pairs: overrides }: DiffSettings,
): Diff {
  const tally = { oldChecks: 0, newChecks: 0, queries: 0, compared: 0 };
  const comparison: Comparison = { old, new: next, notes: new Set(), tally };
  const [olds, news] = [byDevice(old.report), byDevice(next.report)];
  const pairing = pairRecords(olds, news, overrides);
  const taken = new Set(pairing.values());
  const pairs = [
    ...olds.flatMap((side) =>
      pairing.has(side)
        ? comparePair(side, pairing.get(side)!, comparison)
        : unpaired(side, 'old', comparison),
    ),
    ...news.flatMap((side) => (taken.has(side) ? [] : unpaired(side, 'new', comparison))),
  ];
  const changes = pairs.flatMap((pair) => pair.changes);
  const problems = [old, next].flatMap(({ name, report }) =>
    troublesOf(report).map((trouble) => `${name}: ${trouble}`),
  );
  for (const [before, after] of pairing) {
    if (isMostlyUnresolved(before) && isMostlyUnresolved(after))
      problems.push(`neither run could test ${after.record.id}`);
  }
  if (tally.compared === 0 && !changes.some(({ kind }) => kind === 'losses')) {
    problems.push(`${old.name} and ${next.name} have no check or query in common`);
  }
  const regressions = changes.filter(({ kind }) => failOn.includes(kind)).length;
  return {
    old: old.name,
    new: next.name,
    failOn,
    regressions,
    problems,
    notes: notesOf(comparison, pairs),
    pairs,
  };
}

/** Two runs that both gave up on a device agree, and show nothing by it. */
function isMostlyUnresolved({ results }: DeviceResults): boolean {
  const statuses = results.map(ownStatus).filter((status) => status !== 'UNSUPPORTED');
  return statuses.filter((status) => status === 'UNRESOLVED').length * 2 > statuses.length;
}

function notesOf({ old, new: next, notes, tally }: Comparison, pairs: PairDiff[]): string[] {
  const mayBeRenamed = pairs.some((pair) => !pair.old) && pairs.some((pair) => !pair.new);
  return [
    ...notes,
    tally.oldChecks > 0 && `Not compared: ${counted(tally.oldChecks, 'check')} that only ${old.name} ran.`,
    tally.newChecks > 0 && `Not compared: ${counted(tally.newChecks, 'check')} that only ${next.name} ran.`,
    tally.queries > 0 && `Not compared: ${counted(tally.queries, 'answer')} that only one report captured.`,
    mayBeRenamed && 'To compare a device that is gone with one that is new, give --pair OLD=NEW.',
  ].filter((note) => note !== false);
}

function sideOf({ id, backend, kind, name, version }: DeviceRecord): Side {
  return { id, backend, kind, name, version };
}

function unpaired(
  { record, platform, results }: DeviceResults,
  which: 'old' | 'new',
  comparison: Comparison,
): PairDiff[] {
  const other = comparison[which === 'old' ? 'new' : 'old'];
  // A platform's devices speak for it.
  if (
    record.kind === 'host' ||
    comparison[which].report.devices.some((device) => device.platform === record.id)
  )
    return [];
  const { devices, complete, selection } = other.report;
  const isLeftOut = selection.leftOut?.some(
    (left) =>
      left.backend === record.backend &&
      left.platform === (platform ?? record).name &&
      (!platform || left.type === record.type),
  );
  const isSpareWorker =
    record.partial &&
    devices.some(({ backend, name }) => backend === record.backend && name === (platform ?? record).name);
  if (isLeftOut || isSpareWorker || !complete || !devices.some(({ backend }) => backend === record.backend)) {
    comparison.notes.add(`Not compared: ${record.id}, which ${other.name} did not test.`);
    return [];
  }
  const faults = results.filter((result) => isFault(ownStatus(result))).length;
  const change: Change =
    which === 'old'
      ? { kind: 'losses', about: 'presence', message: `the ${record.kind} is gone` }
      : {
          kind: 'gains',
          about: 'presence',
          message: `the ${record.kind} is new${faults ? `, and fails ${counted(faults, 'check')}` : ''}`,
        };
  return [{ [which]: sideOf(record), changes: [change] }];
}

function comparePair(old: DeviceResults, next: DeviceResults, comparison: Comparison): PairDiff {
  const changes = [...answerChanges(old, next, comparison), ...checkChanges(old, next, comparison)];
  return { old: sideOf(old.record), new: sideOf(next.record), changes };
}

function checkChanges(old: DeviceResults, next: DeviceResults, comparison: Comparison): Change[] {
  const [oldParams, newParams] = [
    comparison.old.report.selection.params,
    comparison.new.report.selection.params,
  ];
  const haveSameParams = isDeepStrictEqual(oldParams, newParams);
  const isMixed = old.record.importedFrom !== next.record.importedFrom;
  const ran = ({ record, results }: DeviceResults, { report }: NamedReport): Result[] =>
    results.filter((result) => {
      const status = ownStatus(result);
      // A dump shows no sizes or statuses, so its pass says less than a live driver's.
      if (record.importedFrom && isMixed) return isFault(status);
      if (status === 'UNRESOLVED') return report.complete;
      if (status !== 'UNSUPPORTED') return true;
      // These say what the run was told or given, and nothing about the driver.
      return (
        !record.importedFrom &&
        !report.selection.replayed &&
        result.listed !== 'SKIP' &&
        (haveSameParams || result.needs !== undefined)
      );
    });
  const before = new Map(ran(old, comparison.old).map((result) => [result.id, result]));
  const { tally } = comparison;
  const changes: Change[] = [];
  for (const result of ran(next, comparison.new)) {
    const counterpart = before.get(result.id);
    const change = counterpart && compareChecks(counterpart, result);
    if (change) changes.push(change);
    tally[before.delete(result.id) ? 'compared' : 'newChecks']++;
  }
  tally.oldChecks += before.size;
  return changes;
}

function answerChanges(old: DeviceResults, next: DeviceResults, comparison: Comparison): Change[] {
  const { tally } = comparison;
  const isAbsenceTelling =
    [old, next].every(wasAskedInFull) && askedAlike(comparison.old.report, comparison.new.report);
  const hasDump = [old, next].some(({ record }) => record.importedFrom);
  const hostNote = hostDifference(old, next);
  return [...new Set([...queriesOf(old.record), ...queriesOf(next.record)])].sort().flatMap((query) => {
    const traits =
      ownField(comparison.new.report.queries, query) ?? ownField(comparison.old.report.queries, query) ?? {};
    if (traits.volatile) return [];
    const [before, after] = [answerOf(old.record, query), answerOf(next.record, query)];
    const isOneSided = before.state === 'absent' || after.state === 'absent';
    if (isOneSided && !isAbsenceTelling) {
      tally.queries++;
      return [];
    }
    tally.compared++;
    if (hasDump && differOnlyInSpaces(before, after)) return [];
    const changes = compareAnswers(query, before, after, traits);
    if (
      changes.length === 0 ||
      !hostNote ||
      !traits.hostDependent ||
      before.state !== 'value' ||
      after.state !== 'value'
    )
      return changes;
    comparison.notes.add(hostNote);
    return changes.map((change): Change => ({ ...change, kind: 'host' }));
  });
}

function wasAskedInFull({ record, results }: DeviceResults): boolean {
  return !record.importedFrom && !record.partial && !results.some(({ listed }) => listed === 'SKIP');
}

/** Whether two runs would have asked one driver the same queries. */
function askedAlike(old: Report, next: Report): boolean {
  const scopeOf = ({ version, complete, selection: { filter, filterOut, shard, paths } }: Report): string =>
    JSON.stringify([version, complete, filter, filterOut, shard, paths]);
  return scopeOf(old) === scopeOf(next);
}
