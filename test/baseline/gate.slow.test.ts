import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { version } from '../../package.json';
import { faultsIn, infocheck, resultOf, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver, REPAIRS } from '../support/faulty-driver.ts';

const CRASH = 'opencl/context/protocol/CL_CONTEXT_PROPERTIES';
const WIDTH = 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';
const KNOWN = `infocheck: ${version}\n# PoCL 3.1\n[opencl "Portable Computing Language"]\n${CRASH},Crash\n${WIDTH},Fail\n`;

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
    expect(outcome.stdout).to.include('\nopencl/device/value/CL_DEVICE_MAX_SAMPLERS,Fail,wrong-size\n');
  });

  it('fails on a fix, unless fixes are allowed', async () => {
    const repaired = faultyDriver(REPAIRS);
    expect((await gate(KNOWN, repaired)).status).to.equal(1);
    expect((await gate(KNOWN, repaired, '--allow-fixes')).status).to.equal(0);
  });

  it('passes on a fix under a baseline of an older release, and says why', async () => {
    const { status, stdout } = await gate(KNOWN.replace(/^.*\n/, ''), faultyDriver(REPAIRS));
    expect(status).to.equal(0);
    expect(stdout).to.include('new failures may come from new checks');
  });

  it('updates what a filtered run reached, and no more', async () => {
    const other = 'opencl/platform/value/CL_PLATFORM_NAME,Fail\n';
    const { status, baseline } = await gate(
      KNOWN.replace(',Crash', ',Fail') + other,
      undefined,
      '--update-baseline',
    );
    expect(status).to.equal(0);
    expect(baseline)
      .to.include(`${CRASH},Crash,crash`)
      .and.include(`${WIDTH},Fail,wrong-size\n`)
      .and.include(other);
  });

  it('fails when a listed fault becomes another', async () => {
    const { baseline } = await gate(KNOWN, undefined, '--update-baseline');
    const refusing = faultyDriver([
      { query: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES', status: 'CL_INVALID_VALUE' },
    ]);
    const { status, report } = await gate(baseline, refusing);
    expect(status).to.equal(1);
    expect(resultOf(report, WIDTH)).to.include({ status: 'FAIL', mark: 'refused:INVALID_VALUE' });
  });

  it('fails once for an extension that is dropped', async () => {
    const { baseline } = await gate(KNOWN, undefined, '--update-baseline');
    const queries = ['CL_DEVICE_EXTENSIONS', 'CL_DEVICE_EXTENSIONS_WITH_VERSION'];
    const { status, report } = await gate(
      baseline,
      faultyDriver(queries.map((query) => ({ query, without: 'cl_khr_spir' }))),
    );
    expect(status).to.equal(1);
    expect(faultsIn(report)).to.deep.equal(['expected-feature/cl_khr_spir']);
  });

  it('shares a baseline with a worker of one core', async () => {
    const { icd } = driver('pocl-3.1');
    const args = ['--icd', icd, '--baseline', join(scratchDir(), 'known.txt')];
    expect((await infocheck([...args, '--update-baseline'])).status).to.equal(0);
    const { report } = await runReport(args, { env: { POCL_MAX_PTHREAD_COUNT: '1' } });
    // A fault that shows only with one core is news, and no entry or feature may be.
    expect(unexpected(report).filter(({ listed, lostFeature }) => listed ?? lostFeature)).to.deep.equal([]);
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

describe('the gate and diff, between two states of a driver', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  /** The exit statuses of the gate and of diff. */
  async function verdicts(filter, old, next) {
    const baseline = join(scratchDir(), 'known.txt');
    const runOn = ({ icd, env }, flag) =>
      runReport(['--icd', icd, '--filter', filter, '--baseline', baseline, flag], { env });
    const before = await runOn(old, '--update-baseline');
    expect(before.status, before.stdout + before.stderr).to.equal(0);
    const now = await runOn(next, '--allow-fixes');
    return [now.status, (await infocheck(['diff', before.reportFile, now.reportFile])).status];
  }

  const onImages = { index: 0, query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_IMAGE2D' };
  const crash = { query: 'CL_MEM_MAP_COUNT', crash: 'segfault' } as const;
  const flags = { query: 'CL_MEM_FLAGS' };
  for (const [name, filter, better, worse] of [
    [
      'a crash spreads from images to buffers',
      'value/CL_MEM_MAP_COUNT',
      [{ ...crash, argument: onImages }],
      [crash],
    ],
    [
      'one missing bit becomes 0 everywhere',
      'value/CL_MEM_FLAGS',
      [{ ...flags, without: 'CL_MEM_HOST_NO_ACCESS' }],
      [{ ...flags, answer: 0 }],
    ],
    [
      'a crash outside the filter blocks its checks',
      'opencl/image/formats/required',
      [],
      [{ query: 'CL_DEVICE_IMAGE_SUPPORT', crash: 'segfault' }],
    ],
    [
      'twelve image formats go',
      'format',
      [],
      [
        {
          call: 'clGetSupportedImageFormats',
          output: 5,
          add: -12,
          argument: { index: 2, width: 4, equals: 'CL_MEM_OBJECT_IMAGE2D' },
        },
      ],
    ],
  ]) {
    it(`fail when ${name}, and pass the other way round`, async () => {
      const [good, bad] = [faultyDriver(better), faultyDriver(worse)];
      expect(await verdicts(filter, good, bad)).to.deep.equal([1, 1]);
      expect(await verdicts(filter, bad, good)).to.deep.equal([0, 0]);
    });
  }

  it('differ on the faults that a mended crash had hidden, which diff calls no regression', async () => {
    const crashing = faultyDriver([{ query: 'CL_DEVICE_IMAGE_SUPPORT', crash: 'segfault' }]);
    expect(await verdicts('opencl/image/value/', crashing, faultyDriver([]))).to.deep.equal([1, 0]);
  });

  it('pass when a stray bit is withdrawn', async () => {
    const query = 'CL_DEVICE_SINGLE_FP_CONFIG';
    expect(await verdicts(query, faultyDriver([{ query, xor: 2 ** 20 }]), faultyDriver([]))).to.deep.equal([
      0, 0,
    ]);
  });

  it('fail when one of two devices is gone, and pass the other way round', async () => {
    const [two, one] = ['pthread pthread', 'pthread'].map((POCL_DEVICES) => ({
      ...driver('pocl-3.1'),
      env: { POCL_DEVICES },
    }));
    expect(await verdicts('value/CL_DEVICE_NAME', two, one)).to.deep.equal([1, 1]);
    expect(await verdicts('value/CL_DEVICE_NAME', one, two)).to.deep.equal([0, 0]);
  });
});
