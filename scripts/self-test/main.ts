/**
 * The project's own checks. `npm test` runs the quick tier, which installs nothing and skips a test
 * whose driver is absent. `npm run test:all` passes `--all`.
 */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { groupBy } from '../../runner/report/results.ts';
import { ROOT, scratchDir } from '../../test/support/paths.ts';
import { NOT_RECORDED } from '../../test/support/skips.ts';
import { succeeds, type Command } from './command.ts';
import { IN_CI, installFromConda, installFromDebian } from './install.ts';
import type { Counts } from './reporter.ts';

const isWhole = process.argv.includes('--all');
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
// c8 knows a bundle's source by its path, by its URL or relative to dist/. It calls all lines covered if one is left out.
const measured = ['runner', 'suites'].flatMap((folder) => [
  `--src=${folder}`,
  `--include=${join(ROOT, folder)}/**`,
  `--include=${pathToFileURL(join(ROOT, folder))}/**`,
  `--include=../${folder}/**`,
]);
const collectCoverage: Command = ['c8', ...rawCoverage, '--reporter=none', '--check-coverage=false'];

const failedSteps: string[] = [];

async function step(name: string, command: Command, isAlone = false): Promise<void> {
  if (!(await succeeds(command, { isAlone }))) failedSteps.push(name);
}

process.env.INFOCHECK_TEST_SHARED = scratchDir();
process.env.PATH = [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter);
if (isWhole) {
  await Promise.all([
    installFromDebian(),
    installFromConda(),
    step('lint', ['eslint', '.']),
    step('format', ['prettier', '--check', '.']),
    step('types', ['tsc']),
  ]);
  await step('tests', [...collectCoverage, ...mocha, '--reporter-option=progress'], true);
  await step('coverage', ['c8', 'report', ...rawCoverage, ...measured]);
} else {
  await step('tests', [...mocha, '--ignore=test/**/*.slow.test.ts'], true);
}

const { passes, failures, skipReasons }: Counts = existsSync(countsFile)
  ? JSON.parse(readFileSync(countsFile, 'utf8'))
  : { passes: 0, failures: 0, skipReasons: [] };
// CI can install all that a test needs, but cannot remake every recording.
if (isWhole && IN_CI && skipReasons.some((reason) => reason !== NOT_RECORDED))
  failedSteps.push('no skips in CI');
// Any other step that fails counts as one failure, so that the last line never hides it.
const otherFailures = failedSteps.filter((name) => name !== 'tests' || failures === 0);
if (otherFailures.length > 0) console.log(`Failed steps: ${otherFailures.join(', ')}`);
const skips = [...groupBy(skipReasons, (reason) => reason)].map(
  ([reason, all]) => `${reason} (${all.length})`,
);
if (skips.length > 0) console.log(`Skipped: ${skips.join('; ')}`);
console.log(`${passes} passed, ${failures + otherFailures.length} failed, ${skipReasons.length} skipped`);
process.exitCode = failedSteps.length > 0 ? 1 : 0;
