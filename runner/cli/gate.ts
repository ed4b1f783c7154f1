/** The end of a run or a merge: the baseline, the console, the output files and the exit status. */
import { BACKEND_NAMES } from '../backends.ts';
import { UserError } from '../errors.ts';
import { baselineText, readBaseline, type Baseline } from '../report/baseline/file.ts';
import { targetsOf } from '../report/baseline/targets.ts';
import { updatedBaseline } from '../report/baseline/update.ts';
import { renderConsole, type ConsoleOptions } from '../report/console.ts';
import { renderSummary } from '../report/console/summary.ts';
import { findingsInFull } from '../report/findings/index.ts';
import { advice, applyBaseline, type Judged } from '../report/gate/judge.ts';
import { scopeOfRun, unmatchedSections, type Scope } from '../report/gate/unmatched.ts';
import { exitStatusOf, gateResultOf } from '../report/gate/verdict.ts';
import type { Report } from '../report/model.ts';
import { counted } from '../report/results.ts';
import { printableLines } from '../terminal.ts';
import { complain, print, writeOutput } from './output.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from './report-outputs.ts';

export interface GateFlags {
  baseline?: string;
  updateBaseline?: boolean;
  allowFixes?: boolean;
}

/** Read before any work is done, so that a mistake in it costs no time. */
export function baselineOf({ baseline: path, updateBaseline }: GateFlags): Baseline | undefined {
  return path === undefined ? undefined : readBaseline(path, BACKEND_NAMES, { mayBeMissing: updateBaseline });
}

function judge(report: Report, baseline: Baseline, flags: GateFlags, scope: Scope): Judged {
  const unmatched = report.complete ? unmatchedSections(baseline, report, scope) : [];
  const isNew = (problem: string): boolean => !report.problems.some((known) => known.endsWith(problem));
  const judged = applyBaseline(
    baseline,
    { ...report, problems: [...report.problems, ...unmatched.filter(isNew)] },
    flags,
  );
  return { ...judged, notes: [...judged.notes, ...advice(baseline, judged.report)] };
}

/** A section that meets no device is no problem here: one file may be built up a driver at a time. */
async function update(report: Report, baseline: Baseline, flags: GateFlags, scope: Scope): Promise<Judged> {
  const { baseline: path = '' } = flags;
  const before = applyBaseline(baseline, report, flags);
  if (gateResultOf(before.report).problems.length > 0) {
    const refusal = `${path} was not updated, because the run did not test all that it was asked to`;
    return { ...before, report: { ...before.report, problems: [...before.report.problems, refusal] } };
  }
  const { withLock } = await import('./lock.ts');
  const isChanged = await withLock(path, () => {
    // Another update may have come first.
    const current = baselineOf(flags)!;
    const updated = baselineText(updatedBaseline(current, report));
    writeOutput(path, updated);
    return updated !== baselineText(current);
  });
  const written = baselineOf(flags)!;
  const applied = applyBaseline(written, report, flags);
  const [unmatched, ...more] = unmatchedSections(written, report, scope);
  const others = more.length > 0 ? `, nor ${counted(more.length, 'other')}` : '';
  if (unmatched) applied.notes.push(`${unmatched}${others}. Those lines were kept.`);
  return { ...applied, notes: [...applied.notes, `Updated ${path}${isChanged ? '' : ': nothing changed'}.`] };
}

/** The release that last updated one of the run's sections, where it is not the run's own. */
function otherWriter(baseline: Baseline, report: Report): string | undefined {
  const blocks = targetsOf(baseline, report).flatMap((target) => (target.record ? target.blocks : []));
  const other = blocks.find(({ version }) => version !== report.version);
  return other && (other.version ?? 'an older release');
}

/**
 * Gives the exit status. The results are shown and saved even if the baseline cannot be written.
 * `source` holds the flags with which a next command would reach the same drivers.
 */
export async function conclude(
  report: Report,
  baseline: Baseline | undefined,
  flags: GateFlags & ReportOutputs & ConsoleOptions,
  source: string[],
  scope = scopeOfRun(report),
): Promise<number> {
  let notes: string[] = [];
  try {
    if (baseline)
      ({ report, notes } = flags.updateBaseline
        ? await update(report, baseline, flags, scope)
        : judge(report, baseline, flags, scope));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    report.problems.push(error.message);
  }
  const verdict = gateResultOf(report);
  try {
    if (!takesStandardOutput(flags)) {
      const findings = findingsInFull(report);
      const hasResults = report.results.length > 0;
      if (hasResults) print(renderConsole(report, flags, findings));
      if (notes.length > 0) print(`\n${printableLines(notes.join('\n').trimEnd())}\n`);
      if (hasResults)
        print(
          renderSummary(
            report,
            {
              baseline: flags.baseline,
              writtenBy: baseline && !flags.updateBaseline ? otherWriter(baseline, report) : undefined,
              quiet: flags.quiet,
              source,
            },
            findings,
          ),
        );
    }
  } finally {
    complain(...verdict.problems);
    await writeReportOutputs(report, flags);
  }
  return exitStatusOf(verdict);
}
