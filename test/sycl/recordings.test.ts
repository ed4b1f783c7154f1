import { expect } from 'chai';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { join } from 'node:path';
import { readReport } from '../../runner/cli/recording.ts';
import { reproduce } from '../../runner/sycl/repro/program.ts';
import { replay } from '../support/replay.ts';
import { infocheck, runReport, scratchDir } from '../support/cli.ts';
import { needJudged } from '../support/skips.ts';
import { folderWith, recording, recordingPath } from './support.ts';

describe('SYCL recordings', () => {
  it('show the loss of write images between 2025.1 and 2025.3', async () => {
    const { status, stdout } = await infocheck([
      'diff',
      recordingPath('2025.1.0'),
      recordingPath('2025.3.2'),
    ]);
    expect(status).to.equal(1);
    expect(stdout).to.include('sycl/device/opencl/max_write_image_args: PASS → WARN');
    expect(stdout).to.match(/Lost capabilities.*\n.*\n\s+max_write_image_args: 64 → 0/);
  });

  it('name the implementation and the backend, and hold CUDA against OpenCL', async () => {
    const { devices, results } = await replay(
      await recording('adaptivecpp-24.06'),
      undefined,
      'opencl/(max_compute_units|error_corr)',
    );
    expect(devices.filter(({ kind }) => kind === 'platform').map(({ version }) => version)).to.eql([
      'AdaptiveCpp 24.06.0 on omp',
      'AdaptiveCpp 24.06.0 on cuda',
    ]);
    expect(results.map(({ status }) => status)).to.eql(['UNSUPPORTED', 'UNSUPPORTED', 'WARN', 'PASS']);
  });

  // The null driver's values are made up, but the exceptions are DPC++'s own.
  it("show DPC++'s exceptions on Level Zero", async () => {
    const file = join(import.meta.dirname, 'level-zero-null.json.gz');
    const report = await readReport(gunzipSync(readFileSync(file)).toString(), file);
    const { results } = await replay(
      report,
      undefined,
      'device/throws/(profile|ext_intel_luid)|_info/.*::|value/ext_intel_device_id',
    );
    expect(results).to.have.length.at.least(6);
    expect(results.filter(({ status, untested }) => status !== 'PASS' && !untested)).to.eql([]);
  });

  for (const name of ['adaptivecpp-24.06', 'simsycl', 'icpx-2025.3']) {
    it(`have a reproducer for each failure of ${name}`, async () => {
      const { devices, results } = await recording(name);
      for (const result of results.filter(({ status }) => status === 'FAIL')) {
        const record = devices.find(({ id }) => id === result.device)!;
        const platform = devices.find(({ id }) => id === record.platform) ?? record;
        const { source } = await reproduce({ title: '*/', results: [result], record, platform });
        expect(source.split('\n').length, result.id).to.be.below(100);
        expect(source.replace(/^\/\/.*/gm, ''), result.id)
          .to.include('int main')
          .and.not.to.match(/@|\*\/|undefined/);
      }
    });
  }

  for (const name of ['2025.3.2', 'adaptivecpp-24.06']) {
    it(`of ${name} turn no failure into a pass or a warning when answers are taken away`, async function () {
      const whole = await recording(name);
      const failuresIn = ({ results }) => results.filter(({ status }) => status === 'FAIL');
      const filter = `^(${[...new Set(failuresIn(whole).map(({ id }) => id))].join('|')})$`;
      // A check may have been relaxed since.
      const failed = failuresIn(await replay({ ...whole, results: [] }, undefined, filter));
      needJudged(this, ...failed);
      const property = fc.asyncProperty(fc.infiniteStream(fc.nat(3)), async (dice) => {
        const devices = structuredClone(whole.devices);
        for (const part of devices.flatMap(({ evidence, values, errors }) => [evidence, values, errors]))
          for (const key of Object.keys(part)) if (dice.next().value === 0) delete part[key];
        // Without the recorded verdicts, nothing but the checks themselves keeps a failure.
        const { results } = await replay({ ...whole, devices, results: [] }, undefined, filter);
        const overturned = results.filter(
          (one) =>
            ['PASS', 'WARN'].includes(one.status) &&
            failed.some(({ id, device }) => id === one.id && device === one.device),
        );
        expect(overturned).to.eql([]);
      });
      await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
    });
  }

  it('give all their reproducers at once, and name the warning that has none', async () => {
    const args = ['repro', 'all', '--from', recordingPath('2025.3.2'), '-o', scratchDir()];
    const { status, stdout } = await infocheck([...args, '--filter', 'max_write_image_args|ext_intel']);
    expect(stdout)
      .to.match(/^no program, since this warning/m)
      .and.match(/\.cpp: /);
    expect(status).to.equal(0);
  });

  it('can be listed and dumped', async () => {
    const from = ['--from', recordingPath('2025.3.2')];
    expect((await infocheck(['list', ...from])).stdout).to.match(
      /0:0 {2}llvmpipe.*\(cpu, \d+ compute units\)/,
    );
    expect((await infocheck(['dump', ...from])).stdout).to.match(/parent_device +<errc::invalid>/);
  });

  it('have rules that explain themselves', async () => {
    const { stdout } = await infocheck(['explain', 'sycl/device/value/max_write_image_args']);
    expect(stdout).to.include('at least 8').and.to.include('#api:info-device-max-write-image-args');
  });

  it("serve a user's suite, with DPC++'s features", async () => {
    const folder = folderWith({
      'own.ts': `// RUN: %{run} %s
        // REQUIRES: sycl && opencl && any-device-is-cpu && target-spir && sg-8 && aspect-ext_oneapi_srgb
        // REQUIRES: opencl_icd, opencl-cpu-rt, arch-x86_64
        // UNSUPPORTED: architecture-intel_gpu_pvc || any-device-is-fpga || ocloc
        // UNSUPPORTED: level_zero || gpu-intel-dg2 || sg-3 || aspect-ext_oneapi_of_tomorrow || aspect-image || {{aspect-cus.*}}
        import { eachDevice, expect } from 'infocheck';
        eachDevice('sycl/own', (device) => it('queue', async () => {
          expect(await device.object('queue').ask('queue::device')).to.equal('device');
        }));`,
      'misspelt.test': '# REQUIRES: aspect-fp65\n# RUN: %{run} true',
    });
    const { report } = await runReport(['--from', recordingPath('icpx-2025.3'), folder]);
    expect(report.results.map(({ status }) => status)).to.eql(['PASS', 'UNRESOLVED']);
    expect(report.results[1]?.message).to.include('aspect-fp64');
  });
});
