/** The default command: runs tests, gates them on a baseline, and writes the reports. */
import { EXIT } from '../../errors.ts';
import { skippedIds } from '../../report/baseline/targets.ts';
import type { ConsoleOptions } from '../../report/console.ts';
import { replayProblems } from '../../report/gate/coverage.ts';
import { exitStatusOf } from '../../report/gate/verdict.ts';
import { inputName } from '../../report/input-file.ts';
import { failsTheRun } from '../../report/model.ts';
import { runTests } from '../../run/run.ts';
import { printableLines } from '../../terminal.ts';
import { complain, print } from '../output.ts';
import { baselineOf, conclude, type GateFlags } from '../gate.ts';
import { readRecording, runOptions, shardOf, type RunFlags } from '../run-options.ts';
import { withProgress } from '../progress.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';

interface CheckFlags extends RunFlags, GateFlags, ReportOutputs, ConsoleOptions {
  skipIfNoDevice?: boolean;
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

export async function runCheck(paths: string[], flags: CheckFlags): Promise<number> {
  const baseline = baselineOf(flags);
  const recording = await readRecording(flags);
  const hasConsole = !takesStandardOutput(flags);
  const options = runOptions(paths, flags, recording);
  if (baseline) options.skippedIds = skippedIds.bind(null, baseline);

  // The bar's timer would hide from a replay that its checks have nothing left to wait for.
  const run = await withProgress('Testing', hasConsole && !flags.quiet && !recording, (progress) =>
    runTests({ ...options, progress, interruption: interruption() }),
  );
  const { survey, report } = run;
  if (recording && !flags.showTests) {
    const saved = { name: inputName(flags.from!), report: recording };
    report.complete &&= recording.complete;
    report.problems.push(...replayProblems(saved, report, shardOf(flags)));
  }
  if (survey && !survey.hasDevice) {
    // Files that need no device may have run.
    const hasFailure = report.results.some(({ status }) => failsTheRun(status));
    if (flags.skipIfNoDevice && survey.startFailures.length === 0 && report.complete && !hasFailure) {
      if (hasConsole) print(`Skipped: ${printableLines(survey.shortfalls.join('\n'))}\n`);
      await writeReportOutputs(report, flags);
      return EXIT.noDevice;
    }
    report.problems.unshift(...survey.startFailures);
  }
  if (flags.showTests) {
    if (hasConsole) print(run.ids.map((id) => `${id}\n`).join(''));
    complain(...report.problems);
    return exitStatusOf({ problems: report.problems, regressions: 0 });
  }

  return conclude(report, baseline, flags, sourceOf(flags));
}
