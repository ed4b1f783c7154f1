/** Tells how each check has changed. A baseline changes nothing in the driver, so the checks' own statuses count. */
import { isDeepStrictEqual } from 'node:util';
import { compareCheck, namesCases } from '../comparison.ts';
import type { Failure } from '../failure.ts';
import { passesFilters } from '../gate/coverage.ts';
import { hasAll, onAnyCase, valuesOf } from '../mark.ts';
import { failsTheRun, type Result } from '../model.ts';
import { isFault, ownStatus } from '../results.ts';
import type { Change, ChangeKind, Side, Tally } from './model.ts';

/** A failure outside the filter is reported for the checks that need it. If those were blocked, nothing asked for it. */
function isNeededOnlyByBlocked(id: string, old: Side, next: Side): boolean {
  const needing = next.results.filter((one) => one.blockedBy?.includes(id)).map((one) => one.id);
  const before = old.results.filter((one) => needing.includes(one.id));
  const wereBlocked = before.length > 0 && before.every(({ notJudged }) => notJudged === 'blocked');
  return wereBlocked && !passesFilters(old.report.selection, id);
}

function changeOf(before: Result | undefined, after: Result, old: Side, next: Side): Change | undefined {
  const [was, is] = [before && ownStatus(before), ownStatus(after)];
  const areCasesAlike = [old, next].every(
    ({ report, record }) => namesCases(report.version) && !record.importedFrom,
  );
  const mark = areCasesAlike ? before?.mark : before?.mark && onAnyCase(before.mark);
  const known = was && failsTheRun(was) ? { status: was, mark } : undefined;
  const { isWorse, fresh, uncovered, mended, isFixed } = compareCheck(known, after, next.record);
  const marks =
    mark && after.mark && before?.mark !== after.mark ? { old: mark, new: after.mark } : undefined;
  const facts = { about: 'check', id: after.id, old: was, new: is, marks, link: after.link } as const;
  const change = (kind: ChangeKind, { message }: Result | Failure): Change => ({ kind, ...facts, message });
  // What a failure kept from being judged may have failed all along, and so may another release's new check.
  const blocked = (before?.blockedBy && before.unjudged) ?? [];
  const wasHidden = (name = ''): boolean =>
    before?.notJudged === 'blocked' ||
    (!before && isNeededOnlyByBlocked(after.id, old, next)) ||
    blocked.some((one) => (one ? hasAll(valuesOf(name), valuesOf(one)) : !name)) ||
    (!before && isFault(is) && old.report.version !== next.report.version);
  const failure = fresh.find((one) => !wasHidden(one.case));
  if (failure || (isWorse && fresh.length === 0))
    return change('failures', failure?.message ? failure : after);
  if (fresh.length + uncovered.length > 0)
    return { kind: 'changes', ...facts, message: after.message, isUncovered: true };
  if (!before) return undefined;
  if (isFixed || (mended.length > 0 && (areCasesAlike || was !== is))) return change('fixes', before);
  if (was === is) return undefined;
  return change(before.notJudged === 'unclaimed' ? 'gains' : 'changes', is === 'PASS' ? before : after);
}

/** Whether the user had the old run look for this failure. No filter hides one that blocks a selected check. */
function wasLookedFor(id: string, { report, record, results }: Side, next: Side): boolean {
  const [then, now] = [report.selection, next.report.selection];
  const isSelected = passesFilters(then, id) || !passesFilters(now, id);
  const isWhole = report.complete && !record.importedFrom && !record.partial;
  const leftOut = results.find((result) => result.id === id);
  const isHostsDoing = !leftOut?.listed && !then.replayed && isDeepStrictEqual(then.params, now.params);
  return isSelected && isWhole && (!leftOut || isHostsDoing);
}

/** The results that say something of the driver. A dump shows no sizes, so its pass says less than a live one. */
function tellingResults({ record, results }: Side, other: Side): Map<string, Result> {
  const tells = (result: Result): boolean => {
    if (!record.importedFrom) return result.notJudged !== 'left-out' && result.notJudged !== 'impossible';
    return other.record.importedFrom ? !result.notJudged : failsTheRun(ownStatus(result));
  };
  return new Map(results.filter(tells).map((result) => [result.id, result]));
}

export function checkChanges(old: Side, next: Side, tally: Tally): Change[] {
  const [befores, afters] = [tellingResults(old, next), tellingResults(next, old)];
  tally.oneSided += [...befores.keys()].filter((id) => !afters.has(id)).length;
  return [...afters].flatMap(([id, after]) => {
    const before = befores.get(id);
    const isComparable = before || (failsTheRun(ownStatus(after)) && wasLookedFor(id, old, next));
    const change = isComparable && changeOf(before, after, old, next);
    tally[before || change ? 'compared' : 'oneSided']++;
    return change || [];
  });
}
