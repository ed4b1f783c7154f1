import { expect } from 'chai';
import { MAX_RECORDS } from '../../runner/opencl/clinfo/dump.ts';
import { UserError } from '../../runner/errors.ts';
import { plainDump, read } from './dumps.ts';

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
    expect(idsIn(plainDump([['Device Type', 'GPU']]).replace(/^[^]*(?= {2}Device Name)/, ''))).to.deep.equal([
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
  ];
  for (const [text, problem] of GAPS) {
    it(`says that ${problem}`, () =>
      expect(read(text)).to.deep.include({ complete: false, problems: [problem] }));
  }

  const REFUSALS: [string, RegExp][] = [
    ['ERROR: clGetPlatformIDs(-1001)\n', /found no OpenCL platform/],
    ['Compute Device Name = Bench, Compute Device Vendor = Lab\n\tCL_DEVICE_NAME == "Bench"\n', /neither/],
    ['Device Name   = Bench\nDevice Vendor   = Lab\nDevice Version   = OpenCL 1.2\n', /neither/],
    ['Device Name is what I am asking about.\nDriver Version 535 has it.\n', /neither/],
    ['Platform Name: Lab\nDevice Type: GPU\nName: Bench\nVersion: 2\n', /neither/],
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
