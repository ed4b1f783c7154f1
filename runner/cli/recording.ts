import { inputName, readInputFile } from '../report/input-file.ts';
import { looksLikeReport, parseReport } from '../report/json.ts';
import type { Report } from '../report/model.ts';
import { refuseDamaged } from '../run/recorded.ts';

/** Reads what `--from` and `diff` take: a report, or a clinfo dump as a report with no results. */
export async function loadRecording(path: string): Promise<Report> {
  const text = readInputFile(path);
  if (looksLikeReport(text) || !/\S/.test(text)) return readReport(text, inputName(path));
  return (await import('../opencl/clinfo/index.ts')).importDump(text, inputName(path));
}

export function readReport(text: string, fileName: string): Promise<Report> {
  return parseReport(text, fileName, async (report) =>
    (await import('../run/format-1.ts')).migrateFormat1(report),
  );
}

/** For judging again, which needs the evidence. */
export async function loadReplayable(path: string): Promise<Report> {
  const recording = await loadRecording(path);
  refuseDamaged(recording, inputName(path));
  return recording;
}
