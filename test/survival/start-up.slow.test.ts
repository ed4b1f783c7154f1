import { expect } from 'chai';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../runner/report/model.ts';
import { infocheck, resultOf, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { driver, need, registered, type Driver } from '../support/drivers.ts';
import type { Fault } from '../support/faulty-driver.ts';
import { checkDriver, expectNothingLeft, QUERIES_ONLY, SHORT_DEADLINE, spoilt, statuses } from './support.ts';

describe('a driver that fails to start', () => {
  const bystander = driver('rusticl');
  let alone: Record<string, string>;

  before(async function () {
    need(this, 'faulty-driver', 'rusticl');
    alone = statuses((await runReport(QUERIES_ONLY, { env: registered(bystander) })).report);
    expect(Object.values(alone)).to.include('PASS');
  });

  /** Runs beside a sound driver, whose results must not change, and gives the bad one's part of the report. */
  async function besideAnother(
    bad: Driver,
    args: string[] = [],
  ): Promise<{ status: number | null; report: Report }> {
    const TMPDIR = scratchDir();
    const { status, report } = await runReport([...QUERIES_ONLY, ...args], {
      env: { ...registered(bad, bystander), TMPDIR },
    });
    await expectNothingLeft(bad, TMPDIR);
    expect(statuses(report)).to.include(alone);
    const results = report.results.filter(({ id, device }) => !(`${id} on ${device}` in alone));
    return { status, report: { ...report, results } };
  }

  const cases: [Fault, status: string][] = [
    [{ call: 'load', crash: 'segfault' }, 'CRASH'],
    [{ call: 'load', crash: 'exit' }, 'CRASH'],
    [{ call: 'clIcdGetPlatformIDsKHR', crash: 'abort' }, 'CRASH'],
    [{ call: 'clGetDeviceIDs', crash: 'segfault' }, 'CRASH'],
    [{ call: 'clIcdGetPlatformIDsKHR', crash: 'hang' }, 'TIMEOUT'],
  ];
  for (const [fault, expected] of cases) {
    it(`costs only its own results: ${fault.crash} in ${fault.call}`, async () => {
      const { status, report } = await besideAnother(
        spoilt(fault),
        fault.crash === 'hang' ? SHORT_DEADLINE : [],
      );
      expect(status).to.equal(1);
      expect(resultOf(report, 'opencl/platform/starts').status).to.equal(expected);
    });
  }

  it('loses nothing to a flood of output', async () => {
    const { report } = await besideAnother(spoilt({ call: 'load', flood: { megabytes: 50 } }));
    expect(unexpected(report)).to.deep.equal([]);
    expect(resultOf(report, 'opencl/device/value/CL_DEVICE_NAME').status).to.equal('PASS');
  });

  it('could not be tested if something else kills it', async () => {
    const { status, report } = await besideAnother(spoilt({ call: 'load', crash: 'sigkill' }));
    expect([status, resultOf(report, 'opencl/platform/starts').status]).to.deep.equal([2, 'UNRESOLVED']);
  });

  it('leaves `select` with no indices to give', async () => {
    const env = registered(spoilt({ call: 'load', crash: 'abort' }), bystander);
    const { status, stdout, stderr } = await infocheck(['select', '--type', 'cpu'], { env });
    expect([status, stdout]).to.deep.equal([2, '']);
    expect(stderr).to.include('SIGABRT');
  });

  it("is UNRESOLVED, with the dynamic linker's reason, if it does not load", async () => {
    const icd = join(scratchDir(), 'libbroken.so');
    writeFileSync(icd, 'not a library\n'.repeat(100));
    const broken = { name: 'broken', icd, env: {} };
    const { status, report } = await besideAnother(broken);
    expect(status).to.equal(1);
    expect(resultOf(report, 'opencl/platform/starts')).to.include({ status: 'UNRESOLVED' });
    expect(resultOf(report, 'opencl/platform/starts').message).to.include('invalid ELF header');

    const named = await checkDriver(broken, ['--skip-if-no-device']);
    expect(named.status).to.equal(2);
    expect(named.stderr).to.include('invalid ELF header');
  });

  const hidden: Fault[] = [
    { query: 'CL_PLATFORM_EXTENSIONS', without: 'cl_khr_icd' },
    { query: 'CL_PLATFORM_EXTENSIONS', status: 'CL_INVALID_VALUE' },
    { query: 'CL_PLATFORM_ICD_SUFFIX_KHR', status: 'CL_INVALID_VALUE' },
  ];
  for (const fault of hidden) {
    it(`is found although the loader drops it: ${fault.query} ${fault.status ?? 'lacks cl_khr_icd'}`, async () => {
      const { status, report } = await besideAnother(spoilt(fault));
      expect(status).to.equal(1);
      expect(resultOf(report, 'opencl/platform/shown-by-loader').status).to.equal('FAIL');
      expect(resultOf(report, 'opencl/device/value/CL_DEVICE_NAME').status).to.equal('PASS');
    });
  }

  it('does not hold up the end of the run by hanging as it is unloaded', async () => {
    expect((await checkDriver(spoilt({ call: 'unload', crash: 'hang' }))).report.complete).to.equal(true);
  });
});
