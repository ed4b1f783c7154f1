import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readInputFile } from '../../runner/report/input-file.ts';
import { readReport } from '../../runner/cli/recording.ts';
import { runOptions } from '../../runner/cli/run-options.ts';
import type { Report } from '../../runner/report/model.ts';
import { runTests } from '../../runner/run/run.ts';
import { ROOT, scratchDir } from '../support/paths.ts';

/** The text of a whole report as the release of that format wrote it. */
export function frozenText(backend: 'opencl' | 'sycl', format = 1) {
  return gunzipSync(readFileSync(join(ROOT, `fixtures/formats/${format}-${backend}.json.gz`))).toString();
}

export function recording(name: string) {
  return readReport(readInputFile(join(ROOT, `fixtures/recordings/${name}.json.gz`)), name);
}

export function fileOf(text: string) {
  const path = join(scratchDir(), 'report.json');
  writeFileSync(path, text);
  return path;
}

/** Judges a report again in this process. */
export async function judgedAgain(report: Report, filter?: string, paths: string[] = []) {
  return (await runTests(runOptions(paths, { filter }, report))).report;
}
