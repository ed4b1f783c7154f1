/**
 * `npm run record [NAME...]` makes the recordings and baselines in fixtures/ from the installed drivers.
 * `npm run record NAME=REPORT` takes in a report from another machine.
 */
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import { DRIVER_NAMES, driver, type DriverName } from '../test/support/drivers.ts';

function infocheck(args: string[], env: Record<string, string> = {}): void {
  const command = [join(PACKAGE_ROOT, 'bin/infocheck.js'), '--quiet', ...args];
  spawnSync(process.execPath, command, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, ...env },
  });
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : DRIVER_NAMES;
for (const [name = '', report] of wanted.map((argument) => argument.split('='))) {
  const recording = join(PACKAGE_ROOT, 'fixtures/recordings', `${name}.json`);
  if (report) copyFileSync(report, recording);
  else {
    const { icd, env } = driver(name as DriverName);
    infocheck(['--icd', icd, '--json', recording], env);
  }
  infocheck([
    '--from',
    recording,
    '--baseline',
    join(PACKAGE_ROOT, 'fixtures/baselines', `${name}.txt`),
    '--update-baseline',
  ]);
  console.log(`Recorded ${name}. Give each new line of its baseline a reason.`);
}
