import { expect } from 'chai';
import { MAX_RECORDS } from '../../runner/opencl/clinfo/dump.ts';
import { UserError } from '../../runner/errors.ts';
import { infocheck, resultOf, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { clinfo, plainDump, read, saved } from './dumps.ts';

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

describe('the outline of a clinfo dump', () => {
  const whole = plainDump([]);
  const idsIn = (text: string) => read(text).devices.map(({ id, index }) => `${id} ${index}`);

  it('tells apart platforms and devices of one name', () => {
    const [, description = '', header = '', device = ''] = /\n([^]*?\n\n)(.*\n.*\n)([^]*)/.exec(whole)!;
    const text = `Number of platforms   2\n${description.repeat(2)}${header}${device}${header.replace('1', '2')}${device.repeat(2)}`;
    expect(idsIn(text)).to.deep.equal([
      'opencl/lab 0',
      'opencl/lab/bench 0:0',
      'opencl/lab~2 1',
      'opencl/lab~2/bench 1:0',
      'opencl/lab~2/bench~2 1:1',
    ]);
  });

  it('keeps the devices of a platform whose second name was wrapped', () => {
    expect(idsIn(whole.replace('Lab\nNumber', 'La\nb\nNumber'))).to.deep.equal(idsIn(whole));
  });

  it('skips offline devices', () => {
    expect(idsIn(`${whole}Number of offine devices (AMD)   1\n  Device Name   Absent\n`)).to.deep.equal(
      idsIn(whole),
    );
  });

  it('gives no indices to a paste that lacks its head, or that holds two runs', () => {
    expect(idsIn(whole.slice(whole.indexOf('  Device Name')))).to.deep.equal([
      'opencl/unnamed-platform undefined',
      'opencl/unnamed-platform/bench undefined',
    ]);
    expect(read(whole + whole).devices.map(({ index }) => index)).to.deep.equal(Array(4).fill(undefined));
  });

  const GAPS: [string, string][] = [
    [whole.replace('1', '2'), 'only 1 of the 2 platforms are there'],
    [whole.replace(/(devices +)1/, '$13'), 'only 1 of the 3 devices of the platform on line 2 are there'],
    [
      whole.replace(/.*Device Extensions.*/, 'NULL platform behavior'),
      'the device on line 7 stops at line 7',
    ],
    [
      `${plainDump([], 'cl_a cl_b')}  Device Extensions with Version   cl_a  0x1 (0.0.1)\n  \n\`\`\`\n`,
      'the dump is cut short at line 10, which was not read',
    ],
    [plainDump([], 'cl_khr_icd cl_khr_fp6'), 'the dump is cut short at line 8, which was not read'],
  ];
  for (const [text, problem] of GAPS) {
    it(`says that ${problem}`, () =>
      expect(read(text)).to.deep.include({ complete: false, problems: [problem] }));
  }

  const REFUSALS: [string, RegExp][] = [
    [
      'Number of platforms:\t\t 1\n  Platform Name:\t\t AMD\n  Device Type:\t CL_DEVICE_TYPE_GPU\n',
      /AMD's clinfo.*run `clinfo --json`/,
    ],
    ['Number of platforms                               0\n', /found no OpenCL platform/],
    ['Platform #0: Lab\n `-- Device #0: Bench\n', /--list` shows only names/],
    [
      'Number of platforms                               1\n  Platform Na',
      /cut short before its first platform/,
    ],
    ['{ "name": "infocheck" }', /^paste.txt: neither an infocheck report nor the output of clinfo/],
    ['Platform: 0\n  CL_PLATFORM_NAME : Lab\n  CL_DEVICE_NAME : Bench\n  CL_DEVICE_TYPE : GPU\n', /neither/],
    ['```json\n{ "format": 1, "devices": [ { "backend": "opencl", "platforms": [', /report must start with/],
    ['opencl platform 0 Lab\n  CL_PLATFORM_NAME  Lab\n', /output of `infocheck dump`/],
    [whole + ' '.repeat(2 ** 23), /limit of 8 MiB/],
    [whole + '  Device Name   Bench\n'.repeat(MAX_RECORDS), /limit of 1000/],
  ];
  for (const [text, message] of REFUSALS) {
    it(`refuses with ${message}`, () => expect(() => read(text)).to.throw(UserError, message));
  }
});
