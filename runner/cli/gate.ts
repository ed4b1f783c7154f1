/** The end of a run or a merge: the baseline, the console, the output files and the exit status. */
import { BACKEND_NAMES } from '../backends.ts';
import { parseBaseline } from '../report/baseline/file.ts';
import {
  applyBaseline,
  baselineLines,
  readBaseline,
  unmatchedSections,
  updatedBaseline,
} from '../report/baseline/index.ts';
import type { Baseline, Section } from '../report/baseline/index.ts';
import { EXIT, UserError } from '../errors.ts';
import { renderConsole, type ConsoleOptions } from '../report/console.ts';
import { STANDARD_INPUT } from '../report/input-file.ts';
import { failsTheRun, type Report } from '../report/model.ts';
import { printableLines } from '../terminal.ts';
import { complain } from './complain.ts';
import { writeOutput } from './output.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from './report-outputs.ts';

export interface GateFlags {
  baseline?: string;
  updateBaseline?: boolean;
  allowFixes?: boolean;
}

export interface Gated {
  report: Report;
  notes: string[];
}

type SectionTest = (section: Section) => boolean;

/** Read before any work is done, so that a mistake in it costs no time. */
export function baselineOf({ baseline: path, updateBaseline, allowFixes }: GateFlags): Baseline | undefined {
  if ((path === undefined && allowFixes) || ((path ?? STANDARD_INPUT) === STANDARD_INPUT && updateBaseline)) {
    throw new UserError('--update-baseline and --allow-fixes need --baseline FILE');
  }
  return path === undefined ? undefined : readBaseline(path, BACKEND_NAMES, { mayBeMissing: updateBaseline });
}

export function gate(report: Report, baseline: Baseline, flags: GateFlags, isSelected: SectionTest): Gated {
  const { baseline: path = '', updateBaseline, allowFixes } = flags;
  if (updateBaseline) {
    const text = updatedBaseline(baseline, report);
    writeOutput(path, text);
    const applied = applyBaseline(parseBaseline(text, path, baseline.backends), report, { allowFixes });
    return { ...applied, notes: [...applied.notes, `Updated ${path}.`] };
  }
  const unmatched = report.complete ? unmatchedSections(baseline, report.devices, isSelected) : [];
  const applied = applyBaseline(
    baseline,
    { ...report, problems: [...report.problems, ...unmatched] },
    { allowFixes },
  );
  const lines = baselineLines(applied.report);
  if (lines) applied.notes.push(`To expect these results, add to ${path}:\n${lines}`);
  return applied;
}

/** Gives the exit status. The results are shown and saved even if the baseline cannot be written. */
export async function conclude(
  report: Report,
  baseline: Baseline | undefined,
  flags: GateFlags & ReportOutputs & ConsoleOptions,
  isSelected: SectionTest,
): Promise<number> {
  let notes: string[] = [];
  try {
    if (baseline) ({ report, notes } = gate(report, baseline, flags, isSelected));
  } finally {
    if (!takesStandardOutput([flags.json, flags.junit, flags.tap, flags.html])) {
      if (report.results.length > 0) process.stdout.write(renderConsole(report, flags));
      if (notes.length > 0) process.stdout.write(`\n${printableLines(notes.join('\n').trimEnd())}\n`);
    }
    complain(...report.problems);
    await writeReportOutputs(report, flags);
  }
  if (report.problems.length > 0) return EXIT.trouble;
  return report.results.some(({ status }) => failsTheRun(status)) ? EXIT.unexpected : EXIT.clean;
}
