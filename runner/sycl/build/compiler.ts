/** Runs the user's compiler, and reads its messages. */
import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../../errors.ts';

const MOST_SECONDS = 900;
const ERROR_LINES_SHOWN = 20;

export interface Compilation {
  succeeded: boolean;
  output: string;
  messages: string;
}

/** Its temporary files go into `folder` too. */
export async function runCompiler(
  [compiler = '', ...args]: string[],
  folder: string,
  signal: AbortSignal,
): Promise<Compilation> {
  signal.throwIfAborted();
  // In a group of its own, so that an interruption ends the compiler's passes too.
  const child = spawn(compiler, args, {
    cwd: folder,
    env: { ...process.env, TMPDIR: folder, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  let [output, messages] = ['', ''];
  const stop = (): unknown => child.pid && child.exitCode === null && process.kill(-child.pid);
  signal.addEventListener('abort', stop);
  const deadline = setTimeout(() => {
    messages = `error: it did not end in ${MOST_SECONDS} s`;
    stop();
  }, MOST_SECONDS * 1000);

  child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (messages += text));
  child.on('error', (error) => (messages += error.message));
  const status = await new Promise((resolve) => child.on('close', resolve));
  clearTimeout(deadline);
  signal.removeEventListener('abort', stop);
  return { succeeded: status === 0, output, messages: stripVTControlCharacters(messages) };
}

export function buildFailure(compiler: string | undefined, { messages }: Compilation): UserError {
  const lines = messages.trim().split('\n');
  // A linker names the cause before the line that says "error".
  const isFromLinker = lines.some((line) => /\bld\b.*: /.test(line));
  const firstError = isFromLinker ? 0 : lines.findIndex((line) => /\berror\b/.test(line));
  const shown = lines.slice(Math.max(0, firstError)).slice(0, ERROR_LINES_SHOWN);
  return new UserError([`${compiler} could not build the SYCL probe:`, ...shown].join('\n'));
}

/** `lines` are the words of the linker, or of the dynamic loader. */
export function linkFailure(lines: string[]): UserError {
  const distinct = new Set(lines.map((line) => line.replace(/.*warning: /, '')));
  const shown = [...distinct].slice(0, ERROR_LINES_SHOWN / 4);
  const advice =
    'Give --sycl-flags each library that the implementation needs, and -Wl,-rpath,FOLDER for shared ones.';
  return new UserError(['the SYCL probe could not be linked or loaded:', ...shown, advice].join('\n'));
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
