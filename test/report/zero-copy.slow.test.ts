import { expect } from 'chai';
import { loadRecording } from '../../runner/cli/recording.ts';
import { zeroCopyLines } from '../../runner/report/zero-copy.ts';
import { runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { replay } from '../support/replay.ts';

const FILTER = '^opencl/memory/map/';

describe('the zero-copy lines on a driver', () => {
  it("find PoCL's writes in host memory, and the same figures on replay", async function () {
    need(this, 'pocl-3.1');
    const { reportFile } = await runReport(['--icd', driver('pocl-3.1').icd, '--filter', FILTER]);
    const report = await loadRecording(reportFile);
    expect(zeroCopyLines(report)[0]).not.to.contain('stale');
    const replayed = await replay(report, ({ device }) => delete device.measurements, FILTER);
    expect(replayed.devices.at(-1)!.measurements).to.deep.equal(report.devices.at(-1)!.measurements);
  });

  it('say so, and fail nothing, where host memory is stale before a map', async function () {
    need(this, 'faulty-driver');
    const { icd } = faultyDriver([{ call: 'clEnqueueCopyBuffer', status: 'CL_SUCCESS' }]);
    const { report, status } = await runReport(['--icd', icd, '--filter', `${FILTER}latency`]);
    expect(zeroCopyLines(report)[0]).to.contain('mapping copies (');
    expect(status).to.equal(0);
  });
});
