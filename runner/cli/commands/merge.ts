import { existsSync, realpathSync, statSync } from 'node:fs';
import { UserError } from '../../errors.ts';
import type { ConsoleOptions } from '../../report/console.ts';
import { UNSAVED_MERGE } from '../../report/console/summary.ts';
import type { Scope } from '../../report/gate/unmatched.ts';
import { inputName, MAX_FILE_MIB } from '../../report/input-file.ts';
import { mergeReports } from '../../report/merge.ts';
import type { NamedReport } from '../../report/results.ts';
import { baselineOf, conclude, type GateFlags } from '../gate.ts';
import { loadJudgedReport } from '../load-report.ts';
import type { ReportOutputs } from '../report-outputs.ts';

export async function runMerge(
  paths: string[],
  flags: ReportOutputs & GateFlags & ConsoleOptions & Scope,
): Promise<number> {
  const baseline = baselineOf(flags);
  refuseRepeatsAndExcess(paths);
  const inputs: NamedReport[] = [];
  for (const path of paths) inputs.push({ name: inputName(path), report: await loadJudgedReport(path) });
  const whole = flags.json ?? (paths.length === 1 ? paths[0]! : UNSAVED_MERGE);
  // The reports' own flags say nothing of a machine whose report is missing.
  return conclude(mergeReports(inputs), baseline, flags, ['--from', whole], flags);
}

/** The merged report is about as large as its inputs together, and must be readable again. */
function refuseRepeatsAndExcess(paths: string[]): void {
  const sizes = new Map<string, number>();
  for (const path of paths) {
    const file = existsSync(path) ? statSync(path) : undefined;
    const name = file?.isFile() ? realpathSync(path) : path;
    if (sizes.has(name)) throw new UserError(`${inputName(path)} is given twice`);
    sizes.set(name, file?.size ?? 0);
  }
  const mebibytes = [...sizes.values()].reduce((sum, size) => sum + size, 0) / 2 ** 20;
  if (mebibytes > MAX_FILE_MIB) {
    throw new UserError(
      `the files hold ${Math.ceil(mebibytes)} MiB together, and the limit for one merge is ${MAX_FILE_MIB} MiB: merge fewer at a time`,
    );
  }
}
