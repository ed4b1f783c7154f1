import { concealMachine } from '../report/identifiers.ts';
import type { Report } from '../report/model.ts';
import { runTests } from '../run/run.ts';
import { loadRecording } from './recording.ts';
import { runOptions } from './run-options.ts';

/** What `merge` and `diff` take: a saved report as it is, or a dump with the results that the bundled suites give it. */
export async function loadJudgedReport(path: string): Promise<Report> {
  const recording = await loadRecording(path);
  if (recording.results.length > 0 || !recording.devices.some(({ importedFrom }) => importedFrom))
    return concealMachine(recording);
  const { report } = await runTests(runOptions([], {}, recording));
  const { queries, devices, results } = report;
  return concealMachine({ ...recording, queries, devices, results });
}
