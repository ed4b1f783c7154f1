import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, resultOf, runReport, scratchDir } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver, REPAIRS } from '../support/faulty-driver.ts';

const CRASH = 'opencl/context/protocol/CL_CONTEXT_PROPERTIES';
const WIDTH = 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';
const KNOWN = `# PoCL 3.1\n[opencl "Portable Computing Language"]\n${CRASH},Crash\n${WIDTH},Fail\n`;

describe('gating PoCL on a baseline', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  async function gate(text, { icd, env } = driver('pocl-3.1'), ...more: string[]) {
    const file = join(scratchDir(), 'known.txt');
    writeFileSync(file, text);
    const filter = `^(${CRASH}|${WIDTH}|opencl/device/value/CL_DEVICE_MAX_SAMPLERS)$`;
    const outcome = await runReport(
      ['--backend', 'opencl', '--icd', icd, '--filter', filter, '--baseline', file, ...more],
      { env },
    );
    return { ...outcome, baseline: readFileSync(file, 'utf8') };
  }

  it('passes on its known faults, listed on Windows', async () => {
    const outcome = await gate(`\ufeff${KNOWN.replaceAll('\n', ' \r\n')}`);
    expect(outcome).to.include({ status: 0, stderr: '' });
    expect(resultOf(outcome.report, CRASH)).to.include({ status: 'XFAIL', actual: 'CRASH' });
  });

  it('fails on a new fault, and prints its line', async () => {
    const outcome = await gate(KNOWN, faultyDriver([{ query: 'CL_DEVICE_MAX_SAMPLERS', width: 2 }]));
    expect(outcome).to.include({ status: 1, stderr: '' });
    expect(outcome.stdout).to.include('\nopencl/device/value/CL_DEVICE_MAX_SAMPLERS,Fail\n');
  });

  it('fails on a fix, unless fixes are allowed', async () => {
    const repaired = faultyDriver(REPAIRS);
    expect((await gate(KNOWN, repaired)).status).to.equal(1);
    expect((await gate(KNOWN, repaired, '--allow-fixes')).status).to.equal(0);
  });

  it('updates what a filtered run reached, and no more', async () => {
    const other = 'opencl/platform/value/CL_PLATFORM_NAME,Fail\n';
    expect(await gate(KNOWN.replace(',Crash', ',Fail') + other, undefined, '--update-baseline')).to.include({
      status: 0,
      baseline: KNOWN + other,
    });
  });

  it('does not probe what it is told to skip', async () => {
    const { report } = await gate(KNOWN.replace(',Crash', ',Skip'));
    expect(resultOf(report, CRASH)).to.include({ status: 'UNSUPPORTED', listed: 'SKIP' });
    expect(JSON.stringify(report.devices)).not.to.include('SIGSEGV');
  });

  it('has nothing to update without a file', async () => {
    const { status, stderr } = await infocheck(['merge', 'report.json', '--update-baseline']);
    expect(status).to.equal(2);
    expect(stderr).to.include('need --baseline FILE');
  });
});
