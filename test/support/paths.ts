import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CACHE = join(ROOT, '.cache');

let scratchRoot: string | undefined;

/** A new, empty folder that is removed when the tests end. Other users may read it. */
export function scratchDir(): string {
  if (!scratchRoot) {
    const root = (scratchRoot = readableTempDir(join(tmpdir(), 'self-test-')));
    process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  }
  return readableTempDir(join(scratchRoot, 'dir-'));
}

function readableTempDir(prefix: string): string {
  const folder = mkdtempSync(prefix);
  chmodSync(folder, 0o755);
  return folder;
}
