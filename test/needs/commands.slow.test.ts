import { expect } from 'chai';
import { plainDump, saved } from '../clinfo/dumps.ts';
import { infocheck, runReport } from '../support/cli.ts';
import { DRIVERS, need, registered } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';

const H100 = 'fixtures/recordings/nvidia-h100.json.gz';

describe('needs on the command line', () => {
  it('are answered by list for each report and dump, whatever else is among the files', async () => {
    const dump = saved(plainDump([['Device Version', 'OpenCL 1.2']]));
    const files = [H100, 'package.json', 'fixtures/recordings/clover.json.gz', dump];
    const { status, stdout, stderr } = await infocheck([
      'list',
      '--require',
      'CL_DEVICE_GLOBAL_MEM_SIZE >= 64GiB',
      '--from',
      ...files,
    ]);
    expect(stdout).to.match(
      /H100.*: yes\n[^]*no device\n[^]*Bench.*: unknown\n.*GLOBAL_MEM_SIZE was not captured\n.*1 of 2; 1 more may/,
    );
    expect(stderr).to.match(/^infocheck: package.json: neither.*\n$/);
    expect(status).to.equal(2);
  });

  it("compare SYCL's descriptors", async () => {
    const list = async (expression: string) =>
      (
        await infocheck([
          'list',
          '--from',
          'fixtures/recordings/sycl-icpx-2025.3.json.gz',
          '--require',
          expression,
        ])
      ).stdout;
    expect(await list('sycl::info::device::global_mem_size >= 1MiB && sub_group_sizes has 16')).to.include(
      ': yes',
    );
    expect(await list('max_work_item_sizes<3>[0] < 1')).to.match(/: no\n.*max_work_item_sizes<3> is \d+, /);
    expect(await list('cl_khr_fp64')).to.include(': unknown');
  });

  it('end a run with status 2 where one is not met', async () => {
    const { status, stderr } = await infocheck([
      '--from',
      H100,
      '--filter',
      'value/CL_DEVICE_NAME',
      '--require',
      'gpu && CL_DEVICE_LOCAL_MEM_SIZE >= 64KiB',
    ]);
    expect(status).to.equal(2);
    expect(stderr).to.match(/>= 64KiB does not hold on NVIDIA H100.*is 49152 \(48 KiB\)/);
  });

  describe('on two drivers', () => {
    let env: Record<string, string>;
    before(function () {
      need(this, 'pocl-3.1', 'oclgrind');
      env = registered(DRIVERS['pocl-3.1'], DRIVERS.oclgrind);
    });

    it('make select pick the device that meets them, or say why none does', async () => {
      const select = (...args: string[]) => infocheck(['select', ...args], { env });
      for (const [expression, platform] of [
        ['>= 3.0', 'Portable'],
        ['< 3.0', 'Oclgrind'],
      ] as const)
        expect(await select('--require', `CL_DEVICE_VERSION ${expression}`)).to.eql(
          await select('--platform', platform),
        );
      const none = await select('--require', 'CL_DEVICE_GLOBAL_MEM_SIZE > 1000TiB');
      expect(none).to.include({ status: 2, stdout: '' });
      expect(none.stderr.match(/not met: .* is \d+ \(/g)).to.have.length(2);
    });

    it('decide where a test file runs', async () => {
      const folder = folderOf({ 'new.test': 'REQUIRES: CL_DEVICE_VERSION >= 3.0\nRUN: true\n' });
      const { report } = await runReport([folder], { env });
      const statuses = report.results.map(({ device, status }) => `${device.split('/')[1]} ${status}`);
      expect(statuses).to.have.members(['portable-computing-language PASS', 'oclgrind UNSUPPORTED']);
    });
  });
});
