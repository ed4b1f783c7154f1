/** Runs the user's compiler. */
import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';

const MOST_SECONDS = 900;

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
