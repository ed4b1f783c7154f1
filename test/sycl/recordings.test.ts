import { expect } from 'chai';
import { join } from 'node:path';
import { infocheck, ROOT, runReport } from '../support/cli.ts';
import { folderWith, recording, recordingPath } from './support.ts';

describe('SYCL recordings', () => {
  for (const name of ['2025.1.0', '2025.3.2', 'icpx-2025.3']) {
    it(`${name} meets its baseline`, async () => {
      const baseline = join(ROOT, 'fixtures/baselines', `sycl-${name}.txt`);
      const { status, stderr, report } = await runReport([
        '--from',
        recordingPath(name),
        '--baseline',
        baseline,
      ]);
      expect([status, stderr]).to.eql([0, '']);
      expect(report.results).to.have.length((await recording(name)).results.length);
    });
  }

  it('show the loss of write images between 2025.1 and 2025.3', async () => {
    const { status, stdout } = await infocheck([
      'diff',
      recordingPath('2025.1.0'),
      recordingPath('2025.3.2'),
    ]);
    expect(status).to.equal(1);
    expect(stdout).to.include('sycl/device/opencl/max_write_image_args: PASS → FAIL');
    expect(stdout).to.match(/Lost capabilities.*\n.*\n\s+max_write_image_args: 64 → 0/);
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
        // UNSUPPORTED: level_zero || gpu-intel-dg2 || sg-3 || aspect-image || {{aspect-cus.*}}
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
