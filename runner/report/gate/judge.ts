/** Holds a report to a baseline, whether it comes from a run, a replay or a merge. */
import { entriesOf, entryText, HEADING, type Baseline, type Entry } from '../baseline/file.ts';
import {
  compareEntry,
  isJudgedBySuite,
  outcomesOf,
  ruledWith,
  strayEntries,
  targetsOf,
  type Target,
} from '../baseline/targets.ts';
import { updatedBaseline } from '../baseline/update.ts';
import { namesCases } from '../comparison.ts';
import { markFrom, onAnyCase } from '../mark.ts';
import { failsTheRun, type Report, type Result } from '../model.ts';
import { compareText, counted, withoutBaseline } from '../results.ts';
import { lossesOf } from './losses.ts';

export interface Judged {
  report: Report;
  notes: string[];
}

/** An entry's own comment, or else that of its group. */
function commentOn(entry: Entry, { blocks }: Target): string {
  const { comments } = blocks.flatMap(({ groups }) => groups).find(({ entries }) => entries.includes(entry))!;
  const texts = entry.comment ? [entry.comment] : comments.filter((text) => !text.startsWith(HEADING));
  return texts.map((text) => text.replace(/^"?#+\s*/, '')).join(' ');
}

/** Judges each result afresh, whatever another baseline made of it. */
export function applyBaseline(baseline: Baseline, report: Report, { allowFixes = false } = {}): Judged {
  const targets = targetsOf(baseline, report);
  const notes: string[] = [];
  const note = ({ line, id }: Entry, text: string): unknown =>
    notes.push(`${baseline.fileName}:${line}: ${id} ${text}`);
  const isFixedOnAll = (entry: Entry, target: Target): boolean =>
    outcomesOf(entry, ruledWith(target, entry, targets)).every((one) => one?.isFixed);
  let unprobed = 0;

  function judge(given: Result, target: Target): Result {
    const entry = target.entries.get(given.id.toLowerCase());
    if (given.listed === 'SKIP' && given.notJudged && entry?.listing !== 'SKIP') unprobed++;
    if (isJudgedBySuite(given)) return given;
    const result = withoutBaseline(given);
    if (!entry) return result;
    const { listing } = entry;
    const mark = namesCases(report.version) ? entry.mark : entry.mark && onAnyCase(entry.mark);
    const { isWorse, fresh, uncovered, mended, unseen } = compareEntry({ ...entry, mark }, target)!;
    // Another release may have relaxed a rule, through no doing of the driver.
    const isSameRelease = target.blocks.every(({ version }) => version === report.version);
    const [on, isSteady] = [`on ${result.device}`, listing !== 'FLAKE'];
    const noteMendedPart = (): unknown =>
      mended[0] && isSteady && isSameRelease && note(entry, `${on} is fixed in part: ${markFrom(mended)}`);
    let { status } = result;
    if (listing === 'SKIP') status = 'UNSUPPORTED';
    else if (isWorse)
      note(entry, `${on} is listed as ${mark ?? listing}, and now shows ${result.mark ?? status}`);
    else if (failsTheRun(status)) {
      status = 'XFAIL';
      if (uncovered[0])
        note(entry, `${on} is no longer blocked, and shows: ${uncovered[0].message ?? result.message}`);
      noteMendedPart();
    } else if (unseen.length > 0) noteMendedPart();
    else if (isSteady && (mended[0] || !mark) && isFixedOnAll(entry, target)) {
      if (allowFixes || !isSameRelease) note(entry, `${on} is fixed: the entry can go`);
      else status = 'XPASS';
    }
    const failures = result.failures?.map((one) =>
      failsTheRun(one.status) && !fresh.includes(one) ? { ...one, known: true } : one,
    );
    const actual = status === result.status ? undefined : result.status;
    const comment = commentOn(entry, target) || undefined;
    return { ...result, status, actual, failures, listed: listing, comment };
  }

  const results = targets.flatMap((target) => {
    const judged = [...target.results.values()].map((result) => judge(result, target));
    return [...judged, ...lossesOf(target, targets)].sort((a, b) => compareText(a.id, b.id));
  });
  for (const entry of baseline.blocks.flatMap((block) => strayEntries(block, targets, report)))
    note(entry, 'matches no check');
  const gap = `the run skipped ${counted(unprobed, 'check')} that ${baseline.fileName} does not skip`;
  const problems = unprobed > 0 ? [...report.problems, gap] : [...report.problems];
  return { report: { ...report, results, problems }, notes };
}

/** The lines that would make the baseline expect the judged report's new failures. */
export function advice(baseline: Baseline, report: Report): string[] {
  const failing = report.results.filter(({ status }) => failsTheRun(status) && status !== 'XPASS');
  const ids = new Set(failing.map(({ id }) => id.toLowerCase()));
  const lines = (ids.size > 0 ? updatedBaseline(baseline, report).blocks : []).flatMap((block, at) => {
    const written = baseline.blocks[at] && entriesOf(baseline.blocks[at]).map(entryText);
    const wanted = entriesOf(block).filter(
      (one) => ids.has(one.id.toLowerCase()) && !written?.includes(entryText(one)),
    );
    return wanted.length > 0 ? [block.header ?? [], ...wanted.map(entryText)].flat() : [];
  });
  return lines.length > 0 ? [`To expect these results, add to ${baseline.fileName}:`, ...lines] : [];
}
