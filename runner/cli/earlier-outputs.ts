/** Sees to it that a command which ends early, in whatever way, leaves no earlier run's outputs in place. */
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { messageOf } from '../errors.ts';
import { isInput } from '../file-uses.ts';
import { descriptorOf, writeOutput, type Content } from './output.ts';
import { RENDERERS, written } from './report-outputs.ts';

const UNFINISHED = 'the run did not finish';

/** In this order, since a report is JSON too. No test file, schema or program looks like one of these. */
const CONTENTS = {
  'merged report': /^\s*\{(?=[^]*"format":\s*\d)[^]*"merged":\s*true/,
  report: /^\s*\{(?=[^]*"format":\s*\d)[^]*"results":\s*\[/,
  output: /^\s*(?:(?:<\?xml.*?>\s*)?<testsuite|TAP version|<!doctype html|\{\s*"old":|#+ infocheck|$)/i,
  'clinfo dump': /^\W*(?:Number of platforms|#PLATFORMS|Platform Name|platforms"\s*:)/m,
};
export type Contents = keyof typeof CONTENTS | 'nothing' | 'other';

export function contentsOf(path: string): Contents {
  if (descriptorOf(path) !== undefined) return 'other';
  if (!existsSync(path)) return 'nothing';
  if (!statSync(path).isFile()) return 'other';
  try {
    const text = readFileSync(path, 'latin1');
    return (Object.entries(CONTENTS).find(([, pattern]) => pattern.test(text))?.[0] as Contents) ?? 'other';
  } catch {
    // What cannot be read is not known to be ours.
    return 'other';
  }
}

export interface OutputFile {
  flag: string;
  path: string;
  contents: Contents;
}

/** The outputs that are known to hold nothing of the user's. */
let replaceable: OutputFile[] = [];
let command = '';

async function reportOfProblem(flag: string, problem: string): Promise<Content> {
  const { newReport } = await import('../report/new-report.ts');
  const nothing = { selection: { params: {} }, devices: [], results: [] };
  const report = newReport(performance.now(), { ...nothing, complete: false, problems: [problem] });
  const render = RENDERERS[flag as keyof typeof RENDERERS];
  return render(command === 'merge' ? { ...report, merged: true } : report);
}

/** A comparison has no form for a problem alone, and a full disk no room for one. Then the file goes. */
async function replace({ flag, path }: OutputFile, problem: string): Promise<void> {
  if (isInput(path)) return;
  try {
    if (command === 'diff') return rmSync(path, { force: true });
    writeOutput(path, await reportOfProblem(flag, problem));
  } catch {
    await rm(path, { force: true }).catch(() => undefined);
  }
}

/** Call it before any work, since a process that is killed has no last word. A file that may be an input stays. */
export async function withdrawEarlierOutputs(outputs: OutputFile[], commandName: string): Promise<void> {
  command = commandName;
  replaceable = outputs.filter(({ contents }) => contents !== 'other' && contents !== 'clinfo dump');
  for (const output of replaceable) if (output.contents !== 'nothing') await replace(output, UNFINISHED);
}

/** Puts the reason into each output that the command did not get to write. */
export async function explainInOutputs(error: unknown): Promise<void> {
  for (const output of replaceable) if (!written.has(output.path)) await replace(output, messageOf(error));
}
