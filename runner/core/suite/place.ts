/** Finds where in a suite file, or in a module that it imports, an error arose. */
import { SourceMap } from 'node:module';
import { relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** By the file name that stack traces give the compiled code. */
const sourceMapReaders = new Map<string, () => string>();

export function registerSourceMap(filename: string, read: () => string): void {
  sourceMapReaders.set(filename, read);
}

/** `file:line`, with a short path for a file under the current folder. */
export function placeAt(path: string, line: number): string {
  const short = relative('.', path);
  return `${short.startsWith('../') ? path : short}:${line}`;
}

/** The `file:line` of the innermost frame of the error's stack that lies in suite code. */
export function placeOf(error: unknown): string | undefined {
  const frames = error instanceof Error ? String(error.stack).split('\n') : [];
  for (const frame of frames) {
    // The place of a syntax error has no column.
    const [, head, line, column = Infinity] = /^(.*?):(\d+)(?::(\d+))?\)?$/.exec(frame) ?? [];
    const [filename, read] = [...sourceMapReaders].find(([name]) => head?.endsWith(name)) ?? [];
    if (!filename || !read) continue;
    const entry = new SourceMap(JSON.parse(read())).findEntry(Number(line) - 1, Number(column) - 1);
    if (!('originalSource' in entry)) continue;
    const source = fileURLToPath(new URL(entry.originalSource, pathToFileURL(filename)));
    return placeAt(source, entry.originalLine + 1);
  }
  return undefined;
}
