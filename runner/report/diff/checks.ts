/** Tells how each check has changed. A baseline changes nothing in the driver, so the checks' own statuses count. */
import { isDeepStrictEqual } from 'node:util';
import { compareCheck } from '../comparison.ts';
import { passesFilters } from '../gate/coverage.ts';
import { onAnyCase, valuesOf, hasAll } from '../mark.ts';
import { failsTheRun, type Result } from '../model.ts';
import { ownStatus, type DeviceResults } from '../results.ts';
import type { ChangeKind, CheckChange, Comparison } from './model.ts';

/** Whether the old result's message is the one that explains a change. */
export function isToldByOld(change: Pick<CheckChange, 'kind' | 'old' | 'new'>): boolean {
  return (
    change.new === undefined || change.kind === 'fixes' || (change.new === 'PASS' && change.old !== 'PASS')
  );
}

function changeOf(
  kind: ChangeKind,
  before?: Result,
  after?: Result,
  more?: Partial<CheckChange>,
): CheckChange {
  const [old, next] = [before && ownStatus(before), after && ownStatus(after)];
  const { id, message, link } = (isToldByOld({ kind, old, new: next }) ? before : after)!;
  const marks =
    before?.mark && after?.mark && before.mark !== after.mark
      ? { old: before.mark, new: after.mark }
      : undefined;
  return {
    kind,
    about: 'check',
    id,
    old,
    new: next,
    marks,
    message,
    link,
    needs: after?.needs ?? before?.needs,
    ...more,
  };
}

function compareResults(
  before: Result,
  after: Result,
  next: DeviceResults,
  isOtherRelease: boolean,
): CheckChange | undefined {
  const [was, is] = [ownStatus(before), ownStatus(after)];
  const mark = before.mark && isOtherRelease ? onAnyCase(before.mark) : before.mark;
  const known = failsTheRun(was) ? { status: was, mark } : undefined;
  const { isWorse, fresh, uncovered, mended, isFixed } = compareCheck(known, after, next.record);
  // What the earlier run did not judge may have failed all along.
  const wasUnjudged = (name?: string): boolean =>
    before.notJudged === 'blocked' ||
    Boolean(before.unjudged?.some((one) => hasAll(valuesOf(name), valuesOf(one))));
  const failure = fresh.find((one) => !wasUnjudged(one.case));
  if (failure || (isWorse && fresh.length === 0))
    return changeOf('failures', before, after, failure?.message ? { message: failure.message } : {});
  if (fresh.length + uncovered.length > 0) return changeOf('changes', before, after, { isUncovered: true });
  if (isFixed || (mended.length > 0 && (!isOtherRelease || was !== is)))
    return changeOf('fixes', before, after);
  if (was === is) return undefined;
  return changeOf(before.notJudged === 'unclaimed' ? 'gains' : 'changes', before, after);
}

export function checkChanges(old: DeviceResults, next: DeviceResults, comparison: Comparison): CheckChange[] {
  const [oldReport, newReport] = [comparison.old.report, comparison.new.report];
  const isOtherRelease = oldReport.version !== newReport.version;
  const isMixed = old.record.importedFrom !== next.record.importedFrom;
  const tells = (result: Result | undefined, { record }: DeviceResults): result is Result => {
    if (!result || result.notJudged === 'left-out' || result.notJudged === 'impossible') return false;
    // A dump shows no sizes or statuses, so its pass says less than a live driver's.
    return !record.importedFrom || (isMixed ? failsTheRun(ownStatus(result)) : !result.notJudged);
  };
  /** Whether the old run would have had this result, had the check been there and failed. No filter hides a blocker. */
  const wasLookedFor = (id: string): boolean =>
    oldReport.complete &&
    !old.record.importedFrom &&
    !old.record.partial &&
    isDeepStrictEqual(oldReport.selection.shard, newReport.selection.shard) &&
    (passesFilters(oldReport.selection, id) || !passesFilters(newReport.selection, id));
  const [befores, afters] = [old, next].map(
    ({ results }) => new Map(results.filter(({ lostFeature }) => !lostFeature).map((one) => [one.id, one])),
  ) as [Map<string, Result>, Map<string, Result>];
  const { tally } = comparison;
  const changes: CheckChange[] = [];
  for (const id of new Set([...afters.keys(), ...befores.keys()])) {
    const [before, after] = [befores.get(id), afters.get(id)];
    const [oldTells, newTells] = [tells(before, old), tells(after, next)];
    if (oldTells && newTells) {
      tally.compared++;
      const change = compareResults(before!, after!, next, isOtherRelease || isMixed);
      if (change) changes.push(change);
    } else if (
      newTells &&
      !before &&
      compareCheck(undefined, after!, next.record).isWorse &&
      wasLookedFor(id)
    ) {
      // Another release has other checks.
      changes.push(
        changeOf(isOtherRelease && id.split('/')[1] !== 'file' ? 'changes' : 'failures', undefined, after),
      );
    } else if (oldTells || newTells) tally[oldTells ? 'oldChecks' : 'newChecks']++;
  }
  const worse = new Set(changes.flatMap(({ id, kind }) => (kind === 'failures' ? id : [])));
  const isNewlyBlocked = ({ id, new: status }: CheckChange): boolean =>
    status === 'UNSUPPORTED' && Boolean(afters.get(id)?.blockedBy?.some((one) => worse.has(one)));
  return changes.map((change) => (isNewlyBlocked(change) ? { ...change, kind: 'failures' } : change));
}
