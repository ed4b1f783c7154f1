/** Compares the checks' own statuses: a baseline changes nothing in the driver. */
import { isDeepStrictEqual } from 'node:util';
import { passesFilters } from '../gate/coverage.ts';
import { hasFeature } from '../gate/features.ts';
import { isWithinMark } from '../mark.ts';
import type { DeviceRecord, Report, Result, Status } from '../model.ts';
import { isFault, ownStatus, type DeviceResults } from '../results.ts';
import { hostDifference } from './hosts.ts';
import type { CheckChange, Comparison, ChangeKind } from './model.ts';

/** A check of how a missing feature is refused stops applying when the device gains that feature. */
const NEEDS_AN_ABSENCE = /!(?!custom)/;

function hasFailed(status: Status | undefined): boolean {
  return status !== undefined && (isFault(status) || status === 'UNRESOLVED');
}

/** Whether the old result's message is the one that explains a change. */
export function isToldByOld(change: Pick<CheckChange, 'old' | 'new'>): boolean {
  return change.new === undefined || (change.new === 'PASS' && change.old !== 'PASS');
}

export function namesIn(expression = ''): string[] {
  return expression.match(/[\w.+-]+/g) ?? [];
}

/** Why a check that was carried out no longer applies. */
function kindOfLapse({ needs }: Result, old: DeviceResults, next: DeviceResults): ChangeKind {
  if (needs === undefined) return 'losses';
  const moved = (from: DeviceRecord, to: DeviceRecord, names: string[]): string[] =>
    names.filter((name) => hasFeature(from, name) && hasFeature(to, name) === false);
  const lost = moved(old.record, next.record, namesIn(needs));
  if (lost.length > 0) {
    const { type, features, abi } = old.record;
    const followsHost = type === 'cpu' || abi?.pointerBytes !== next.record.abi?.pointerBytes;
    const isOfHost = followsHost && lost.every((name) => features?.fromHost?.includes(name));
    return isOfHost && hostDifference(old, next) ? 'host' : 'losses';
  }
  // A check for an older version or a lesser profile has no `!` in it.
  const isUpgrade =
    moved(next.record, old.record, next.record.features?.present ?? []).length > 0 &&
    moved(old.record, next.record, old.record.features?.present ?? []).length === 0;
  return isUpgrade || NEEDS_AN_ABSENCE.test(needs) ? 'changes' : 'losses';
}

function kindOf(old: Status, next: Status): ChangeKind {
  if (hasFailed(next)) {
    const isWorse = !hasFailed(old) || old === 'FAIL' || next === 'UNRESOLVED';
    return isWorse ? 'failures' : 'changes';
  }
  if (hasFailed(old)) return next === 'PASS' ? 'fixes' : 'changes';
  return old === 'UNSUPPORTED' ? 'gains' : 'changes';
}

function changeOf(kind: ChangeKind, before: Result | undefined, after: Result | undefined): CheckChange {
  const [old, next] = [before && ownStatus(before), after && ownStatus(after)];
  const { id, message, link } = (isToldByOld({ old, new: next }) ? before : after)!;
  const needs = after?.needs ?? before?.needs;
  return { kind, about: 'check', id, old, new: next, message, link, needs };
}

function compareResults(
  before: Result,
  after: Result,
  old: DeviceResults,
  next: DeviceResults,
): CheckChange[] {
  const [was, is] = [ownStatus(before), ownStatus(after)];
  if (was !== is) {
    const hasLapsed = is === 'UNSUPPORTED' && was !== 'UNRESOLVED';
    return [changeOf(hasLapsed ? kindOfLapse(after, old, next) : kindOf(was, is), before, after)];
  }
  // A dump shows only some of a check's faults.
  if (!isFault(is) || !before.mark || !after.mark || before.mark === after.mark) return [];
  if (old.record.importedFrom !== next.record.importedFrom) return [];
  const kind = isWithinMark(after.mark, before.mark) ? 'changes' : 'failures';
  return [{ ...changeOf(kind, before, after), marks: { old: before.mark, new: after.mark } }];
}

/** Whether a run would have a result for this check, had the check been there. */
function wouldHaveRun(id: string, { record }: DeviceResults, report: Report, other: Report): boolean {
  const [own, theirs] = [report.selection, other.selection];
  return (
    report.complete &&
    !record.importedFrom &&
    !record.partial &&
    isDeepStrictEqual(own.shard, theirs.shard) &&
    // No filter hides what happened to a whole file.
    (passesFilters(own, id) || isOfFile(id))
  );
}

function isOfFile(id: string): boolean {
  return id.split('/')[1] === 'file';
}

export function checkChanges(old: DeviceResults, next: DeviceResults, comparison: Comparison): CheckChange[] {
  const [oldReport, newReport] = [comparison.old.report, comparison.new.report];
  const haveSameParams = isDeepStrictEqual(oldReport.selection.params, newReport.selection.params);
  // Another release has other checks, and has gained or lost them through no doing of the driver.
  const haveSameSuites = oldReport.version === newReport.version;
  const haveSameFiles =
    haveSameSuites && isDeepStrictEqual(oldReport.selection.paths, newReport.selection.paths);
  const isMixed = old.record.importedFrom !== next.record.importedFrom;
  const tells = (result: Result, { record }: DeviceResults, { complete }: Report): boolean => {
    const status = ownStatus(result);
    // A dump shows no sizes or statuses, so its pass says less than a live driver's.
    if (record.importedFrom && isMixed) return isFault(status);
    if (status === 'UNRESOLVED') return complete;
    if (status !== 'UNSUPPORTED') return true;
    // A user's own file may pass over a check because of a parameter, and not say so.
    return !record.importedFrom && !result.untested && (haveSameParams || result.needs !== undefined);
  };
  const [befores, afters] = [old, next].map(
    ({ results }) => new Map(results.filter(({ lostFeature }) => !lostFeature).map((one) => [one.id, one])),
  ) as [Map<string, Result>, Map<string, Result>];
  const { tally } = comparison;
  const changes: CheckChange[] = [];
  for (const id of new Set([...afters.keys(), ...befores.keys()])) {
    const [before, after] = [befores.get(id), afters.get(id)];
    const [oldTells, newTells] = [
      before && tells(before, old, oldReport),
      after && tells(after, next, newReport),
    ];
    if (oldTells && newTells) {
      tally.compared++;
      changes.push(...compareResults(before!, after!, old, next));
    } else if (
      newTells &&
      !before &&
      hasFailed(ownStatus(after!)) &&
      wouldHaveRun(id, old, oldReport, newReport)
    ) {
      changes.push(changeOf(haveSameSuites || isOfFile(id) ? 'failures' : 'changes', undefined, after));
    } else if (oldTells && !after && haveSameFiles && wouldHaveRun(id, next, newReport, oldReport)) {
      const status = ownStatus(before!);
      const kind = status === 'UNRESOLVED' ? 'changes' : 'losses';
      if (status !== 'UNSUPPORTED') changes.push(changeOf(kind, before, undefined));
    } else if (oldTells || newTells) tally[oldTells ? 'oldChecks' : 'newChecks']++;
  }
  return changes;
}
