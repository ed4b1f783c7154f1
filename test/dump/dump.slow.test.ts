import { expect } from 'chai';
import { plainDump, saved } from '../clinfo/dumps.ts';
import { infocheck, runReport } from '../support/cli.ts';
import { DRIVERS, need } from '../support/drivers.ts';

describe('dump', () => {
  const from = [
    '--from',
    saved(
      plainDump([
        ['Device Version', 'OpenCL 1.2'],
        ['Global memory size', '18446744073709551615'],
        ['Local memory size', '49152'],
        ['Max clock frequency', '950MHz'],
      ]),
    ),
  ];
  const rows = async (...queries: string[]) =>
    (await infocheck(['dump', ...queries, ...from])).stdout
      .match(/CL_.*/g)
      ?.map((row) => row.replace(/ +/, ' '));

  it('takes names in either case, globs and regular expressions, and shows units', async () => {
    expect(await rows('cl_device_local_mem_size', '*CLOCK*', 'PLATFORM_N.ME$')).to.eql([
      'CL_PLATFORM_NAME Lab',
      'CL_DEVICE_LOCAL_MEM_SIZE 49152 (48 KiB)',
      'CL_DEVICE_MAX_CLOCK_FREQUENCY 950 MHz',
    ]);
  });

  it('says why a query that was named has no value', async () => {
    expect(await rows('CL_DEVICE_MAX_SAMPLERS', 'CL_DEVICE_SVM_CAPABILITIES')).to.eql([
      'CL_DEVICE_MAX_SAMPLERS <not captured>',
      'CL_DEVICE_SVM_CAPABILITIES <needs opencl-2.0+>',
    ]);
  });

  it('refuses a name that matches nothing', async () => {
    const { status, stderr } = await infocheck(['dump', 'CL_DEVICE_LOCAL_MEM_SIZES', ...from]);
    expect(status).to.equal(2);
    expect(stderr).to.include('did you mean CL_DEVICE_LOCAL_MEM_SIZE?');
  });

  it('gives programs exact values, and nothing else on standard output', async () => {
    const { stdout } = await infocheck(['dump', 'MEM_SIZE', '--json', '-', ...from]);
    expect(JSON.parse(stdout).devices[1].values).to.eql({
      CL_DEVICE_GLOBAL_MEM_SIZE: '18446744073709551615',
      CL_DEVICE_LOCAL_MEM_SIZE: 49152,
    });
  });

  it("saves a live driver's values in a file that dump and diff read", async function () {
    need(this, 'oclgrind');
    const { stdout, reportFile } = await runReport(['dump', '--icd', DRIVERS.oclgrind.icd]);
    expect(stdout).to.match(/CL_DEVICE_GLOBAL_MEM_SIZE +134217728 \(128 MiB\)/);
    expect(await infocheck(['dump', '--from', reportFile])).to.include({ status: 0, stdout });
    expect(await infocheck(['diff', reportFile, reportFile])).to.include({ status: 0, stderr: '' });
  });
});
