import { expect } from 'chai';
import { infocheck, resultOf, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { clinfo, plainDump, saved } from './dumps.ts';

const VALUE = 'opencl/device/value/CL_DEVICE_';

describe('commands on a clinfo dump', () => {
  let text: string;
  before(async function () {
    need(this, 'clinfo', 'pocl-3.1');
    text = await clinfo('human', 'pocl-3.1');
  });

  it('judges values, passes nothing that it lacks, and writes a report that judges the same', async () => {
    const faulty = text
      .replace(/(samplers per kernel +)\d+/, '$13')
      .replace(/(Double-precision.*\n +Denormals +)Yes/, '$1No')
      .replace(
        /(Max compute units +)\d+/,
        '$1<printDeviceInfo:9: get CL_DEVICE_MAX_COMPUTE_UNITS : error -30>',
      );
    const { status, stderr, report, reportFile } = await runReport(['--from', saved(`\ufeff${faulty}`)]);
    expect({ status, stderr }).to.deep.equal({ status: 1, stderr: '' });
    for (const query of ['MAX_SAMPLERS', 'DOUBLE_FP_CONFIG', 'MAX_COMPUTE_UNITS'])
      expect(resultOf(report, VALUE + query).status, query).to.equal('FAIL');
    expect(resultOf(report, `${VALUE}PLATFORM`).message).to.include('not captured');
    expect(resultOf(report, 'opencl/device/protocol/CL_DEVICE_NAME').status).to.equal('UNSUPPORTED');
    expect((await runReport(['--from', reportFile])).report.results).to.deep.equal(report.results);
  });

  it('finds double vector widths on a device that shows no double precision', async () => {
    const rows = [
      ['Device Version', 'OpenCL 1.2'],
      ['Device Type', 'GPU'],
      ['  double', '1 / 1   (n/a)'],
      ['Double-precision Floating-point support', '(n/a)'],
    ];
    const { report } = await runReport(['--from', saved(plainDump(rows))]);
    expect(resultOf(report, `${VALUE}PREFERRED_VECTOR_WIDTH_DOUBLE`).status).to.equal('FAIL');
  });

  it('judges a dump that is cut in a number as far as it goes, and says where it stops', async () => {
    const cut = /^[^]*Max 2D image size +\d+x\d/.exec(text)![0];
    const { status, stderr, report } = await runReport(['--from', saved(`${cut}\n\`\`\`\n`)]);
    expect(status).to.equal(2);
    expect(stderr).to.include(`cut short at line ${cut.split('\n').length}`);
    expect(report.complete).to.equal(false);
    expect(resultOf(report, `${VALUE}MAX_COMPUTE_UNITS`).status).to.equal('PASS');
    expect(unexpected(report)).to.deep.equal([]);
  });

  it('dumps from standard input', async () => {
    const { status, stdout } = await infocheck(['dump', '--from', '-'], { input: text });
    expect(status).to.equal(0);
    expect(stdout).to.match(/CL_DEVICE_MAX_SAMPLERS +16\n/);
    expect(stdout).to.match(/CL_DEVICE_DOUBLE_FP_CONFIG +CL_FP_DENORM.*of the bits that clinfo shows/);
  });

  it('diffs two dumps, by their values and not by their spaces', async () => {
    const stripped = saved(text.replace(/ +$/gm, '').replace(/(Platform Version.*?) {2}Linux/, '$1 Linux'));
    expect((await infocheck(['diff', saved(text), stripped])).stdout).not.to.include('CL_');
    const { status, stdout } = await infocheck([
      'diff',
      stripped,
      saved(text.replace(/(read image args +)128/, '$1200')),
    ]);
    expect(status).to.equal(0);
    expect(stdout).to.match(/CL_DEVICE_MAX_READ_IMAGE_ARGS.*128.*200/);
  });
});
