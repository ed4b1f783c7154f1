/** The project's own checks: what `npm test` runs when it has no arguments. */
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { IN_CI } from '../../test/support/drivers.ts';
import { ROOT, scratchDir } from '../../test/support/paths.ts';
import { succeeds } from './command.ts';
import { installFromConda, installFromDebian } from './install.ts';

process.env.PATH = [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter);
installFromDebian();
installFromConda();

const countsFile = join(scratchDir(), 'counts.json');
const rawCoverage = ['--temp-directory', scratchDir()];
// c8 tests a bundle's sources by their paths relative to dist/ too, and calls all lines covered if that fails.
const measured = ['runner', 'suites'].flatMap((folder) => [
  `--src=${folder}`,
  `--include=${join(ROOT, folder)}/**`,
  `--include=../${folder}/**`,
]);
const steps: Record<string, [string, ...string[]]> = {
  lint: ['eslint', '.'],
  format: ['prettier', '--check', '.'],
  types: ['tsc'],
  tests: [
    'c8',
    ...rawCoverage,
    '--reporter=none',
    '--check-coverage=false',
    'mocha',
    'test/**/*.test.ts',
    `--reporter=${join(import.meta.dirname, 'reporter.ts')}`,
    `--reporter-option=counts=${countsFile}`,
    '--fail-zero',
    '--forbid-only',
    ...(IN_CI ? ['--forbid-pending'] : []),
  ],
  coverage: ['c8', 'report', ...rawCoverage, ...measured],
};
const failedSteps = Object.keys(steps).filter((name) => !succeeds(steps[name]!));

const { passes, failures, pending }: Mocha.Stats = existsSync(countsFile)
  ? JSON.parse(readFileSync(countsFile, 'utf8'))
  : { passes: 0, failures: 0, pending: 0 };
// Any other step that fails counts as one failure, so that the last line never hides it.
const otherFailures = failedSteps.filter((name) => name !== 'tests' || failures === 0).length;
if (failedSteps.length > 0) console.log(`\nFailed steps: ${failedSteps.join(', ')}`);
console.log(`\n${passes} passed, ${failures + otherFailures} failed, ${pending} skipped`);
process.exitCode = failedSteps.length > 0 ? 1 : 0;
