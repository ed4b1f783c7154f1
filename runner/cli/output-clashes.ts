/** Refuses, before any work, a command that would write over a file that it reads or writes. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../errors.ts';
import { descriptorOf, STANDARD_OUTPUT } from './output.ts';

/** How the user named a file, such as `--json`, and its path. */
export type NamedPath = [label: string, path: string];

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The same for every name of one file. Undefined for a device such as /dev/null, which loses nothing. */
function identityOf(path: string): string | undefined {
  if (!existsSync(path)) return realPath(resolve(path));
  const file = statSync(path, { bigint: true });
  return file.isFile() ? `${file.dev}:${file.ino}` : undefined;
}

export function refuseClashes(outputs: NamedPath[], inputs: NamedPath[]): void {
  const read = new Map(
    inputs.filter(([, path]) => path !== STANDARD_OUTPUT).map((input) => [identityOf(input[1]), input]),
  );
  const written = new Map<string | number, string>();
  for (const [label, path] of outputs) {
    const file = path === STANDARD_OUTPUT ? undefined : identityOf(path);
    const input = file && read.get(file);
    if (input)
      throw new UserError(`${label} ${path} would overwrite ${input.join(' ')}: give it another file`);
    const target = descriptorOf(path) ?? file;
    if (target === undefined) continue;
    if (written.has(target))
      throw new UserError(
        `${written.get(target)} and ${label} would both write to ${target === 1 ? 'standard output' : path}`,
      );
    written.set(target, label);
  }
}
