/**
 * Runs a file's commands in one bash, with pipefail, until one fails.
 * A small shell that stays alive starts that bash, since starting a process from Node takes longer than most tests.
 */
import { spawn, type ChildProcess } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { PACKAGE_ROOT } from '../paths.ts';
import type { Command } from './directives.ts';
import { headingOf, Transcript } from './transcript.ts';

const TOOLS = join(PACKAGE_ROOT, 'bin/lit');
/** Follows a script's output, with its exit status. */
const END_MARK = `infocheck-${Math.random().toString(36).slice(2)}`;
const END = new RegExp(`${END_MARK} (\\d+)\\n`);
const END_CHARACTERS = END_MARK.length + ' 255\n'.length;

const STARTER = `
# Ends the whole group when the runner's end of descriptor 3 closes, even if the runner is killed.
trap '' TERM
(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 &
exec 3<&-
trap : TERM
while IFS= read -r -d '' script; do
  "$BASH" --norc -c "$script" </dev/null 2>&1
  status=$?
  kill -TERM 0
  echo "${END_MARK} $status"
done`;

interface ShellOptions {
  folder: string;
  environment: Record<string, string>;
  seconds: number;
}

interface ShellRun {
  /** The exit status, or what ended the shell. */
  ending: number | 'timeout' | 'killed';
  /** Each command that was started, with what it printed. */
  output: string;
}

function scriptOf(commands: Command[], { folder, environment }: ShellOptions): string {
  const settings = Object.entries(environment).map(([name, value]) => `export ${quote(`${name}=${value}`)}`);
  const steps = commands.map(
    (command) => `printf '%s\\n' ${quote(headingOf(command))}; eval ${quote(command.text)} || exit`,
  );
  const start = [`cd ${quote(folder)} || exit`, `PATH=${quote(TOOLS + delimiter)}$PATH`, 'set -o pipefail'];
  return [...settings, ...start, ...steps].join('\n').replaceAll('\0', '');
}

/** Runs one script at a time. What a script leaves running is ended with it. */
export class Shell {
  isAlive = true;
  private readonly starter: ChildProcess;
  private readonly ended: Promise<unknown>;
  private onText?: (text: string) => void;

  constructor() {
    this.starter = spawn('bash', ['--norc', '-c', STARTER], {
      stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
      detached: true,
    });
    this.starter.stdin?.on('error', () => undefined);
    this.starter.stdout?.setEncoding('utf8').on('data', (text: string) => this.onText?.(text));
    this.ended = new Promise((resolve, reject) => this.starter.on('exit', resolve).on('error', reject));
    this.starter.on('exit', () => void this.close());
  }

  async run(commands: Command[], options: ShellOptions): Promise<ShellRun> {
    const transcript = new Transcript();
    // The end mark may arrive in two pieces.
    let tail = '';
    let deadline: NodeJS.Timeout | undefined;
    const ending = await new Promise<ShellRun['ending']>((resolve, reject) => {
      this.onText = (text) => {
        transcript.add(text);
        const [, status] = END.exec(tail + text) ?? [];
        tail = (tail + text).slice(-END_CHARACTERS);
        if (status) resolve(Number(status));
      };
      deadline = setTimeout(() => resolve('timeout'), options.seconds * 1000);
      this.ended.then(() => resolve('killed'), reject);
      this.starter.stdin?.write(`${scriptOf(commands, options)}\0`);
    }).finally(() => clearTimeout(deadline));
    if (ending === 'timeout') await this.close();
    return { ending, output: String(transcript).replace(END, '') };
  }

  async close(): Promise<void> {
    this.isAlive = false;
    this.starter.stdio[3]?.destroy();
    await this.ended.catch(() => undefined);
  }
}
