import { resolve } from 'node:path';
import { readBaseline, type Section } from '../../baseline/index.ts';
import { covers } from '../../baseline/section.ts';
import { EXIT, UserError } from '../../errors.ts';
import { renderConsole } from '../../report/console.ts';
import { inputName } from '../../report/input-file.ts';
import { mergeReports } from '../../report/merge.ts';
import { failsTheRun, type Report } from '../../report/model.ts';
import type { NamedReport } from '../../report/results.ts';
import { printableLines } from '../../terminal.ts';
import { complain } from '../complain.ts';
import { gate, type GateFlags } from '../gate.ts';
import { loadJudgedReport } from '../load-report.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';

export type MergeOptions = ReportOutputs & GateFlags;

export async function runMerge(paths: string[], options: MergeOptions): Promise<number> {
  const { json, junit, tap, html, updateBaseline, allowFixes } = options;
  if (options.baseline === undefined && (updateBaseline || allowFixes)) {
    throw new UserError('--update-baseline and --allow-fixes need --baseline FILE');
  }
  const baseline =
    options.baseline === undefined
      ? undefined
      : readBaseline(options.baseline, { mayBeMissing: updateBaseline });
  let report = mergeReports(await loadEach(paths));
  let notes: string[] = [];
  try {
    if (baseline)
      ({ report, notes } = gate(report, baseline, options, (section) => wasSelected(report, section)));
  } finally {
    if (!takesStandardOutput([json, junit, tap, html])) {
      process.stdout.write(renderConsole(report, {}));
      if (notes.length > 0) process.stdout.write(`\n${printableLines(notes.join('\n').trimEnd())}\n`);
    }
    complain(...report.problems);
    await writeReportOutputs(report, options);
  }
  if (report.problems.length > 0) return EXIT.trouble;
  return report.results.some(({ status }) => failsTheRun(status)) ? EXIT.unexpected : EXIT.clean;
}

async function loadEach(paths: string[]): Promise<NamedReport[]> {
  const inputs = new Map<string, NamedReport>();
  for (const path of paths) {
    if (inputs.has(resolve(path))) throw new UserError(`${inputName(path)} is given twice`);
    inputs.set(resolve(path), { name: inputName(path), report: await loadJudgedReport(path) });
  }
  return [...inputs.values()];
}

/** Any other section that meets no device stands for a machine whose report is missing. */
function wasSelected({ devices, selection }: Report, section: Section): boolean {
  return (
    devices.some(({ backend }) => backend === section.backend) &&
    !selection.leftOut?.some((device) => covers(section, device))
  );
}
