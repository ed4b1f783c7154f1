/** The recordings of real drivers in fixtures/, with the faults that their baselines list. */
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readBaseline, type Entry } from '../../runner/report/baseline/file.ts';
import { PACKAGE_ROOT } from '../../runner/paths.ts';

export interface KnownFault extends Entry {
  /** The comment line just above it. */
  reason?: string;
}

export interface RecordedDriver {
  name: string;
  recording: string;
  baseline: string;
  faults: KnownFault[];
}

export function recordedDrivers(): RecordedDriver[] {
  const fixtures = join(PACKAGE_ROOT, 'fixtures');
  return readdirSync(join(fixtures, 'recordings'))
    .sort()
    .map((file) => {
      const name = basename(file, '.json');
      const baseline = join(fixtures, 'baselines', `${name}.txt`);
      const lines = readBaseline(baseline).blocks.flatMap((block) => block.lines);
      const faults = lines.flatMap(({ entry }, index) =>
        entry ? { ...entry, reason: /^# (.*)/.exec(lines[index - 1]?.text ?? '')?.[1] } : [],
      );
      return { name, recording: join(fixtures, 'recordings', file), baseline, faults };
    });
}
