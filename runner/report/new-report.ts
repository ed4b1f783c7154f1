import { version } from '../../package.json';
import { concealMachine } from './identifiers.ts';
import { REPORT_FORMAT, type Report } from './model.ts';

type Content = Pick<Report, 'selection' | 'devices' | 'results'> &
  Partial<Pick<Report, 'complete' | 'problems' | 'queries' | 'schemas'>>;

/** The report of work that began at `start`, a reading of `performance.now()`. Nothing in it is hidden yet. */
export function draftReport(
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
    devices,
    results,
  };
}

/** The same, fit to be shared. Baselines, bug reports and the console all take their text from it. */
export function newReport(start: number, content: Content): Report {
  return concealMachine(draftReport(start, content));
}
