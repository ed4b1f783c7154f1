import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadRecording } from '../../runner/cli/recording.ts';
import { condaPrefix, DRIVERS, type DriverName } from '../support/drivers.ts';
import { CACHE, ROOT, scratchDir } from '../support/paths.ts';

export type Version = '2025.1.0' | '2025.3.2';

/** Compiled probes outlive the tests, outside the user's own cache. */
export const ENV = { XDG_CACHE_HOME: CACHE, RUSTICL_ENABLE: 'llvmpipe' };

export const rootOf = (version: Version) => condaPrefix(`sycl-${version}`);

export const icds = (...drivers: DriverName[]) => drivers.flatMap((name) => ['--icd', DRIVERS[name].icd]);

export function on(version: Version, ...drivers: DriverName[]) {
  return ['--backend', 'sycl', '--sycl-root', rootOf(version), ...icds(...drivers)];
}

export const recordingPath = (name: string) => join(ROOT, 'fixtures/recordings', `sycl-${name}.json.gz`);

export const recording = (name: string) => loadRecording(recordingPath(name));

/** Writes files into a new folder. Those that start with #! can be run. */
export function folderWith(files: Record<string, string>) {
  const folder = scratchDir();
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  return folder;
}
