/** A whole run: from options to a report. */
import type { DeviceRecord, Report } from '../report/model.ts';
import { newReport } from '../report/new-report.ts';
import { Machine, type Survey } from './machine.ts';
import type { RunOptions } from './options.ts';
import { queryFactsFor } from './saved.ts';

export interface Run {
  report: Report;
  /** Absent when no test needed a device. */
  survey?: Survey;
  ids: string[];
}

export async function runTests(options: RunOptions): Promise<Run> {
  const start = performance.now();
  const namesDevices =
    [options.backends, options.icds, options.require, ...Object.values(options.filters)].flat().length > 0;
  // The probes start first, and load their drivers while the rest of the runner loads.
  const machine =
    options.paths.length === 0 || namesDevices || options.recording ? new Machine(options) : undefined;
  const execution = new (await import('./execution.ts')).Execution(options, machine);
  const { collector, host, problems } = execution;
  let interruption: string | void;
  let devices: DeviceRecord[];
  let results: Report['results'];
  try {
    interruption = await Promise.race([
      execution.run(),
      ...(options.interruption ? [options.interruption] : []),
    ]);
    devices = (execution.survey?.subjects ?? []).map(({ record }) => record);
    if (collector.idsOf(host).length > 0) devices.push(host);
    // Taken before the children are stopped, which would make the unfinished tests fail.
    results = devices.flatMap((record) => collector.resultsOf(record));
  } finally {
    await execution.close();
  }
  if (interruption) problems.push(`interrupted by ${interruption}`);
  const leftOut = execution.survey?.leftOut ?? [];
  const selection = { ...options.selection, ...(leftOut.length > 0 && { leftOut }) };
  const queries = { ...queryFactsFor(devices), ...options.recording?.queries };
  const report = newReport(start, {
    complete: !interruption,
    problems,
    selection,
    queries,
    devices,
    results,
  });
  const ids = options.showTests
    ? [...new Set(devices.flatMap((record) => collector.idsOf(record)))].sort()
    : [];
  return { report, survey: execution.survey, ids };
}
