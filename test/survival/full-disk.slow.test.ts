import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { BIN, run, scratchDir } from '../support/cli.ts';
import { driver, need, skip } from '../support/drivers.ts';

const FULL = 'mount -t tmpfs -o size=64k none disk; head -c 65536 /dev/zero > disk/filler';
const READ_ONLY = 'mount -t tmpfs none disk; mkdir -p disk/pocl/kcache; mount -o remount,ro disk';

describe('a disk that takes nothing', () => {
  before(async function () {
    need(this, 'pocl-3.1', 'rusticl');
    const trial = await run('sh', ['-c', `mkdir disk; unshare -rm sh -ec '${FULL}'`], { cwd: scratchDir() });
    if (trial.status !== 0) skip(this, 'needs to mount a tmpfs in a namespace of its own');
  });

  async function runOn(name, setUp, variable) {
    const { icd, env } = driver(name);
    const cwd = scratchDir();
    const args = ['--icd', icd, '--filter', 'kernel/value', '--baseline', 'known', '--update-baseline'];
    const script = `mkdir disk; ${setUp}; ${variable}=$PWD/disk exec "$@"`;
    const outcome = await run('unshare', ['-rm', 'sh', '-ec', script, 'sh', process.execPath, BIN, ...args], {
      cwd,
      env: { ...env, POCL_CACHE_DIR: undefined },
    });
    return { ...outcome, isUpdated: existsSync(join(cwd, 'known')) };
  }

  for (const [setUp, variable, cause] of [
    [FULL, 'XDG_CACHE_HOME', 'disk is full'],
    [FULL, 'POCL_CACHE_DIR', 'disk is full'],
    [FULL, 'TMPDIR', 'cannot write in the temporary folder'],
    [READ_ONLY, 'XDG_CACHE_HOME', 'disk cannot be written'],
  ]) {
    it(`is not blamed on the driver: ${cause}, as ${variable}`, async () => {
      const { status, stderr, isUpdated } = await runOn('pocl-3.1', setUp, variable);
      expect([status, isUpdated]).to.deep.equal([2, false]);
      expect(stderr).to.include(cause);
    });
  }

  it('is no problem for a driver that does without its cache', async () => {
    expect(await runOn('rusticl', READ_ONLY, 'XDG_CACHE_HOME')).to.include({ status: 0, isUpdated: true });
  });
});
