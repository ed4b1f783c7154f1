/** Runs the shell commands of test files, each run in a scratch folder of its own. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { messageOf, UserError } from '../errors.ts';
import { parseDirectives, type Command } from '../lit/directives.ts';
import type { TestFile } from '../lit/discovery.ts';
import { Shell } from '../lit/shell.ts';
import type { Result } from '../report/model.ts';

/** What a shell returns when it finds no such command, or cannot run it. */
const NOT_RUN = [126, 127];

export interface ShellConclusion extends Pick<Result, 'status' | 'message' | 'output'> {
  /** The test never ran, so it cannot have failed as expected. */
  couldNotRun?: boolean;
}

/** The first error of a compilation that failed in the last command. */
function compilerErrorIn(output: string): string | undefined {
  const last = output.slice(output.lastIndexOf('RUN: at line '));
  return /^compilation failed: [^]*?\berror: (.*)/m.exec(last)?.[1];
}

export class ShellTests {
  private readonly limit: LimitFunction;
  private readonly shells: Shell[] = [];
  private readonly idle: Shell[] = [];
  private scratch?: string;
  private runs = 0;

  constructor(
    jobs: number,
    private readonly seconds: number,
  ) {
    this.limit = pLimit(jobs);
  }

  /** A fresh value for `%t`. */
  temporaryFor({ path }: TestFile): string {
    try {
      this.scratch ??= mkdtempSync(join(tmpdir(), 'infocheck-'));
    } catch (error) {
      throw new UserError(`cannot write in the temporary folder: ${messageOf(error)}`);
    }
    return join(this.scratch, String(this.runs++), `${basename(path)}.tmp`);
  }

  run(commands: Command[], file: TestFile, temporary: string): Promise<ShellConclusion> {
    const attempts = parseDirectives(file.text).retries + 1;
    return this.limit(async () => {
      for (let attempt = 1; ; attempt++) {
        const conclusion = await this.runNow(commands, file, join(temporary, '..'));
        if (conclusion.status === 'PASS' && attempt > 1)
          return { ...conclusion, message: `passed on attempt ${attempt} of ${attempts}` };
        if (conclusion.status !== 'FAIL' || attempt === attempts) return conclusion;
      }
    });
  }

  async close(): Promise<void> {
    this.limit.clearQueue();
    await Promise.all(this.shells.map((shell) => shell.close()));
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
  }

  private async runNow(commands: Command[], { config }: TestFile, folder: string): Promise<ShellConclusion> {
    mkdirSync(folder, { recursive: true });
    const { seconds } = this;
    const shell = this.idle.pop() ?? new Shell();
    if (!this.shells.includes(shell)) this.shells.push(shell);
    const outcome = await shell.run(commands, { folder, seconds, environment: config.environment });
    // An idle shell would hide from a replay that its checks have nothing left to wait for.
    if (shell.isAlive && this.limit.pendingCount > 0) this.idle.push(shell);
    else await shell.close();
    const { ending } = outcome;
    if (ending === 0) return { status: 'PASS' };
    const output = outcome.output.replaceAll(folder, '%T');
    const place = `RUN at line ${[...output.matchAll(/RUN: at line (\d+):/g)].at(-1)?.[1] ?? commands[0]?.line}`;
    if (ending === 'timeout')
      return { status: 'TIMEOUT', message: `${place} did not end in ${seconds} s`, output };
    if (ending === 127 && /^FileCheck is not installed$/m.test(output))
      return {
        status: 'UNRESOLVED',
        message: `${place} needs FileCheck; install LLVM's tools or Python's filecheck`,
        output,
      };
    const how = typeof ending === 'number' ? `exit status ${ending}` : 'the death of its shell';
    const error = compilerErrorIn(output);
    return {
      status: 'FAIL',
      message: error ? `${place} did not compile: ${error}` : `${place} ended with ${how}`,
      output,
      couldNotRun: NOT_RUN.includes(Number(ending)),
    };
  }
}
