import { passesFilters } from '../gate/coverage.ts';
import { isWithinMark } from '../mark.ts';
import type { DeviceRecord, Report, Result, Status } from '../model.ts';
import { compareText, counted, identityOf, isFault, isSuccess, ownStatus } from '../results.ts';
import { commentOn } from './edit.ts';
import type { Baseline, Entry } from './file.ts';
import { isFeatureId, lostFeatures } from './lost-features.ts';
import {
  arePeers,
  isCovered,
  isJudgedBySuite,
  noLongerApplies,
  listedLines,
  rulingsFor,
  targetsOf,
  type ListedLine,
  type Target,
} from './subjects.ts';

export interface Applied {
  report: Report;
  notes: string[];
}

/** The checks that must not be probed on a device or platform. */
export function skippedIds(
  baseline: Baseline,
  record: DeviceRecord,
  platformRecord?: DeviceRecord,
): Set<string> {
  const rulings = [...rulingsFor(baseline, { identities: [identityOf(record, platformRecord)] })];
  return new Set(
    rulings.filter(([, lines]) => lines.at(-1)!.line.entry.listing === 'SKIP').map(([id]) => id),
  );
}

/** Judges each result afresh, whatever another baseline made of it. */
export function applyBaseline(
  baseline: Baseline,
  report: Report,
  { allowFixes = false }: { allowFixes?: boolean } = {},
): Applied {
  const subjects = targetsOf(report);
  const rulings = new Map(subjects.map((subject) => [subject, rulingsFor(baseline, subject)]));
  const ruledBy = (line: ListedLine, owner: Target): Target[] =>
    subjects.filter(
      (other) => arePeers(other, owner) && rulings.get(other)!.get(line.entry.id)?.at(-1)?.line === line,
    );
  const notes: string[] = [];
  let unprobed = 0;
  const results = subjects.flatMap((subject) => {
    const lost = lostFeatures(baseline, subject, report);
    const judged = [...subject.results.values()].map((result) => {
      const { line, block } = rulings.get(subject)!.get(result.id)?.at(-1) ?? {};
      if (isJudgedBySuite(result) || (!line && !result.listed)) return result;
      if (result.listed === 'SKIP' && result.untested && line?.entry.listing !== 'SKIP') unprobed++;
      if (!line || !block) return withStatus(result, ownStatus(result));
      // A lost feature has failed the run already, and may be the cause.
      const isHidden =
        ownStatus(result) === 'UNSUPPORTED' &&
        result.needs === undefined &&
        lost.length === 0 &&
        noLongerApplies(line.entry, ruledBy(line, subject));
      const isDump = Boolean(subject.record?.importedFrom);
      const status = isHidden ? 'UNRESOLVED' : statusUnder(line.entry, result, allowFixes || isDump);
      const remark = remarkOn(line.entry, result, status, isDump);
      if (remark)
        notes.push(`${baseline.fileName}:${line.number}: ${result.id} on ${result.device} ${remark}`);
      const comment = commentOn(block, line);
      return { ...withStatus(result, status), listed: line.entry.listing, ...(comment && { comment }) };
    });
    return lost.length > 0 ? [...judged, ...lost].sort((a, b) => compareText(a.id, b.id)) : judged;
  });
  const gap = `the run skipped ${counted(unprobed, 'check')} that ${baseline.fileName} does not skip`;
  return {
    report: { ...report, results, problems: [...report.problems, ...(unprobed > 0 ? [gap] : [])] },
    notes: [...notes, ...strayEntries(baseline, report, subjects)],
  };
}

function withStatus(result: Result, status: Status): Result {
  const judged: Result = { ...result, status, actual: ownStatus(result) };
  if (status === judged.actual) delete judged.actual;
  delete judged.listed;
  delete judged.comment;
  return judged;
}

function statusUnder({ listing, mark }: Entry, result: Result, allowFixes: boolean): Status {
  const own = ownStatus(result);
  if (listing === 'PASS') return own;
  if (listing === 'SKIP') return 'UNSUPPORTED';
  if (listing === 'FLAKE' ? isFault(own) : listing === own) {
    // A check that could not tell and names no cause is not the fault of a marked entry.
    const isOtherCause = own === 'UNRESOLVED' && mark && !result.failures;
    return isWithinMark(result.mark, mark) && !isOtherCause ? 'XFAIL' : own;
  }
  return isSuccess(own) && listing !== 'FLAKE' && !allowFixes ? 'XPASS' : own;
}

/** What the status alone does not tell. */
function remarkOn(
  { listing, mark }: Entry,
  result: Result,
  status: Status,
  isDump: boolean,
): string | undefined {
  const own = ownStatus(result);
  if (listing === 'PASS' || listing === 'SKIP' || status === 'XPASS' || result.untested) return undefined;
  if (status === 'XFAIL') {
    const isPartlyFixed = listing !== 'FLAKE' && !isDump && !isWithinMark(mark, result.mark);
    return isPartlyFixed ? `shows only a part of its fault: ${result.mark}` : undefined;
  }
  if (listing === 'FLAKE' ? isFault(own) : listing === own)
    return `is listed for the fault ${mark}, and now shows ${result.mark ?? 'another'}`;
  if (listing === 'FLAKE' || own === 'UNRESOLVED') return undefined;
  if (isSuccess(own)) return isDump ? undefined : 'is fixed: the entry can go';
  return status === 'UNRESOLVED'
    ? `is listed as ${listing}, and the driver no longer lets it be tested`
    : `is listed as ${listing} and is now ${own}`;
}

/** Whether a check that has no result may simply not have been run. */
function mayBeUnreached({ complete, problems, selection }: Report, id: string): boolean {
  const { shard, paths } = selection;
  if (!complete || problems.length > 0 || (shard && shard.count > 1) || paths?.length) return true;
  return !passesFilters(selection, id);
}

function strayEntries(baseline: Baseline, report: Report, subjects: Target[]): string[] {
  const backendsRun = new Set(report.devices.map(({ backend }) => backend));
  const backendsNotRun = (baseline.backends ?? []).filter((backend) => !backendsRun.has(backend));
  return baseline.blocks.flatMap((block) => {
    const covered = subjects.filter((subject) => subject.record && isCovered(subject, block.section));
    if (covered.length === 0) return [];
    const isStray = (id: string): boolean =>
      !covered.some(({ results }) => results.has(id)) &&
      !mayBeUnreached(report, id) &&
      !isFeatureId(id) &&
      (block.section !== undefined || !backendsNotRun.some((backend) => id.startsWith(`${backend}/`)));
    return listedLines(block)
      .filter(({ entry }) => isStray(entry.id))
      .map(({ number, entry }) => `${baseline.fileName}:${number}: ${entry.id} matches no check`);
  });
}
