import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { infocheck, runReport, scratchDir } from '../support/cli.ts';
import { driver, need, registered } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';
import { editedBaselines } from './baselines.ts';

const FEW = ['--filter', 'device/value/CL_DEVICE_MAX_S'];

describe('a run that did not test', () => {
  before(function () {
    need(this, 'pocl-3.1', 'rusticl');
  });
  const pocl = () => ['--icd', driver('pocl-3.1').icd];

  it('misses a driver of its baseline under --type', async () => {
    const env = registered(driver('pocl-3.1'), driver('rusticl'));
    const args = [...FEW, '--type', 'cpu', '--baseline', join(scratchDir(), 'k.txt')];
    expect((await infocheck([...args, '--update-baseline'], { env })).status).to.equal(0);
    const { status, stderr } = await infocheck(args, { env: { ...env, RUSTICL_ENABLE: undefined } });
    expect(status).to.equal(2);
    expect(stderr).to.include('no device matches the section [opencl "rusticl"]');
  });

  it('does not hide a driver that does not load behind --type, --filter or a suite of its own', async () => {
    const env = registered(driver('pocl-3.1'), { icd: join(scratchDir(), 'libmissing.so') });
    const suite = folderOf({ 'a.test': 'REQUIRES: opencl\nRUN: true\n' });
    for (const args of [FEW, [...FEW, '--type', 'cpu'], [join(suite, 'a.test')]]) {
      const { status, stdout, stderr } = await infocheck(args, { env });
      expect(status).not.to.equal(0);
      expect(stdout + stderr).to.include('libmissing.so');
    }
    expect((await infocheck([...FEW, '--platform', 'Portable'], { env })).status).to.equal(0);
  });

  it('exits 2 when its launcher cannot start, and writes no baseline', async () => {
    const baseline = join(scratchDir(), 'k.txt');
    const launcher = ['--launcher', join(scratchDir(), 'missing')];
    const { status, stdout } = await infocheck([
      ...pocl(),
      ...launcher,
      '--baseline',
      baseline,
      '--update-baseline',
    ]);
    expect([status, existsSync(baseline)]).to.deep.equal([2, false]);
    expect(stdout).not.to.include('CRASH');
  });

  it('is still one when it is replayed', async () => {
    const { reportFile } = await runReport([...pocl(), ...FEW, '--require', 'gpu']);
    const { status, report } = await runReport(['--from', reportFile]);
    expect(status).to.equal(2);
    expect(report.problems.join()).to.include('--require gpu');
  });

  it('is one when a shard is replayed for the whole, or for checks that it never ran', async () => {
    const shard = ['--num-shards', '2', '--run-shard', '1'];
    const { reportFile } = await runReport([...pocl(), '--filter', 'device/value/CL_DEVICE_MAX_W', ...shard]);
    const replay = async (...more) => (await infocheck(['--from', reportFile, ...more])).status;
    expect([
      await replay(),
      await replay(...shard),
      await replay(...shard, '--filter', 'context/protocol'),
    ]).to.deep.equal([2, 0, 2]);
  });

  it('agrees with its merged shards and its replay on a real driver, with any baseline', async () => {
    const baseline = join(scratchDir(), 'k.txt');
    const gate = ['--baseline', baseline];
    const args = [
      ...pocl(),
      '--type',
      'cpu',
      '--filter',
      'context/protocol|value/CL_DEVICE_(DEVICE_E|HALF)',
      ...gate,
    ];
    const { report } = await runReport([...args, '--update-baseline']);
    const property = fc.asyncProperty(
      editedBaselines(readFileSync(baseline, 'utf8'), report),
      async (text) => {
        writeFileSync(baseline, text);
        const whole = await runReport(args);
        const shards = [];
        for (const index of ['1', '2'])
          shards.push((await runReport([...args, '--num-shards', '2', '--run-shard', index])).reportFile);
        for (const again of [
          ['merge', ...shards],
          ['merge', ...shards, ...gate, '--backend', 'opencl', '--type', 'cpu', '--arch', process.arch],
          ['--from', whole.reportFile, ...gate],
        ])
          expect((await infocheck(again)).status, again[0]).to.equal(whole.status);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 5, endOnFailure: true });
  });
});
