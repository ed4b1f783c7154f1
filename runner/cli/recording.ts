import { inputName, readInputFile } from '../report/input-file.ts';
import { parseReport } from '../report/json.ts';
import type { Report } from '../report/model.ts';

/** Reads what `--from` and `diff` take. */
export async function loadRecording(path: string): Promise<Report> {
  return parseReport(readInputFile(path), inputName(path));
}
