/** Installs what the tests need and this machine lacks. What cannot be had is skipped by the tests. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import which from 'which';
import {
  CONDA,
  condaPrefix,
  DEBIAN,
  locate,
  ONLY_FOR_EMULATED_RUNS,
  RUNS_EMULATED,
} from '../../test/support/prerequisites.ts';
import type { CondaName, DebianName } from '../../test/support/prerequisites.ts';
import { succeeds } from './command.ts';

export const IN_CI = process.env.CI === 'true';

const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];

const onPath = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;

/** Another release of Debian may have the package without the file that the tests know. */
function dpkgHas(name: string): boolean {
  const query = spawnSync('dpkg-query', ['-Wf', '${db:Status-Status}', name], { encoding: 'utf8' });
  return query.stdout?.startsWith('installed') ?? false;
}

export async function installFromDebian(): Promise<void> {
  const lacking = (Object.keys(DEBIAN) as DebianName[])
    .filter((name) => RUNS_EMULATED || !ONLY_FOR_EMULATED_RUNS.includes(name))
    .filter((name) => !locate(name));
  const packages = [...new Set(lacking.map((name) => DEBIAN[name].apt))].filter((name) => !dpkgHas(name));
  if (packages.length === 0) return;

  const install = ['install', '--yes', '--no-install-recommends', ...packages];
  const isRoot = process.getuid?.() === 0;
  if (!onPath('apt-get') || !(isRoot || IN_CI)) {
    console.log(`Some tests will be skipped. To run them on Debian:\n  sudo apt-get ${install.join(' ')}`);
    return;
  }
  console.log(`Installing Debian packages that the tests need: ${packages.join(', ')}`);
  const aptGet = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=120'];
  for (const args of [['update'], install]) await succeeds([isRoot ? 'env' : 'sudo', ...aptGet, ...args]);
}

export async function installFromConda(): Promise<void> {
  // The marker outlives an interrupted installation, whose prefix may look whole.
  const marker = (name: CondaName): string => `${condaPrefix(name)}.unfinished`;
  const lacking = (Object.keys(CONDA) as CondaName[]).filter(
    (name) => !locate(name) || existsSync(marker(name)),
  );
  if (lacking.length === 0) return;

  const client = CONDA_CLIENTS.find(onPath);
  if (!client) {
    console.log(`Tests that need ${lacking.join(', ')} will be skipped. To run them, install micromamba.`);
    return;
  }
  const folder = dirname(condaPrefix(lacking[0]!));
  console.log(`Installing from conda-forge into ${folder} (up to 1 GB each): ${lacking.join(', ')}`);
  mkdirSync(folder, { recursive: true });
  for (const name of lacking) {
    const prefix = condaPrefix(name);
    if (existsSync(marker(name))) rmSync(prefix, { recursive: true, force: true });
    if (!existsSync(prefix)) writeFileSync(marker(name), '');
    const options = [
      '--yes',
      '--quiet',
      '--override-channels',
      '--channel',
      'conda-forge',
      '--prefix',
      prefix,
    ];
    if (await succeeds([client, 'create', ...options, CONDA[name].spec]))
      rmSync(marker(name), { force: true });
  }
}
