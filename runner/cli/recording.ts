import { inputName, readInputFile } from '../report/input-file.ts';
import { looksLikeReport, parseReport } from '../report/json.ts';
import type { Report } from '../report/model.ts';
import { migrate } from '../run/migrations.ts';
import { queryFactsFor } from '../run/saved.ts';

/** Reads a report, or a clinfo dump as a report with no results. */
export async function loadRecording(path: string): Promise<Report> {
  const text = readInputFile(path);
  if (looksLikeReport(text) || !/\S/.test(text)) return readReport(text, inputName(path));
  const dump = (await import('../opencl/clinfo/index.ts')).importDump(text, inputName(path));
  return { ...dump, queries: queryFactsFor(dump.devices) };
}

export function readReport(text: string, fileName: string): Report {
  return parseReport(text, fileName, migrate);
}

/** For judging again. */
export async function loadReplayable(path: string): Promise<Report> {
  const recording = await loadRecording(path);
  // The next baseline will find lost features for itself, and a check that did not apply has no verdict to keep.
  const results = recording.results.filter(
    ({ lostFeature, needs, listed }) => !lostFeature && (!needs || listed),
  );
  return { ...recording, results };
}
