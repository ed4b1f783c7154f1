import { expect } from 'chai';
import type { Report } from '../../runner/report/model.ts';
import { zeroCopyLines } from '../../runner/report/zero-copy.ts';
import { runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { replay } from '../support/replay.ts';

const FILTER = '^opencl/memory/map/';

function linesFor(microseconds: number[], stale: number[], record = {}) {
  const family = (name: string, unit: string, figures: number[]) =>
    figures.map((value, index) => ({ name: `${name}/${['64KiB', '4MiB'][index]}`, unit, value, min: value }));
  const measurements = [...family('map', 'µs', microseconds), ...family('stale-until-mapped', '%', stale)];
  return zeroCopyLines({ devices: [{ name: 'chip', values: {}, measurements, ...record }] } as Report);
}

describe('the zero-copy lines', () => {
  it("give the conclusion, the times and the device's claims", () => {
    const values = {
      CL_DEVICE_HOST_UNIFIED_MEMORY: true,
      CL_DEVICE_SVM_CAPABILITIES: ['CL_DEVICE_SVM_COARSE_GRAIN_BUFFER', 'CL_DEVICE_SVM_ATOMICS'],
    };
    expect(linesFor([7.123, 21.6], [0, 0], { values })).to.deep.equal([
      'chip: zero-copy (writes show without a map)',
      '  maps 64KiB in 7.1 µs, 4MiB in 22 µs; host-unified memory: yes; SVM: coarse-grain-buffer, atomics',
    ]);
  });

  const CONCLUSIONS: [times: number[], stale: number[], conclusion: RegExp][] = [
    [[10, 10], [100, 100], /: mapping copies \(/],
    [[10, 10], [100, 0], /copies at some sizes/],
    [[10, 400], [0, 0], /probably copies/],
    [[1, 30], [0, 0], /: zero-copy/],
    [[100, 300], [0, 0], /: zero-copy/],
  ];
  for (const [times, stale, conclusion] of CONCLUSIONS) {
    it(`conclude ${conclusion} from ${times} µs and ${stale} % stale`, () => {
      expect(linesFor(times, stale)[0]).to.match(conclusion);
    });
  }

  it('tell an answer of no from none', () => {
    const values = { CL_DEVICE_HOST_UNIFIED_MEMORY: false, CL_DEVICE_SVM_CAPABILITIES: [] };
    expect(linesFor([1, 1], [0, 0], { values })[1]).to.contain('memory: no; SVM: none');
    expect(linesFor([1, 1], [0, 0])[1]).to.contain('memory: unknown');
  });

  it('leave out a device that was not timed, and keep a name from steering the terminal', () => {
    expect(linesFor([], [])).to.deep.equal([]);
    expect(linesFor([1, 1], [0, 0], { name: 'a\x1b[2J' })[0]).not.to.contain('\x1b');
  });

  it("find PoCL's writes in host memory, and the same figures on replay", async function () {
    need(this, 'pocl-3.1');
    const { report } = await runReport(['--icd', driver('pocl-3.1').icd, '--filter', FILTER]);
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
