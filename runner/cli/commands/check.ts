/** The default command: runs tests, gates them on a baseline, and writes the reports. */
import { join } from 'node:path';
import { isatty } from 'node:tty';
import type { Section } from '../../report/baseline/index.ts';
import { EXIT } from '../../errors.ts';
import type { ConsoleOptions } from '../../report/console.ts';
import { backendsOf } from '../../run/machine.ts';
import { isWithinSelection } from '../../run/selection.ts';
import type { RunOptions } from '../../run/options.ts';
import { runTests, type Run } from '../../run/run.ts';
import { printableLines } from '../../terminal.ts';
import { complain } from '../complain.ts';
import type { GateFlags } from '../gate.ts';
import { readRecording } from '../machine-options.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';
import { runOptions, type RunFlags } from '../run-options.ts';

export interface CheckFlags extends RunFlags, GateFlags, ReportOutputs, ConsoleOptions {
  skipIfNoDevice?: boolean;
}

function outputsOf({ json, junit, tap, html }: CheckFlags): ReportOutputs {
  const artifacts = process.env.AUTOPKGTEST_ARTIFACTS;
  const artifact = (name: string): string | undefined => (artifacts ? join(artifacts, name) : undefined);
  return { json: json ?? artifact('infocheck.json'), junit: junit ?? artifact('infocheck.xml'), tap, html };
}

function interruption(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve(signal));
  });
}

async function runWithProgress(options: RunOptions, isShown: boolean): Promise<Run> {
  const progress = isShown ? (await import('../progress.ts')).startProgressBar('Testing') : undefined;
  return runTests({ ...options, progress, interruption: interruption() }).finally(() => progress?.stop());
}

export async function runCheck(paths: string[], flags: CheckFlags): Promise<number> {
  // Loaded only now if it is needed now, since it would delay the probes.
  const gating = (): Promise<typeof import('../gate.ts')> => import('../gate.ts');
  const isGated = flags.baseline !== undefined || flags.updateBaseline || flags.allowFixes;
  const baseline = isGated ? (await gating()).baselineOf(flags) : undefined;
  const recording = await readRecording(flags);
  const outputs = outputsOf(flags);
  const hasConsole = !takesStandardOutput(Object.values(outputs));
  const print = (text: string): unknown => hasConsole && process.stdout.write(text);
  const options = runOptions(paths, flags, recording);
  if (baseline)
    options.skippedIds = (await import('../../report/baseline/index.ts')).skippedIds.bind(null, baseline);

  const [run, { conclude }] = await Promise.all([
    runWithProgress(options, hasConsole && isatty(1) && !flags.quiet),
    gating(),
  ]);
  const { survey, report } = run;
  if (recording && !recording.complete) {
    report.complete = false;
    report.problems.push(
      `${flags.from} is incomplete, and was judged as far as it goes`,
      ...recording.problems,
    );
  }
  if (survey && !survey.hasDevice) {
    if (flags.skipIfNoDevice && survey.troubles.length === 0 && report.complete) {
      print(`Skipped: ${printableLines(survey.shortfalls.join('\n'))}\n`);
      await writeReportOutputs(report, outputs);
      return EXIT.noDevice;
    }
    report.problems.unshift(...survey.troubles);
  }
  if (flags.showTests) {
    print(run.ids.map((id) => `${id}\n`).join(''));
    complain(...report.problems);
    return report.problems.length > 0 ? EXIT.trouble : EXIT.clean;
  }

  const isSelected = (section: Section): boolean =>
    isWithinSelection(section, backendsOf(options), options.filters);
  return conclude(report, baseline, { ...flags, ...outputs }, isSelected);
}
