import { resolve } from 'node:path';
import { applyBaseline, baselineLines, readBaseline, unmatchedSections, updatedBaseline } from '../../baseline/index.ts';
import { EXIT, UserError } from '../../errors.ts';
import { inputName } from '../../report/input-file.ts';
import { mergeReports } from '../../report/merge.ts';
import { failsTheRun } from '../../report/model.ts';
import type { NamedReport } from '../../report/results.ts';
import { loadJudgedReport } from '../load-report.ts';
import { writeOutput } from '../output.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';

export interface MergeOptions extends ReportOutputs {
  baseline?: string;
  updateBaseline?: boolean;
  allowFixes?: boolean;
}

export async function runMerge(paths: string[], options: MergeOptions): Promise<number> {
  return 0;
}
