/**
 * `npm run record [NAME...]` makes the recordings and baselines in fixtures/ from the installed drivers.
 * `npm run record NAME=REPORT` takes in a report from another machine.
 */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import { readReport } from '../runner/cli/recording.ts';
import { DRIVER_NAMES, driver, type DriverName } from '../test/support/drivers.ts';

function infocheck(args: string[], env: Record<string, string> = {}): void {
  const command = [join(PACKAGE_ROOT, 'bin/infocheck.js'), '--quiet', ...args];
  spawnSync(process.execPath, command, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, ...env },
  });
}

/** Replaces each device's UUID, which tells one machine from another, wherever it stands. */
async function anonymous(path: string): Promise<string> {
  const text = readFileSync(path, 'utf8');
  const uuids = (await readReport(text, path)).devices.map(({ values }) =>
    String(values.CL_DEVICE_UUID ?? 0),
  );
  return uuids
    .filter((uuid) => /[^0]/.test(uuid))
    .reduce(
      (edited, uuid, index) => edited.replaceAll(uuid, String(index + 1).padStart(uuid.length, 'a')),
      text,
    );
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : DRIVER_NAMES;
for (const [name = '', report] of wanted.map((argument) => argument.split('='))) {
  const recording = join(PACKAGE_ROOT, 'fixtures/recordings', `${name}.json`);
  if (!report) {
    const { icd, env } = driver(name as DriverName);
    infocheck(['--icd', icd, '--json', recording], env);
  }
  writeFileSync(recording, await anonymous(report ?? recording));
  infocheck([
    '--from',
    recording,
    '--baseline',
    join(PACKAGE_ROOT, 'fixtures/baselines', `${name}.txt`),
    '--update-baseline',
  ]);
  console.log(`Recorded ${name}. Give each new line of its baseline a reason.`);
}
