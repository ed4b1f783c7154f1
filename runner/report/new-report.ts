import { version } from '../../package.json';
import { REPORT_FORMAT, type Report } from './model.ts';
import { countEntries } from './results.ts';

type Content = Pick<Report, 'selection' | 'devices' | 'results'> &
  Partial<Pick<Report, 'complete' | 'problems' | 'queries' | 'schemas'>>;

function sortedByKey<T>(map: Record<string, T>): Record<string, T> {
  const keys = Object.keys(map).sort();
  return Object.fromEntries(keys.map((key) => [key, map[key] as T]));
}

/** The report of work that began at `start`, a reading of `performance.now()`. */
export function newReport(
  start: number,
  { complete = true, problems = [], queries = {}, schemas, selection, devices, results }: Content,
): Report {
  return {
    format: REPORT_FORMAT,
    version,
    complete,
    problems,
    selection,
    seconds: Math.round(performance.now() - start) / 1000,
    queries,
    ...(schemas?.length && { schemas }),
    // Evidence arrives in an order that depends on timing.
    devices: devices.map((record) => ({
      ...record,
      evidence: sortedByKey(record.evidence),
      entryCount: selection.replayed ? record.entryCount : countEntries(record),
    })),
    results,
  };
}
