/** Reads a compiler's messages. */
import { UserError } from '../../errors.ts';
import type { Compilation } from './compiler.ts';

const ERROR_LINES_SHOWN = 20;

export function buildFailure(compiler: string | undefined, { messages }: Compilation): UserError {
  const lines = messages.trim().split('\n');
  // A linker names the cause before the line that says "error".
  const isFromLinker = lines.some((line) => /\bld\b.*: /.test(line));
  const firstError = isFromLinker ? 0 : lines.findIndex((line) => /\berror\b/.test(line));
  const shown = lines.slice(Math.max(0, firstError)).slice(0, ERROR_LINES_SHOWN);
  return new UserError([`${compiler} could not build the SYCL probe:`, ...shown].join('\n'));
}

/**
 * The first error on each line of a file, by line number. An error in a template counts for the line that needed it,
 * which GCC names before the error and Clang after it.
 */
export function errorsByLine(messages: string, file: string): Map<number, string> {
  const errors = new Map<number, string>();
  let [neededBy, lastError]: [number?, string?] = [];
  for (const text of messages.split('\n')) {
    const line =
      text.startsWith(`${file}:`) || text.startsWith(`./${file}:`) ? Number(text.split(':')[1]) : undefined;
    const [, error] = /^\S.*?: (?:fatal )?error: (.*)/.exec(text) ?? [];
    if (/: In (instantiation|function|substitution)/.test(text)) neededBy = undefined;
    if (line && /required from/.test(text)) neededBy = line;
    lastError = error ?? lastError;
    const blamed = error ? (line ?? neededBy) : /note: .*(requested|required) here/.test(text) && line;
    if (blamed && lastError && !errors.has(blamed)) errors.set(blamed, lastError);
  }
  return errors;
}
