import { expect } from 'chai';
import { runReport } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver, REPAIRS } from '../support/faulty-driver.ts';
import { addsExtension, says } from '../support/faulty-driver/shorthand.ts';

const FUNCTIONS = ['clGetDeviceInfo', 'clGetContextInfo', 'clGetMemObjectInfo', 'clGetEventInfo'];

/** Each is one mistake that breaks several checks. */
const PLANTED = [
  [[says('CL_DEVICE_MAX_COMPUTE_UNITS', 0)], /^CL_DEVICE_MAX_COMPUTE_UNITS /, 'wrong-answer'],
  [[says('CL_DEVICE_IMAGE2D_MAX_WIDTH', 100)], /^CL_DEVICE_IMAGE2D_MAX_WIDTH is too small/, 'wrong-answer'],
  [[says('CL_DEVICE_IMAGE_SUPPORT', false)], /^CL_DEVICE_IMAGE_SUPPORT contradicts/, 'wrong-answer'],
  [addsExtension('cl_khr_semaphore'), /^cl_khr_semaphore is listed, but not implemented/, 'wrong-answer'],
  [
    [{ call: 'clGetDeviceInfo', shortBuffer: 'truncate' }],
    /^clGetDeviceInfo accepts a buffer that is too short/,
    'wrong-error',
  ],
  [
    FUNCTIONS.map((call) => ({ call, shortBuffer: 'overrun' })),
    /^clGet\*Info writes outside .* \(4 functions\)/,
    'crash',
  ],
  [
    [{ call: 'clCreateBuffer', status: 'CL_INVALID_VALUE' }],
    /^clCreateBuffer .*blocks \d+ checks/,
    'wrong-answer',
  ],
  [
    [{ call: 'clGetEventInfo', status: 'CL_INVALID_EVENT' }],
    /^clGetEventInfo refuses queries/,
    'wrong-answer',
  ],
] as const;

describe('one planted fault is one finding', () => {
  const runWith = async (faults) =>
    (await runReport(['--icd', faultyDriver([...REPAIRS, ...faults]).icd])).report;
  let usual: string[];

  before(async function () {
    need(this, 'pocl-3.1', 'faulty-driver');
    usual = (await runWith([])).findings.map(({ id }) => id);
  });

  for (const [faults, title, severity] of PLANTED) {
    it(JSON.stringify(faults[0]), async () => {
      const { findings } = await runWith(faults);
      const fresh = findings.filter((one) => !usual.includes(one.id) && one.severity !== 'warning');
      expect(fresh, fresh.map((one) => one.title).join('\n')).to.have.length(1);
      expect(fresh[0].title).to.match(title);
      expect([fresh[0].severity, fresh[0].results.length > 1]).to.eql([severity, true]);
    });
  }

  it('shows the last words of a driver that fails an assertion', async () => {
    const print = { text: 'info.c:12: Assertion `dims` failed.\n', to: 'stderr' } as const;
    const { icd } = faultyDriver([{ query: 'CL_DEVICE_MAX_WORK_ITEM_SIZES', crash: 'abort', print }]);
    const { stdout } = await runReport(['--icd', icd, '--filter', 'device/.*/CL_DEVICE_MAX_WORK_ITEM_SIZES']);
    expect(stdout)
      .to.match(/last words: .*Assertion `dims` failed/)
      .and.include(`--icd ${icd}`);
  });
});
