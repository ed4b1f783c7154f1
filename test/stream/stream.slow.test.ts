import { expect } from 'chai';
import { infocheck, runReport } from '../support/cli.ts';
import { DRIVERS, need } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';

const streamWith = (faults: Fault[], ...args: string[]) => {
  const size = args.includes('--array-size') ? [] : ['--array-size', '5003'];
  return infocheck(['stream', '--icd', faultyDriver(faults).icd, '--plain', ...size, ...args]);
};

describe('stream', () => {
  before(function () {
    need(this, 'faulty-driver', 'rusticl');
  });

  it('tunes, verifies an array of any size, and reports four rates with their spread', async () => {
    const { icd, env } = DRIVERS.rusticl;
    const args = ['stream', '--icd', icd, '--precision', 'float', '--array-size', '70001', '--repeats', '3'];
    const { status, stdout, report } = await runReport(args, { env });
    expect(status).to.equal(0);
    expect(stdout).to.match(/Triad +\d+\.\d( +\d\.\d{6}){3} +\d+ per item/);
    const { measurements = [] } = report.devices[1]!;
    expect(measurements.map(({ name }) => name)).to.eql(
      ['Copy', 'Mul', 'Add', 'Triad'].map((name) => `stream/float/${name}`),
    );
    for (const { min, mean, max } of measurements) expect(mean).to.be.within(min, max).and.above(0);
  });

  it('stays exact for one element, and over many repeats', async () => {
    expect((await streamWith([], '--array-size', '1')).status).to.equal(0);
    expect((await streamWith([], '--repeats', '300', '--precision', 'float')).status).to.equal(0);
  });

  const wrong: Record<string, Fault> = {
    'a wrong operation': { call: 'clCreateProgramWithSource', replace: ['a[i] + b[i]', 'a[i] - b[i]'] },
    'one wrong element': {
      call: 'clCreateProgramWithSource',
      replace: ['= SCALAR * c[i]', '= SCALAR * c[i] + (i == 4000)'],
    },
    'a wrong last element': {
      call: 'clCreateProgramWithSource',
      replace: ['c[i] = a[i];', 'c[i] = i == 5002 ? 0 : a[i];'],
    },
    'a bit flipped on the way back': { call: 'clEnqueueReadBuffer', output: 5, offset: 8000, xor: 1 },
  };
  for (const [name, fault] of Object.entries(wrong)) {
    it(`exits 1, with no figures, on ${name}`, async () => {
      const { status, stdout, stderr } = await streamWith([fault]);
      expect([status, stderr]).to.eql([1, '']);
      expect(stdout).to.include('results are wrong').and.not.include('MB/s');
    });
  }

  it('refuses what cannot run before it allocates anything', async () => {
    const noBuffers: Fault = { call: 'clCreateBuffer', crash: 'abort' };
    const refusals: [Fault[], string[], string][] = [
      [[], ['--array-size', '999999999999'], 'The largest --array-size is'],
      [[{ query: 'CL_DEVICE_DOUBLE_FP_CONFIG', answer: 0 }], [], 'use --precision float'],
      [[], ['--repeats', '1'], '2 to 10000'],
      [
        [{ call: 'clCreateProgramWithSource', replace: ['b[i] = -1', 'b[i] = nothing'] }],
        [],
        "undeclared identifier 'nothing'",
      ],
    ];
    for (const [faults, args, message] of refusals) {
      const { status, stderr } = await streamWith([noBuffers, ...faults], ...args);
      expect([status, stderr.includes(message)], stderr).to.eql([2, true]);
    }
  });

  it("shows AMD's board name", async () => {
    const { stdout } = await streamWith([
      { query: 'CL_DEVICE_EXTENSIONS', prepend: 'cl_amd_device_attribute_query ' },
      { query: 'CL_DEVICE_BOARD_NAME_AMD', answer: 'Example Board' },
    ]);
    expect(stdout).to.include('Device: Example Board (');
  });
});
