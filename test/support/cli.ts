import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { failsTheRun, type Report, type Result } from '../../runner/report/model.ts';
import { ROOT, scratchDir } from './paths.ts';

export { ROOT, scratchDir };

export const BIN = join(ROOT, 'bin/infocheck.js');

export interface RunOptions {
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
}

export interface Outcome {
  /** Null if a signal ended the process. */
  status: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** Leaves out what `npm test` and the user's own set-up would otherwise pass down. */
function environment(added: RunOptions['env']): NodeJS.ProcessEnv {
  const inherited =
    /^(NODE_EXTRA_CA_CERTS|INIT_CWD|FORCE_COLOR|OCL_ICD_.*|POCL_DEVICES|LP_CL|RUSTICL_ENABLE|npm_(?!config_).*)$/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    ...added,
  };
}

/** Starts any program, for a test that acts on it while it runs. */
export function start(
  program: string,
  args: string[],
  { env, cwd = ROOT, input }: RunOptions = {},
): { child: ChildProcessWithoutNullStreams; outcome: Promise<Outcome> } {
  const child = spawn(program, args, { cwd, env: environment(env) });
  // A program may end without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const ended = new Promise<Pick<Outcome, 'status' | 'signal'>>((resolve, reject) => {
    child.on('error', reject).on('close', (status, signal) => resolve({ status, signal }));
  });
  const outcome = Promise.all([ended, text(child.stdout), text(child.stderr)]).then(
    ([end, stdout, stderr]) => ({ ...end, stdout, stderr }),
  );
  return { child, outcome };
}

export function run(program: string, args: string[], options?: RunOptions): Promise<Outcome> {
  return start(program, args, options).outcome;
}

/** Gives the standard output of a program that must succeed. */
export async function mustRun(program: string, args: string[], options?: RunOptions): Promise<string> {
  const { status, stdout, stderr } = await run(program, args, options);
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')}: exit status ${status}\n${stdout}${stderr}`);
  return stdout;
}

export function infocheck(args: string[], options?: RunOptions): Promise<Outcome> {
  return run(process.execPath, [BIN, ...args], options);
}

/** Runs with `--json`, and gives the report and its file too. */
export async function runReport(
  args: string[],
  options?: RunOptions,
): Promise<Outcome & { report: Report; reportFile: string }> {
  const reportFile = join(scratchDir(), 'report.json');
  // rusticl hangs in one check, which costs a whole deadline.
  const mayHang = options?.env?.RUSTICL_ENABLE && !args.includes('--timeout') && args[0] !== 'merge';
  const deadline = mayHang && !args.includes('sycl') && args[0] !== 'stream' ? ['--timeout', '5'] : [];
  const outcome = await infocheck([...args, ...deadline, '--json', reportFile], options);
  if (!existsSync(reportFile))
    throw new Error(`No report, exit status ${outcome.status}:\n${outcome.stderr}`);
  return { ...outcome, reportFile, report: JSON.parse(readFileSync(reportFile, 'utf8')) };
}

/** The one result with this id. Where several devices have it, `device` picks one by its id. */
export function resultOf(report: Report, id: string, device?: string): Result {
  const found = report.results.filter((result) => result.id === id && (!device || result.device === device));
  if (found.length !== 1) throw new Error(`The report has ${found.length} results with the id ${id}.`);
  return found[0]!;
}

/** The results that fail the run. */
export function unexpected(report: Report): Result[] {
  return report.results.filter((result) => failsTheRun(result.status));
}

/** The ids of those results, without their backend. */
export function faultsIn(report: Report): string[] {
  return unexpected(report).map(({ id }) => id.replace('opencl/', ''));
}

/** A filter for the OpenCL ids that match `pattern` whole. */
export function idsMatching(pattern: string): string {
  return `^opencl/(${pattern})$`;
}
