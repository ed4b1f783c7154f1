/** Runs a file's commands in one bash, with pipefail, until one fails. */
import { spawn } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { PACKAGE_ROOT } from '../paths.ts';
import type { Command } from './directives.ts';

const OUTPUT_LIMIT_CHARACTERS = 64 * 1024;
const TOOLS = join(PACKAGE_ROOT, 'bin/lit');
/** Ends the whole group when the runner's end of descriptor 3 closes, even if the runner is killed. */
const WATCHDOG = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & disown; exec 3<&-';

export interface ShellOptions {
  folder: string;
  environment: Record<string, string>;
  seconds: number;
  signal: AbortSignal;
}

export interface ShellOutcome {
  /** The exit status, or what ended the shell. */
  ending: number | NodeJS.Signals | 'timeout';
  /** Each command that was started, with what it printed. */
  output: string;
}

function scriptOf(commands: Command[]): string {
  const steps = commands.map(
    ({ line, text }) =>
      `printf '%s\\n' ${quote(`RUN: at line ${line}: ${text}`)}; eval ${quote(text)} || exit`,
  );
  return [WATCHDOG, 'set -o pipefail', 'exec 2>&1', ...steps].join('\n');
}

export function runInShell(commands: Command[], options: ShellOptions): Promise<ShellOutcome> {
  const environment = { ...process.env, ...options.environment };
  const shell = spawn('bash', ['--norc', '-c', scriptOf(commands)], {
    cwd: options.folder,
    env: { ...environment, PATH: [TOOLS, environment.PATH].join(delimiter) },
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    detached: true,
  });
  const endGroup = (): void => void shell.stdio[3]?.destroy();
  let output = '';
  let cut = 0;
  let timedOut = false;
  shell.stdout?.setEncoding('utf8').on('data', (text: string) => {
    const room = OUTPUT_LIMIT_CHARACTERS - output.length;
    output += text.slice(0, room);
    cut += Math.max(0, text.length - room);
  });
  const deadline = setTimeout(() => {
    timedOut = true;
    endGroup();
  }, options.seconds * 1000);
  options.signal.addEventListener('abort', endGroup);
  shell.on('exit', endGroup);
  return new Promise((resolve, reject) => {
    shell.on('error', reject);
    shell.on('close', (status, signal) => {
      clearTimeout(deadline);
      options.signal.removeEventListener('abort', endGroup);
      const ending = timedOut ? 'timeout' : (status ?? signal ?? 'SIGKILL');
      resolve({ ending, output: cut ? `${output}\n[${cut} more characters]` : output });
    });
  });
}
