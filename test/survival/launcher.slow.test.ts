import { expect } from 'chai';
import { resultOf } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { checkDriver, spoilt, VICTIM } from './support.ts';

describe('--launcher', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  it("puts valgrind's findings in the report", async function () {
    need(this, 'valgrind', 'oclgrind');
    this.timeout(600_000);
    const driver = faultyDriver([{ query: VICTIM, crash: 'heap-overflow' }], { wraps: 'oclgrind' });
    const launcher = ['--launcher', 'valgrind -q --undef-value-errors=no', '--timeout', '300'];
    // Counting coverage would make Node several times slower under valgrind.
    const { report } = await checkDriver(driver, launcher, { NODE_V8_COVERAGE: '' });
    expect(resultOf(report, `opencl/device/protocol/${VICTIM}`).status).to.equal('PASS');
    expect(report.devices[0]!.output).to.match(/Invalid write of size 1\n.*overflow_own_heap/);
  });

  it('fails the run if it ends with a failure of its own', async () => {
    const { status, stderr } = await checkDriver(spoilt(), ['--launcher', `sh -c '"$@"; exit 9' sh`]);
    expect(status).to.equal(2);
    expect(stderr).to.include('exit status 9');
  });

  it('is named if it cannot be started', async () => {
    const { status, stderr } = await checkDriver(spoilt(), ['--launcher', 'no-such-launcher']);
    expect(status).to.equal(2);
    expect(stderr).to.include('cannot start no-such-launcher');
  });

  for (const launcher of ['false', 'true', 'env --no-such-option', '/etc/passwd']) {
    it(`is blamed, and not the driver, if it never starts the probe: ${launcher}`, async () => {
      const { status, report } = await checkDriver(spoilt(), ['--launcher', launcher]);
      expect([status, resultOf(report, 'opencl/platform/starts').status]).to.deep.equal([2, 'UNRESOLVED']);
    });
  }
});
