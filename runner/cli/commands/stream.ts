import type { Subject } from '../../core/subject.ts';
import { loadBackends } from '../../backends.ts';
import { queryFactsFor } from '../../run/saved.ts';
import { EXIT, UserError } from '../../errors.ts';
import { newReport } from '../../report/new-report.ts';
import {
  measurementOf,
  runStream,
  type StreamOptions,
  type StreamOutcome,
} from '../../opencl/stream/stream.ts';
import { streamTable } from '../../opencl/stream/table.ts';
import { openclView, type OpenclDevice } from '../../opencl/suite/roots.ts';
import { Verdict } from '../../core/suite/verdict.ts';
import type { DeviceFlags } from '../options.ts';
import { print } from '../output.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';
import { withSurvey } from '../surveyed.ts';

type StreamFlags = DeviceFlags & StreamOptions & ReportOutputs;

async function measure(device: Subject, flags: StreamFlags, showsProgress: boolean): Promise<StreamOutcome> {
  const bar = showsProgress ? (await import('../progress.ts')).startProgressBar('Measuring') : undefined;
  try {
    return await runStream(openclView(device) as OpenclDevice, flags, (finished, total) =>
      bar?.update(finished, total),
    );
  } catch (error) {
    throw error instanceof Verdict ? new UserError(`could not measure: ${error.message}`) : error;
  } finally {
    bar?.stop();
  }
}

export async function runStreamCommand(flags: StreamFlags): Promise<number> {
  if (flags.backend?.includes('sycl')) throw new UserError('stream runs on OpenCL devices');
  const start = performance.now();
  const hasConsole = !takesStandardOutput([flags.json, flags.junit, flags.tap, flags.html]);
  let verdict: number = EXIT.clean;
  const status = await withSurvey(flags, { listOnly: false }, async ({ subjects, shortfalls }) => {
    const device = subjects.find(({ record }) => record.kind === 'device');
    if (!device?.platform || shortfalls.length > 0) return;
    const both = [device.platform, device];
    await Promise.all(both.map((subject) => subject.takeInventory(new Set())));
    // The report keeps the device's answers, and not the thousands of launches that follow.
    const records = both.map(({ record }) => ({ ...record, evidence: { ...record.evidence } }));
    const outcome = await measure(device, flags, hasConsole && process.stdout.isTTY);
    const { wrongResult, timings, arrayBytes, length } = outcome;
    if (wrongResult) verdict = EXIT.unexpected;
    else
      Object.assign(records[1] ?? {}, {
        measurements: timings.map((one) => measurementOf(one, arrayBytes, flags.precision)),
      });
    if (hasConsole) print(streamTable(device.record, flags, outcome));
    const id = `opencl/stream/${flags.precision}`;
    const selection = {
      filter: `^${id}$`,
      params: { 'array-size': String(length), repeats: String(flags.repeats) },
    };
    const result = {
      id,
      device: device.record.id,
      status: wrongResult ? ('FAIL' as const) : ('PASS' as const),
      message: wrongResult,
    };
    await loadBackends(['opencl']);
    const queries = queryFactsFor(records);
    await writeReportOutputs(
      newReport(start, { selection, queries, devices: records, results: [result] }),
      flags,
    );
  });
  return Math.max(status, verdict);
}
