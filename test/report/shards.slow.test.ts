import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, runReport, scratchDir } from '../support/cli.ts';
import { driver, need, registered } from '../support/drivers.ts';

describe('infocheck merge', () => {
  let whole;
  let shards: string[];

  before(async function () {
    need(this, 'pocl-3.1', 'rusticl');
    const env = registered(driver('pocl-3.1'), driver('rusticl'));
    const scope = ['--backend', 'opencl', '--filter', '^opencl/(platform|device|context)/(value|protocol)/'];
    whole = await runReport(scope, { env });
    shards = [];
    for (const index of ['2', '3', '1'])
      shards.push(
        (await runReport([...scope, '--num-shards', '3', '--run-shard', index], { env })).reportFile,
      );
  });

  it('makes the whole run out of its shards', async () => {
    const merged = await runReport(['merge', ...shards]);
    const outline = ({ devices, ...report }) => ({
      ...report,
      seconds: 0,
      devices: devices.map((record) => ({ ...record, evidence: Object.keys(record.evidence) })),
    });
    expect(merged).to.include({ status: whole.status, stderr: '' });
    expect(outline(merged.report)).to.deep.equal({ ...outline(whole.report), merged: true });
  });

  it('names a missing shard, exits 2 and still writes the rest', async () => {
    const { status, stderr, report } = await runReport(['merge', ...shards.slice(1)]);
    expect(status).to.equal(2);
    expect(stderr).to.include('shard 2 of 3 is missing');
    expect(report.complete).to.equal(false);
  });

  it('misses a machine whatever flags its reports share, unless its own flags rule that machine out', async () => {
    const { reportFile } = await runReport(['--platform', 'Portable', '--filter', 'value/CL_DEVICE_NAME'], {
      env: registered(driver('pocl-3.1')),
    });
    const gate = async (input, ...flags) =>
      (await infocheck(['merge', reportFile, '--baseline', '-', ...flags], { input })).status;
    const [nvidia, s390x] = ['[opencl "NVIDIA CUDA"]', '[opencl "Portable Computing Language" arch=s390x]'];
    expect([await gate(nvidia), await gate(nvidia, '--platform', 'Portable')]).to.deep.equal([2, 0]);
    expect([await gate(s390x), await gate(s390x, '--arch', process.arch)]).to.deep.equal([2, 0]);
  });

  it('refuses a file that is given twice', async () => {
    expect((await infocheck(['merge', ...shards, shards[0]])).stderr).to.include('given twice');
  });

  it('writes a baseline, gates on it, and misses a machine that it lists', async () => {
    const baseline = join(scratchDir(), 'known.txt');
    expect(
      (await infocheck(['merge', ...shards, '--baseline', baseline, '--update-baseline'])).status,
    ).to.equal(0);
    const gated = await infocheck(['merge', whole.reportFile, '--baseline', baseline, '--tap', '-']);
    expect(gated).to.include({ status: 0, stderr: '' });
    expect(gated.stdout).to.match(/^TAP version 13\n[^]*CL_CONTEXT_PROPERTIES on .* # TODO known CRASH/);
    const input = `${readFileSync(baseline, 'utf8')}[opencl "NVIDIA CUDA"]\n`;
    const { status, stderr } = await infocheck(['merge', whole.reportFile, '--baseline', '-'], { input });
    expect(status).to.equal(2);
    expect(stderr).to.include('no device matches the section [opencl "NVIDIA CUDA"]');
  });
});
