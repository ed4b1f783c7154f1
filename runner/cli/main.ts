/** The entry point of the `infocheck` command. */
import { setMaxListeners } from 'node:events';
import { catchStrayErrors } from '../core/suite/stray-errors.ts';
import { EXIT, UserError } from '../errors.ts';
import { explainInOutputs } from './earlier-outputs.ts';
import { complain } from './output.ts';
import { runProgram } from './program.ts';

const exit = process.exit.bind(process);
// Suite files run in this process, and must not end the run, least of all with status 0.
process.exit = (): never => {
  throw new UserError('a test called process.exit');
};

if (process.env.AUTOPKGTEST_TMP) process.env.TMPDIR = process.env.AUTOPKGTEST_TMP;
// Many files run at once, each with listeners of its own.
setMaxListeners(0);
// A stack must reach from inside a library back to the line of the suite file.
Error.stackTraceLimit = 50;

function endIfOutputFailed(error?: NodeJS.ErrnoException | null): void {
  // A reader that has seen enough, such as `head`, does not change the verdict.
  if (!error || error.code === 'EPIPE') return;
  complain(`cannot write to standard output: ${error.message}`);
  exit(EXIT.cannotTest);
}

process.stdout.on('error', endIfOutputFailed);
// With nowhere to complain, the status must still not be 0 or 1.
process.stderr.on('error', () => exit(EXIT.cannotTest));

function fail(error: unknown): number {
  complain(
    error instanceof UserError ? error.message : `internal error: ${(error as Error)?.stack ?? error}`,
  );
  return EXIT.cannotTest;
}

// Node's own status for these is 1, which would read as a driver's failure.
catchStrayErrors((error) => exit(fail(error)));

void runProgram(process.argv.slice(2))
  .catch(async (error) => {
    const status = fail(error);
    await explainInOutputs(error);
    return status;
  })
  // A test may have left a timer behind, so the end is not left to the event loop.
  .then((status) =>
    process.stdout.write('', () => {
      endIfOutputFailed(process.stdout.errored);
      exit(status);
    }),
  );
