import { version } from '../../package.json';
import { concealMachine } from './identifiers.ts';
import { REPORT_FORMAT, type Report } from './model.ts';

type Content = Pick<Report, 'selection' | 'devices' | 'results'> &
  Partial<Pick<Report, 'complete' | 'problems' | 'queries' | 'schemas'>>;

/** The report of work that began at `start`, a reading of `performance.now()`. It can be shared. */
export function newReport(
  start: number,
  { complete = true, problems = [], queries = {}, schemas, selection, devices, results }: Content,
): Report {
  return concealMachine({
    format: REPORT_FORMAT,
    version,
    complete,
    problems,
    selection,
    seconds: Math.round(performance.now() - start) / 1000,
    queries,
    ...(schemas?.length && { schemas }),
    devices,
    results,
  });
}
