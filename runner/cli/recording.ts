import { loadBackends } from '../backends.ts';
import { concealMachine } from '../report/identifiers.ts';
import { inputName, readInputBytes, readInputFile } from '../report/input-file.ts';
import { looksLikeReport, parseReport, type Migration } from '../report/json.ts';
import type { Report } from '../report/model.ts';
import { cutEvidence } from '../report/packed-evidence.ts';
import { refuseDamaged } from '../run/recorded.ts';
import { queryFactsFor } from '../run/saved.ts';

/** Reads a report, or a clinfo dump as a report with no results. */
export async function loadRecording(path: string, bytes = readInputBytes(path)): Promise<Report> {
  const text = readInputFile(path, bytes);
  if (looksLikeReport(text) || !/\S/.test(text)) return readReport(text, inputName(path));
  const dump = (await import('../opencl/clinfo/index.ts')).importDump(text, inputName(path));
  await loadBackends(dump.devices.map(({ backend }) => backend));
  return concealMachine({ ...dump, queries: queryFactsFor(dump.devices) });
}

/** Like `loadRecording`, but evidence that matches its checksum stays packed. */
export async function loadPacked(path: string): Promise<Report> {
  const bytes = readInputBytes(path);
  const { rest, texts } = cutEvidence(bytes);
  try {
    if (texts.length > 0) return await readReport(readInputFile(path, rest), inputName(path), texts);
  } catch {
    // Only a reading of the whole text can say where the mistake is.
  }
  return loadRecording(path, bytes);
}

export async function readReport(text: string, fileName: string, evidence?: Buffer[]): Promise<Report> {
  const migrate: Migration = async (old) => (await import('../run/format-1.ts')).migrateFormat1(old);
  return concealMachine(await parseReport(text, fileName, migrate, evidence));
}

/** For judging again, which needs the evidence. */
export async function loadReplayable(path: string): Promise<Report> {
  const recording = await loadPacked(path);
  refuseDamaged(recording, inputName(path));
  // The next baseline will find lost features for itself, and a check that did not apply has no verdict to keep.
  const results = recording.results.filter(
    ({ lostFeature, needs, listed }) => !lostFeature && (!needs || listed),
  );
  return { ...recording, results };
}
