/** A whole run: from options to a report. */
import { failsTheRun, type DeviceRecord, type Report, type Result, type Selection } from '../report/model.ts';
import { counted, groupBy } from '../report/results.ts';
import { disprovedClaims } from './claims.ts';
import { newReport } from '../report/new-report.ts';
import { Execution } from './execution.ts';
import { backendsOf, type Survey } from './machine.ts';
import type { RunOptions } from './options.ts';
import { queryFactsFor } from './saved.ts';
import type { DeviceFilters } from './selection.ts';

export interface Run {
  report: Report;
  /** Absent when no test needed a device. */
  survey?: Survey;
  ids: string[];
}

export async function runTests(options: RunOptions): Promise<Run> {
  const start = performance.now();
  const execution = new Execution(options);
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
  const { survey } = execution;
  for (const subject of survey?.subjects ?? []) {
    const { record, features, startFailure } = subject;
    if (record.kind === 'device') {
      const list = features.list();
      const disproved = disprovedClaims(
        list,
        subject,
        collector.resultsOf(record),
        collector.passedUnder(record),
      );
      record.features = { ...list, ...(disproved.length > 0 && { disproved }) };
    }
    // The bundled suites have a check for this. Other files may never look.
    if (startFailure && survey?.hasDevice && options.paths.length > 0 && !hasFailure(record, results))
      problems.push(`${record.name} did not start: ${startFailure}`);
  }
  problems.push(...impossibilities(results));
  const selection = selectionOf(options, survey);
  const queries = { ...queryFactsFor(devices), ...options.recording?.queries };
  const report = newReport(start, {
    complete: !interruption,
    problems,
    selection,
    queries,
    schemas: execution.schemas,
    devices,
    results: options.recording ? withRecordedSkips(results, options.recording) : results,
  });
  const ids = options.showTests
    ? [...new Set(devices.flatMap((record) => collector.idsOf(record)))].sort()
    : [];
  return { report, survey, ids };
}

function impossibilities(results: Result[]): string[] {
  const impossible = results.filter(({ notJudged }) => notJudged === 'impossible');
  return [...groupBy(impossible, ({ message }) => message)].map(([message, [first, ...others]]) => {
    const more = others.length > 0 ? ` and ${counted(others.length, 'other check')}` : '';
    return `cannot run ${first!.id}${more}: ${message}`;
  });
}

function hasFailure({ id }: DeviceRecord, results: Result[]): boolean {
  return results.some(({ device, status }) => device === id && failsTheRun(status));
}

/** What was asked for, so that a later merge or replay can hold the report to it. */
function selectionOf(options: RunOptions, survey: Survey | undefined): Selection {
  const recorded = options.recording?.selection;
  const leftOut = [...(recorded?.leftOut ?? []), ...(survey?.leftOut ?? [])];
  const chosen = <Flag extends keyof DeviceFilters>(flag: Flag): DeviceFilters[Flag] =>
    (options.filters[flag].length === 0 && recorded?.devices ? recorded.devices : options.filters)[flag];
  const devices = { platform: chosen('platform'), device: chosen('device'), type: chosen('type') };
  return {
    ...options.selection,
    backends: backendsOf(options),
    ...(Object.values(devices).flat().length > 0 && { devices }),
    ...(leftOut.length > 0 && { leftOut }),
  };
}

/** A check that a baseline kept from being probed still says so, lest another baseline take it for run. */
function withRecordedSkips(results: Result[], recording: Report): Result[] {
  const keyOf = ({ device, id }: Result): string => `${device} ${id}`;
  const skipped = new Set(recording.results.filter(({ listed }) => listed === 'SKIP').map(keyOf));
  return results.map((result) =>
    result.notJudged === 'left-out' && skipped.has(keyOf(result)) ? { ...result, listed: 'SKIP' } : result,
  );
}
