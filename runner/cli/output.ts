import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, UserError } from '../errors.ts';

export const STANDARD_OUTPUT = '-';

/** Replaces a file whole or leaves it as it was. */
export function writeOutput(path: string, text: string): void {
  if (path === STANDARD_OUTPUT) {
    process.stdout.write(text);
    return;
  }
  try {
    mkdirSync(dirname(path), { recursive: true });
    // Renaming over a pipe or a device, such as /dev/null, would destroy it.
    const isSpecial = existsSync(path) && !statSync(path).isFile();
    if (isSpecial) writeFileSync(path, text);
    // The library's own write ignores a short count, so a full disk would cut the file without an error.
    else writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
