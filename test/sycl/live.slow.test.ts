import { expect } from 'chai';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Report } from '../../runner/report/model.ts';
import { infocheck, resultOf, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { DRIVERS, need, registered } from '../support/drivers.ts';
import { ENV, on, rootOf } from './support.ts';

const OPENCL_ONLY = ['execution_capabilities', 'profile', 'preferred_interop_user_sync'];

/** DPC++ 2025.3's faults on every driver. */
const EVERYWHERE = /^sycl\/(queue\/khr_empty|\w+\/value\/(get_devices|has_extension))$/;

const failures = (report: Report) =>
  unexpected(report)
    .filter(({ id }) => !EVERYWHERE.test(id))
    .map(({ status, id, device }) => `${status} ${id} ${device.split('/')[1]}`);

const DESCRIPTORS = ['--filter', 'device/(value|throws)/(?!extensions)'];

describe('SYCL on a real runtime', () => {
  before(function () {
    need(this, 'sycl-2025.3.2', 'g++', 'pocl-3.1', 'rusticl');
  });

  it("finds DPC++ 2025.3's faults on three drivers and no others, live and replayed", async function () {
    need(this, 'intel-2025');
    const live = await runReport(on('2025.3.2', 'pocl-3.1', 'rusticl', 'intel-2025'), { env: ENV });
    expect([live.status, live.stderr]).to.eql([1, '']);
    const failedOn = (platform: string) =>
      failures(live.report).flatMap((line) => (line.includes(platform) ? line.split(' ')[1]!.slice(5) : []));
    const withoutUsm = ['usm/value/get_pointer_device', 'usm/value/get_pointer_type'];
    const withoutHostTimer = ['profiling/advances/command_submit', 'profiling/nanoseconds/command_submit'];
    expect(failedOn('portable')).to.have.members([
      'device/value/extensions',
      'kernel/value/is_compatible',
      'queue/made/every-way',
      ...withoutUsm,
      ...withoutHostTimer,
    ]);
    expect(failedOn('rusticl')).to.have.members([
      'profiling/nanoseconds/command_start',
      'profiling/nanoseconds/command_end',
      ...withoutUsm,
      ...withoutHostTimer,
    ]);
    expect(failedOn('intel')).to.have.members(['queue/made/every-way', 'usm/value/get_pointer_device']);
    expect(unexpected(live.report).filter(({ id }) => EVERYWHERE.test(id))).to.have.length(15);
    // A report holds only a digest of a UUID, so its check keeps the recorded result.
    const kept = live.report.results.map((one) =>
      one.id === 'sycl/device/value/ext_intel_uuid' && one.status === 'PASS'
        ? { ...one, notJudgedAgain: true }
        : one,
    );
    expect((await runReport(['--from', live.reportFile])).report.results).to.eql(kept);
  });

  it('passes max_write_image_args on 2025.1', async function () {
    need(this, 'sycl-2025.1.0');
    const { status, report } = await runReport([...on('2025.1.0', 'rusticl'), '--filter', 'image_args'], {
      env: ENV,
    });
    expect(resultOf(report, 'sycl/device/opencl/max_write_image_args').status).to.equal('PASS');
    expect(status).to.equal(0);
  });

  it("holds each of a platform's devices against its own OpenCL answers, in a run of both backends", async () => {
    const args = [
      '--backend',
      'opencl',
      ...on('2025.3.2', 'pocl-3.1'),
      '--filter',
      'sycl/.*/(name|devices)$|value/CL_DEVICE_NAME',
    ];
    const { status, report } = await runReport(args, { env: { ...ENV, POCL_DEVICES: 'pthread basic' } });
    const devices = report.devices.filter(({ kind }) => kind === 'device');
    expect(devices.map(({ backend }) => backend)).to.eql(['opencl', 'opencl', 'sycl', 'sycl']);
    for (const { name, evidence } of devices.slice(2))
      expect(evidence['opencl/CL_DEVICE_NAME']).to.eql({ value: name });
    expect(status).to.equal(0);
  });

  it('numbers registered drivers, and goes on past one that does not load', async () => {
    const env = {
      ...ENV,
      ...registered(DRIVERS['pocl-3.1'], DRIVERS.rusticl, { icd: 'libabsent.so', env: {} }),
    };
    const { report } = await runReport([...on('2025.3.2'), '--filter', 'starts'], { env });
    expect(report.results.map(({ status }) => status)).to.eql(['PASS', 'PASS', 'UNRESOLVED']);
    expect(report.devices.map(({ index }) => index)).to.eql(['0', '0:0', '1', '1:0', undefined]);
  });

  it("numbers the system's drivers, although the runtime's own loader looks elsewhere", async () => {
    const { stdout } = await infocheck(['list', ...on('2025.3.2')], { env: ENV });
    expect(stdout).to.match(/^\d+ {2}Portable Computing Language/m);
  });

  it('exits 2 for a driver with no device, and for an unknown revision', async () => {
    const empty = await infocheck(on('2025.3.2', 'clover'), { env: ENV });
    expect(empty)
      .to.include({ status: 2 })
      .and.to.have.property('stderr')
      .that.includes('gives no SYCL device');
    const unknown = await infocheck([...on('2025.3.2'), '--param', 'sycl-revision=99'], { env: ENV });
    expect(unknown).to.include({ status: 2 }).and.to.have.property('stderr').that.includes('any, 11, 12');
  });

  describe('with the Unified Runtime intercepted', () => {
    let library: string;
    before(() => {
      library = join(scratchDir(), 'preload.so');
      const include = join(rootOf('2025.3.2'), 'include');
      execFileSync('g++', [
        '-xc',
        '-shared',
        '-fPIC',
        '-I',
        include,
        join(import.meta.dirname, 'preload.c'),
        '-o',
        library,
      ]);
    });
    const run = async (setting: string, ...more: string[]) => {
      const launcher = ['--launcher', `env LD_PRELOAD=${library} ${setting}=1`];
      return (await runReport([...on('2025.3.2', 'pocl-3.1'), ...launcher, ...more], { env: ENV })).report;
    };
    const statuses = (report: Report, aspect: string) =>
      OPENCL_ONLY.map((name) => resultOf(report, `sycl/device/${aspect}/${name}`).status);

    it('gets answers to the OpenCL-only descriptors on OpenCL, and errc::invalid elsewhere', async () => {
      const [opencl, other] = [
        await run('UNCHANGED', ...DESCRIPTORS),
        await run('PRELOAD_BACKEND', ...DESCRIPTORS),
      ];
      expect([statuses(opencl, 'value'), statuses(other, 'throws')].flat()).to.eql(Array(6).fill('PASS'));
      expect([statuses(opencl, 'throws'), statuses(other, 'value')].flat()).to.eql(
        Array(6).fill('UNSUPPORTED'),
      );
      expect(other.devices[1]?.errors).to.include({ profile: 'errc::invalid' });
    });

    it('loses one descriptor to an exit', async () => {
      const report = await run('PRELOAD_EXIT', ...DESCRIPTORS);
      expect(failures(report)).to.eql([
        'CRASH sycl/device/value/max_samplers opencl-portable-computing-language',
      ]);
      expect(report.devices[0]?.output).to.include('last words');
    });

    it('fails timestamps in microseconds', async () => {
      const statusWith = async (setting: string) =>
        (await run(setting, '--filter', 'nanoseconds/command_end')).results[0]!.status;
      expect([await statusWith('UNCHANGED'), await statusWith('PRELOAD_MICROSECONDS')]).to.eql([
        'PASS',
        'FAIL',
      ]);
    });

    it('loses one descriptor to a hang', async () => {
      const report = await run('PRELOAD_HANG', '--timeout', '5', '--filter', 'device/value/max_');
      expect(failures(report)).to.eql([
        'TIMEOUT sycl/device/value/max_samplers opencl-portable-computing-language',
      ]);
    });
  });

  it('reports a runtime that dies while it starts', async () => {
    const launcher = `sh -c 'echo >&3; kill -SEGV $$'`;
    const { status, report } = await runReport([...on('2025.3.2', 'pocl-3.1'), '--launcher', launcher], {
      env: ENV,
    });
    expect(resultOf(report, 'sycl/platform/starts').status).to.equal('CRASH');
    expect(status).to.equal(2);
  });
});
