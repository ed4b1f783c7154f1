/** Judges edited recordings in this process, which is quick enough to break each rule in turn. */
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { loadRecording } from '../../runner/cli/recording.ts';
import { runOptions } from '../../runner/cli/run-options.ts';
import type { Evidence } from '../../runner/opencl/recipe.ts';
import type { DeviceRecord, Report } from '../../runner/report/model.ts';
import { bundledDeclarations } from '../../runner/run/declarations.ts';
import { runTests } from '../../runner/run/run.ts';
import { recordingPath } from '../../scripts/recordings/drivers.ts';
import { runReport, scratchDir } from './cli.ts';
import { DRIVERS, type DriverName } from './drivers.ts';

const recordings = new Map<string, Promise<Report>>();

/** The file of a real driver's recording in fixtures/, such as that of `pocl-3.1`. */
export const recordingFile = recordingPath;

export const savedRecording = (name: string) => loadRecording(recordingFile(name));

/** The report of a whole run of an installed driver. It is made once for all test files, in whichever process asks first. */
export async function liveReportFile(name: DriverName): Promise<string> {
  const file = join((process.env.INFOCHECK_TEST_SHARED ??= scratchDir()), `${name}.json`);
  const unlock = await lock(file, {
    realpath: false,
    stale: 600_000,
    retries: { forever: true, minTimeout: 500, maxTimeout: 500 },
  });
  try {
    const { icd, env } = DRIVERS[name];
    if (!existsSync(file)) copyFileSync((await runReport(['--icd', icd], { env })).reportFile, file);
    return file;
  } finally {
    await unlock();
  }
}

export function liveRecording(name: DriverName) {
  if (!recordings.has(name)) recordings.set(name, liveReportFile(name).then(loadRecording));
  return recordings.get(name)!;
}

export interface Editable {
  platform: DeviceRecord;
  device: DeviceRecord;
}

export const evidenceOf = ({ evidence }: DeviceRecord) => Object.values(evidence ?? {}) as Evidence[];

/** What today's suites say of a recording, whose records the new report shares. */
export async function judgeAgain(recording: Report, filter?: string): Promise<Report> {
  return (await runTests(runOptions([], { filter }, recording))).report;
}

/** `recording` comes from `loadRecording`, and `edit` gets copies. A platform's or device's own answers are judged from `values` and `errors`. */
export async function replay(
  recording: Report,
  edit: (records: Editable) => void = () => {},
  filter?: string,
) {
  const devices: DeviceRecord[] = structuredClone(recording.devices);
  const first = (kind: string) => devices.find((record) => record.kind === kind)!;
  edit({ platform: first('platform'), device: first('device') });
  return judgeAgain({ ...recording, devices }, filter);
}

/** The one result of a check on an edited recording. */
export async function replayOne(recording: Report, id: string, edit?: (records: Editable) => void) {
  const { results, problems } = await replay(recording, edit, `^${id.replace(/[^\w/-]/g, '\\$&')}$`);
  if (!results[0]) throw new Error(`${id} gave no result: ${problems}`);
  return results[0];
}

/** The ids that the files under suites/ whose paths start like this declare. */
export async function idsDeclaredIn(...prefixes: string[]) {
  const declarations = await bundledDeclarations();
  return declarations
    .filter(({ file }) => prefixes.some((prefix) => file.startsWith(prefix)))
    .map(({ id }) => id);
}
