import { expect } from 'chai';
import fc from 'fast-check';
import { isMark, markOf } from '../../runner/report/mark.ts';
import { diffOf, failing, notJudged, runOf, STAMP, statuses, surprises, update } from '../gate/baselines.ts';
import { SEEDED } from '../report/samples.ts';

const runWith = (...faults) => runOf([{ checks: { a: failing(...faults) } }]);

describe('a mark', () => {
  it('names the kinds of fault and the values that fail', () => {
    expect(failing('crash@image', 'overrun@pipe', 'overrun@image').mark).to.equal(
      'crash@image+overrun@image/pipe',
    );
    expect(failing('crash@buffer', 'crash@buffer.retained').mark).to.equal('crash@buffer');
    expect(failing('crash@buffer').mark).to.equal('crash@buffer.alone');
  });

  it('names the error and the function that the id does not, in one word', () => {
    const refused = (call) =>
      markOf([{ fault: 'refused', status: 'FAIL', call, error: 'CL_INVALID_VALUE' }], 'x/y', ['']);
    expect(refused('clMake')).to.equal('refused:INVALID_VALUE@clMake');
    expect(isMark(refused('a, #1\n'))).to.equal(true);
  });

  it('makes the gate and diff fail exactly when a case fails in a new way', () => {
    const faults = fc.subarray(
      ['crash', 'wrong-size', 'wrong-value'].flatMap((kind) =>
        ['buffer', 'buffer.retained', 'image', 'pipe'].map((name) => `${kind}@${name}`),
      ),
    );
    const property = fc.property(faults, faults, (old, next) => {
      const [before, now] = [runWith(...old), runWith(...next)];
      const isWorse = next.some((fault) => !old.includes(fault));
      expect(surprises(update('', before), now, { allowFixes: true }).length > 0).to.equal(isWorse);
      expect(diffOf(before, now).regressions > 0).to.equal(isWorse);
    });
    fc.assert(property, SEEDED);
  });

  it('excuses its kinds on any case in a baseline that names no version, until the first update', () => {
    const old = '[opencl PoCL]\na,Crash,crash@12x\n';
    expect(statuses(old, runWith('crash@image', 'crash@pipe'))).to.deep.equal(['XFAIL']);
    expect(statuses(old, runWith('crash@image', 'overrun@pipe'))).to.deep.equal(['CRASH']);
    expect(statuses(update(old, runWith('crash@image')), runWith('crash@image', 'crash@pipe'))).to.deep.equal(
      ['CRASH'],
    );
  });

  it('excuses its kinds in the report of a release that named no cases', () => {
    const old = { ...runWith('crash'), version: '0.2.0' };
    expect(statuses(`${STAMP}a,Crash,crash@image`, old)).to.deep.equal(['XFAIL']);
    expect(diffOf(runWith('crash@image'), old).regressions).to.equal(0);
    expect(update('', old)).to.match(/^infocheck: 0.2.0\n/);
  });

  it('takes a newly blocked case for worse, and one that is no longer blocked for uncovered', () => {
    const [crashing, blocked, uncovered] = [[], ['blocked@pipe'], ['overrun@pipe']].map((more) =>
      runWith('crash@image', ...more),
    );
    expect(surprises(update('', crashing), blocked)).to.deep.equal(['a']);
    expect(surprises(update('', blocked), uncovered)).to.deep.equal([]);
    expect(diffOf(crashing, blocked).regressions).to.equal(1);
    expect(diffOf(blocked, uncovered).pairs[1].changes[0]).to.include({ kind: 'changes', isUncovered: true });
  });

  it('of every case is fixed when all that can be judged pass', () => {
    const now = runOf([{ checks: { a: { status: 'PASS', unjudged: ['pipe'] } } }]);
    expect(statuses(`${STAMP}a,Fail,wrong-value`, now)).to.deep.equal(['XPASS']);
  });

  it('is not fixed by a host that is too small for its case', () => {
    for (const a of [notJudged('left-out'), { status: 'PASS', unjudged: ['image'] }]) {
      const [before, now] = [runWith('crash@image'), runOf([{ checks: { a, b: 'PASS' } }])];
      const text = update('', before);
      expect(surprises(text, now)).to.deep.equal([]);
      expect(update(text, now)).to.equal(text);
      expect(diffOf(before, now, { failOn: 'fixes,losses' }).regressions).to.equal(0);
    }
  });
});
