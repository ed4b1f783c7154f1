import { inputName, readInputFile } from '../report/input-file.ts';
import { looksLikeReport, parseReport } from '../report/json.ts';
import type { Report } from '../report/model.ts';

/** Reads what `--from` and `diff` take: a report, or a clinfo dump as a report with no results. */
export async function loadRecording(path: string): Promise<Report> {
  const text = readInputFile(path);
  if (looksLikeReport(text) || !/\S/.test(text)) return parseReport(text, inputName(path));
  return (await import('../backends/clinfo/index.ts')).importDump(text, inputName(path));
}
