import { appendFileSync, fstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, UserError } from '../errors.ts';
import { refuseIfInput } from '../file-uses.ts';
import { printableLines } from '../terminal.ts';

export const STANDARD_OUTPUT = '-';

const DESCRIPTOR_PATH = /^\/(?:dev\/std(out|err)|(?:dev|proc\/self)\/fd\/(\d+))$/;

/** The open descriptor that a path stands for. Replacing its file would lose what others wrote there. */
export function descriptorOf(path: string): number | undefined {
  if (path === STANDARD_OUTPUT) return 1;
  const [isNamed, stream, number] = DESCRIPTOR_PATH.exec(resolve(path)) ?? [];
  if (isNamed) return number ? Number(number) : stream === 'out' ? 1 : 2;
  try {
    const file = statSync(path);
    return [1, 2].find(
      (open) => file.isFile() && fstatSync(open).ino === file.ino && fstatSync(open).dev === file.dev,
    );
  } catch {
    // Writing to it will tell what is wrong with the path.
    return undefined;
  }
}

export type Content = string | Buffer;

function writeOpen(descriptor: number, path: string, content: Content): void {
  // Node's streams for a file ignore a short count, so a full disk would cut the text without an error.
  if (fstatSync(descriptor).isFile()) writeFileSync(descriptor, content);
  else if (descriptor === 1) process.stdout.write(content);
  else if (descriptor === 2) process.stderr.write(content);
  else appendFileSync(path, content);
}

/** Replaces a file whole or leaves it as it was. */
export function writeOutput(path: string, content: Content): void {
  refuseIfInput(path);
  try {
    const descriptor = descriptorOf(path);
    if (descriptor !== undefined) return writeOpen(descriptor, path, content);
    mkdirSync(dirname(path), { recursive: true });
    // Renaming over a pipe or a device, such as /dev/null, would destroy it.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, content);
    // The library's own write ignores a short count too.
    else writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, content) });
  } catch (error) {
    throw new UserError(
      `cannot write ${path === STANDARD_OUTPUT ? 'to standard output' : path}: ${messageOf(error)}`,
    );
  }
}

/** Unlike `process.stdout.write`, it fails if the text is cut short. */
export function print(text: string): void {
  writeOutput(STANDARD_OUTPUT, text);
}

/** Standard error is only for runs that end with status 2: autopkgtest fails a test that writes there. */
export function complain(...messages: string[]): void {
  for (const message of messages) process.stderr.write(`infocheck: ${printableLines(message)}\n`);
}
