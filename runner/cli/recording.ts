import { loadBackends } from '../backends.ts';
import { concealMachine } from '../report/identifiers.ts';
import { inputName, readInputFile } from '../report/input-file.ts';
import { looksLikeReport, parseReport, type Reading } from '../report/json.ts';
import type { Report } from '../report/model.ts';
import { refuseDamaged } from '../run/recorded.ts';
import { queryFactsFor } from '../run/saved.ts';

/** Reads what `--from` and `diff` take: a report, or a clinfo dump as a report with no results. */
export async function loadRecording(path: string, reading?: Reading): Promise<Report> {
  const text = readInputFile(path);
  if (looksLikeReport(text) || !/\S/.test(text)) return readReport(text, inputName(path), reading);
  const dump = (await import('../opencl/clinfo/index.ts')).importDump(text, inputName(path));
  await loadBackends(dump.devices.map(({ backend }) => backend));
  return concealMachine({ ...dump, queries: queryFactsFor(dump.devices) });
}

export async function readReport(text: string, fileName: string, reading?: Reading): Promise<Report> {
  const report = await parseReport(
    text,
    fileName,
    async (old) => (await import('../run/format-1.ts')).migrateFormat1(old),
    reading,
  );
  return concealMachine(report);
}

/** For judging again, which needs the evidence. */
export async function loadReplayable(path: string): Promise<Report> {
  const recording = await loadRecording(path);
  refuseDamaged(recording, inputName(path));
  // A baseline made these, and the next one will make its own.
  return { ...recording, results: recording.results.filter(({ lostFeature }) => !lostFeature) };
}
