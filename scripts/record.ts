/**
 * `npm run record [NAME...]` makes the recordings and baselines in fixtures/ from the installed drivers.
 * `npm run record NAME=REPORT` takes in a report from another machine.
 */
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import { DRIVER_NAMES, driver, type DriverName } from '../test/support/drivers.ts';

/** Says whether it tested all that it was asked to, with or without faults. */
function infocheck(args: string[], env: Record<string, string> = {}): boolean {
  const command = [join(PACKAGE_ROOT, 'bin/infocheck.js'), '--quiet', ...args];
  const { status } = spawnSync(process.execPath, command, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, ...env },
  });
  return status === 0 || status === 1;
}

function record(name: DriverName, recording: string): boolean {
  const { icd, env } = driver(name);
  return infocheck(['--icd', icd, '--json', recording], env);
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : DRIVER_NAMES;
for (const [name = '', report] of wanted.map((argument) => argument.split('='))) {
  const recording = join(PACKAGE_ROOT, 'fixtures/recordings', `${name}.json`);
  const baseline = join(PACKAGE_ROOT, 'fixtures/baselines', `${name}.txt`);
  if (report) copyFileSync(report, recording);
  const isWhole = Boolean(report) || record(name as DriverName, recording);
  if (isWhole && infocheck(['--from', recording, '--baseline', baseline, '--update-baseline']))
    console.log(`Recorded ${name}. Give each new line of its baseline a reason.`);
  else console.log(`The baseline of ${name} was not updated, for the reason above.`);
}
