/** The recordings of real drivers in fixtures/, with the faults that their baselines list. */
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readBaseline, type Entry } from '../../runner/report/baseline/file.ts';
import { PACKAGE_ROOT } from '../../runner/paths.ts';

export interface KnownFault extends Entry {
  /** The comment above its group. */
  reason?: string;
}

export interface RecordedDriver {
  name: string;
  recording: string;
  baseline: string;
  faults: KnownFault[];
}

const RECORDINGS = join(PACKAGE_ROOT, 'fixtures/recordings');

export function recordingPath(name: string): string {
  return join(RECORDINGS, `${name}.json.gz`);
}

export function baselinePath(name: string): string {
  return join(PACKAGE_ROOT, 'fixtures/baselines', `${name}.txt`);
}

export function recordedNames(): string[] {
  return readdirSync(RECORDINGS)
    .sort()
    .map((file) => basename(file, '.json.gz'));
}

export function recordedDrivers(): RecordedDriver[] {
  return recordedNames().map((name) => {
    const baseline = baselinePath(name);
    const faults = readBaseline(baseline)
      .blocks.flatMap(({ groups }) => groups)
      .flatMap(({ comments, entries }) =>
        entries.map((entry) => ({ ...entry, reason: comments.at(-1)?.replace(/^#+ /, '') })),
      );
    return { name, recording: recordingPath(name), baseline, faults };
  });
}
