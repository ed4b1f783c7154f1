/** The files that a command reads and writes, so that it never writes over one that it reads. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from './errors.ts';

/** By a file's identity: how the user named it as an output, such as `--json out.json`. */
const outputs = new Map<string, string>();
const refusals = new Map<string, UserError>();

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The same for every name of one file. Undefined for a device such as /dev/null, which loses nothing. */
export function identityOf(path: string): string | undefined {
  if (!existsSync(path)) return realPath(resolve(path));
  const file = statSync(path, { bigint: true });
  return file.isFile() ? `${file.dev}:${file.ino}` : undefined;
}

export function noteOutput(path: string, flag: string): void {
  const identity = identityOf(path);
  if (identity) outputs.set(identity, `${flag} ${path}`);
}

/** Throws if the file is also an output. `what` is such as `the test file`. */
export function noteInput(path: string, what: string): void {
  const identity = outputs.size > 0 && identityOf(path);
  if (!identity || !outputs.has(identity)) return;
  const refusal = `${outputs.get(identity)} would overwrite ${what} ${path}: give it another file`;
  refusals.set(identity, new UserError(refusal));
  refuseIfInput(path);
}

export function isInput(path: string): boolean {
  return refusals.has(identityOf(path) ?? '');
}

/** For just before a write, since a caller of `noteInput` may have caught its error. */
export function refuseIfInput(path: string): void {
  const refusal = refusals.size > 0 && refusals.get(identityOf(path) ?? '');
  if (refusal) throw refusal;
}
