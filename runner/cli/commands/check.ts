/** The default command: runs tests, gates them on a baseline, and writes the reports. */
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { EXIT } from '../../errors.ts';
import type { ConsoleOptions } from '../../report/console.ts';
import { replayProblems } from '../../report/gate/coverage.ts';
import { exitStatusOf } from '../../report/gate/verdict.ts';
import { concealMachine } from '../../report/identifiers.ts';
import { inputName } from '../../report/input-file.ts';
import { failsTheRun } from '../../report/model.ts';
import type { RunOptions } from '../../run/options.ts';
import { runTests, type Run } from '../../run/run.ts';
import { printableLines } from '../../terminal.ts';
import { complain } from '../complain.ts';
import type { GateFlags } from '../gate.ts';
import { readRecording } from '../machine-options.ts';
import { refuseClashes, type NamedPath } from '../output-clashes.ts';
import { print } from '../output.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';
import { runOptions, shardOf, type RunFlags } from '../run-options.ts';

export interface CheckFlags extends RunFlags, GateFlags, ReportOutputs, ConsoleOptions {
  skipIfNoDevice?: boolean;
}

function outputsOf({ json, junit, tap, html, from, baseline }: CheckFlags): ReportOutputs {
  const artifacts = process.env.AUTOPKGTEST_ARTIFACTS;
  if (!artifacts) return { json, junit, tap, html };
  json ??= join(artifacts, 'infocheck.json');
  junit ??= join(artifacts, 'infocheck.xml');
  const named = (paths: Record<string, string | undefined>): NamedPath[] =>
    Object.entries(paths).flatMap(([flag, path]) => (path === undefined ? [] : [[`--${flag}`, path]]));
  refuseClashes(named({ json, junit, tap, html }), named({ from, baseline }));
  return { json, junit, tap, html };
}

const SOURCE_FLAGS = [
  'icd',
  'from',
  'agent',
  'launcher',
  'timeout',
  'schema',
  'syclCxx',
  'syclRoot',
  'syclFlags',
  'platform',
  'device',
  'type',
] as const;

function sourceOf(flags: CheckFlags): string[] {
  return SOURCE_FLAGS.flatMap((flag) => {
    const name = `--${flag.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    return [flags[flag] ?? []].flat().flatMap((value) => [name, String(value)]);
  });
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
  // Loading the gate would delay the probes, so it waits for them unless a baseline must be read first.
  const gating = (): Promise<typeof import('../gate.ts')> => import('../gate.ts');
  const isGated = flags.baseline !== undefined || flags.updateBaseline || flags.allowFixes;
  const baseline = isGated ? (await gating()).baselineOf(flags) : undefined;
  const recording = await readRecording(flags);
  const outputs = outputsOf(flags);
  const hasConsole = !takesStandardOutput(Object.values(outputs));
  const options = runOptions(paths, flags, recording);
  if (baseline)
    options.skippedIds = (await import('../../report/baseline/index.ts')).skippedIds.bind(null, baseline);

  const [run, { conclude }] = await Promise.all([
    runWithProgress(options, hasConsole && isatty(1) && !flags.quiet),
    gating(),
  ]);
  const { survey, report } = run;
  if (recording && !flags.showTests) {
    const saved = { name: inputName(flags.from!), report: recording };
    report.complete &&= recording.complete;
    report.problems.push(...replayProblems(saved, report, shardOf(flags)));
  }
  if (survey && !survey.hasDevice) {
    // Files that need no device may have run.
    const hasFailure = report.results.some(({ status }) => failsTheRun(status));
    if (flags.skipIfNoDevice && survey.troubles.length === 0 && report.complete && !hasFailure) {
      if (hasConsole) print(`Skipped: ${printableLines(survey.shortfalls.join('\n'))}\n`);
      await writeReportOutputs(concealMachine(report), outputs);
      return EXIT.noDevice;
    }
    report.problems.unshift(...survey.troubles);
  }
  if (flags.showTests) {
    if (hasConsole) print(run.ids.map((id) => `${id}\n`).join(''));
    complain(...report.problems);
    return exitStatusOf({ problems: report.problems, regressions: 0 });
  }

  return conclude(report, baseline, { ...flags, ...outputs }, sourceOf(flags));
}
