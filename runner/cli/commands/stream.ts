import type { Subject } from '../../core/subject.ts';
import { queryFactsFor } from '../../run/saved.ts';
import { EXIT, UserError } from '../../errors.ts';
import type { DeviceRecord } from '../../report/model.ts';
import { newReport } from '../../report/new-report.ts';
import { measurementOf, runStream, type StreamOptions } from '../../opencl/stream/stream.ts';
import { streamTable } from '../../opencl/stream/table.ts';
import { openclView, type OpenclDevice } from '../../opencl/suite/roots.ts';
import { Verdict } from '../../core/suite/verdict.ts';
import type { DeviceFlags } from '../options.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { takesStandardOutput, writeReportOutputs, type ReportOutputs } from '../report-outputs.ts';
import { endWith, withSurvey } from '../survey.ts';

type StreamFlags = DeviceFlags & StreamOptions & ReportOutputs;

/** The report keeps the subject's answers, and not the thousands of launches that follow. */
function snapshotOf({ record }: Subject): DeviceRecord {
  return { ...record, evidence: { ...record.evidence } };
}

/** Shows the timings and writes the reports. Gives the exit status. */
async function streamOn(
  device: Subject,
  platform: Subject,
  flags: StreamFlags,
  start: number,
): Promise<number> {
  const hasConsole = !takesStandardOutput(flags);
  await Promise.all([platform, device].map((subject) => subject.takeInventory(new Set())));
  const [platformRecord, record] = [snapshotOf(platform), snapshotOf(device)];
  const run = await withProgress('Measuring', hasConsole, (progress) =>
    runStream(openclView(device) as OpenclDevice, flags, progress?.update),
  ).catch((error) => {
    throw error instanceof Verdict ? new UserError(`could not measure: ${error.message}`) : error;
  });
  const { wrongResult, timings, arrayBytes, length } = run;
  if (!wrongResult)
    record.measurements = timings.map((one) => measurementOf(one, arrayBytes, flags.precision));
  if (hasConsole) print(streamTable(device.record, flags, run));
  const id = `opencl/stream/${flags.precision}`;
  const devices = [platformRecord, record];
  const report = newReport(start, {
    selection: {
      filter: `^${id}$`,
      params: { 'array-size': String(length), repeats: String(flags.repeats) },
    },
    queries: queryFactsFor(devices),
    devices,
    results: [{ id, device: record.id, status: wrongResult ? 'FAIL' : 'PASS', message: wrongResult }],
  });
  await writeReportOutputs(report, flags);
  return wrongResult ? EXIT.unexpected : EXIT.clean;
}

export async function runStreamCommand(flags: StreamFlags): Promise<number> {
  if (flags.backend?.includes('sycl')) throw new UserError('stream runs on OpenCL devices');
  const start = performance.now();
  let status: number = EXIT.clean;
  const survey = await withSurvey(flags, { listOnly: false }, async ({ subjects, shortfalls }) => {
    const device = subjects.find(({ record }) => record.kind === 'device');
    if (device?.platform && shortfalls.length === 0)
      status = await streamOn(device, device.platform, flags, start);
  });
  return Math.max(status, endWith([...survey.problems, ...survey.shortfalls]));
}
