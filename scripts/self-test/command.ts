import { spawnSync } from 'node:child_process';
import { ROOT } from '../../test/support/paths.ts';

export type Command = [program: string, ...args: string[]];

/** Shows a command, runs it in the checkout, and says whether it succeeded. */
export function succeeds([program, ...args]: Command): boolean {
  console.log(`\n$ ${[program, ...args].join(' ')}`);
  const { status, signal, error } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  if (error) console.log(error.message);
  if (signal === 'SIGINT') process.kill(process.pid, signal);
  return status === 0;
}
