import { expect } from 'chai';
import { runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';

describe('a delay', () => {
  const resultOf = async (icd: string, id: string) =>
    (await runReport(['--icd', icd, '--filter', id])).report.results.find((result) => result.id === id)!;
  const durationWith = (...faults: Fault[]) =>
    resultOf(faultyDriver(faults).icd, 'opencl/profiling/markers/duration');

  it('that outlasts every pause leaves times unjudged', async function () {
    need(this, 'faulty-driver', 'pocl-3.1');
    const { status, message } = await durationWith({ call: 'clSetUserEventStatus', delayMs: 150 });
    expect(status).to.equal('UNSUPPORTED');
    expect(message).to.include('this host is too busy');
  });

  it('does not let a long pause excuse times that are late', async function () {
    need(this, 'faulty-driver', 'pocl-3.1');
    const late = ['END', 'COMPLETE'].map((stage) => ({ query: `CL_PROFILING_COMMAND_${stage}`, add: 30e6 }));
    const { status } = await durationWith({ call: 'clSetUserEventStatus', delayMs: 8 }, ...late);
    expect(status).to.be.oneOf(['UNSUPPORTED', 'FAIL']);
  });

  it('in a callback is waited for until the deadline', async function () {
    need(this, 'oclgrind');
    const { status, message } = await resultOf(driver('oclgrind').icd, 'opencl/callback/finished-command');
    expect([status, message]).to.eql(['WARN', 'the callback did not run within 10 s']);
  });
});
