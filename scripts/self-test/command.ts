import { spawn } from 'node:child_process';
import { ROOT } from '../../test/support/paths.ts';

export type Command = [program: string, ...args: string[]];

/**
 * Runs a command in the checkout, and says whether it succeeded. One that runs beside others is
 * named, with its output, when it ends.
 */
export async function succeeds([program, ...args]: Command, { isAlone = false } = {}): Promise<boolean> {
  let output = `\n$ ${[program, ...args].join(' ')}\n`;
  const stream = isAlone ? 'inherit' : 'pipe';
  const child = spawn(program, args, { cwd: ROOT, stdio: ['ignore', stream, stream] });
  for (const pipe of [child.stdout, child.stderr]) pipe?.on('data', (text) => (output += text));
  child.on('error', ({ message }) => console.log(message));
  const status = await new Promise((resolve) => child.on('close', resolve));
  if (!isAlone) process.stdout.write(output);
  return status === 0;
}
