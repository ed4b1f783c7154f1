import { expect } from 'chai';
import type { Report } from '../../runner/report/model.ts';
import { zeroCopyLines } from '../../runner/report/zero-copy.ts';

function linesFor(microseconds: number[], record = {}) {
  const measurements = microseconds.map((value, index) => ({
    name: `map/${['64KiB', '4MiB'][index]}`,
    unit: 'µs',
    value,
    conclusion: index ? 'zero-copy (writes show without a map)' : undefined,
  }));
  return zeroCopyLines({ devices: [{ name: 'chip', values: {}, measurements, ...record }] } as Report);
}

describe('the zero-copy lines', () => {
  it("give the conclusion, the times and the device's claims", () => {
    const values = {
      CL_DEVICE_HOST_UNIFIED_MEMORY: true,
      CL_DEVICE_SVM_CAPABILITIES: ['CL_DEVICE_SVM_COARSE_GRAIN_BUFFER', 'CL_DEVICE_SVM_ATOMICS'],
    };
    expect(linesFor([7.123, 21.6], { values })).to.deep.equal([
      'chip: zero-copy (writes show without a map)',
      '  maps 64KiB in 7.1 µs, 4MiB in 22 µs; host-unified memory: yes; SVM: coarse-grain-buffer, atomics',
    ]);
  });

  it('tell an answer of no from none', () => {
    const values = { CL_DEVICE_HOST_UNIFIED_MEMORY: false, CL_DEVICE_SVM_CAPABILITIES: [] };
    expect(linesFor([1, 1], { values })[1]).to.contain('memory: no; SVM: none');
    expect(linesFor([1, 1])[1]).to.contain('memory: unknown');
  });

  it('leave out a device that was not timed, and keep a name from steering the terminal', () => {
    expect(linesFor([])).to.deep.equal([]);
    expect(linesFor([1, 1], { name: 'a\x1b[2J' })[0]).not.to.contain('\x1b');
  });
});
