import { resolve } from 'node:path';
import { covers, type Section } from '../../report/baseline/section.ts';
import { UserError } from '../../errors.ts';
import { inputName } from '../../report/input-file.ts';
import { mergeReports } from '../../report/merge.ts';
import type { Report } from '../../report/model.ts';
import type { NamedReport } from '../../report/results.ts';
import { baselineOf, conclude, type GateFlags } from '../gate.ts';
import { loadJudgedReport } from '../load-report.ts';
import type { ReportOutputs } from '../report-outputs.ts';

export async function runMerge(paths: string[], flags: ReportOutputs & GateFlags): Promise<number> {
  const baseline = baselineOf(flags);
  const report = mergeReports(await loadEach(paths));
  return conclude(report, baseline, flags, (section) => wasSelected(report, section));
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
