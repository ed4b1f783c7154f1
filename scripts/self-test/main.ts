/**
 * The project's own checks. `npm test` runs the quick tier, which installs nothing and skips a test
 * whose driver is absent. `npm run test:all` passes `--all`.
 */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { ROOT, scratchDir } from '../../test/support/paths.ts';
import { succeeds, type Command } from './command.ts';
import { IN_CI, installFromConda, installFromDebian } from './install.ts';

const countsFile = join(scratchDir(), 'counts.json');
const mocha: Command = [
  'mocha',
  'test/**/*.test.ts',
  '--parallel',
  `--jobs=${availableParallelism()}`,
  `--reporter=${join(import.meta.dirname, 'reporter.ts')}`,
  `--reporter-option=counts=${countsFile}`,
  '--forbid-only',
];

const rawCoverage = ['--temp-directory', scratchDir()];
// c8 tests a bundle's sources by their paths relative to dist/ too, and calls all lines covered if that fails.
const measured = ['runner', 'suites'].flatMap((folder) => [
  `--src=${folder}`,
  `--include=${join(ROOT, folder)}/**`,
  `--include=../${folder}/**`,
]);
const collectCoverage: Command = ['c8', ...rawCoverage, '--reporter=none', '--check-coverage=false'];

const failedSteps: string[] = [];

async function step(name: string, command: Command, isAlone = false): Promise<void> {
  if (!(await succeeds(command, { isAlone }))) failedSteps.push(name);
}

process.env.PATH = [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter);
if (process.argv.includes('--all')) {
  await Promise.all([
    installFromDebian(),
    installFromConda(),
    step('lint', ['eslint', '.']),
    step('format', ['prettier', '--check', '.']),
    step('types', ['tsc']),
  ]);
  await step('tests', [...collectCoverage, ...mocha, ...(IN_CI ? ['--forbid-pending'] : [])], true);
  await step('coverage', ['c8', 'report', ...rawCoverage, ...measured]);
} else {
  await step('tests', [...mocha, '--ignore=test/**/*.slow.test.ts'], true);
}

const { passes, failures, pending }: Mocha.Stats = existsSync(countsFile)
  ? JSON.parse(readFileSync(countsFile, 'utf8'))
  : { passes: 0, failures: 0, pending: 0 };
// Any other step that fails counts as one failure, so that the last line never hides it.
const otherFailures = failedSteps.filter((name) => name !== 'tests' || failures === 0).length;
if (failedSteps.length > 0) console.log(`\nFailed steps: ${failedSteps.join(', ')}`);
console.log(`\n${passes} passed, ${failures + otherFailures} failed, ${pending} skipped`);
process.exitCode = failedSteps.length > 0 ? 1 : 0;
