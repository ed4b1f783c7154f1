import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchDir } from './paths.ts';

/** A new folder that holds these files, by relative path. */
export function folderOf(files: Record<string, string | Buffer>, name = 'suite'): string {
  const folder = join(scratchDir(), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
