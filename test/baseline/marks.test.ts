import { expect } from 'chai';
import { parseBaseline } from '../../runner/report/baseline/file.ts';
import { updatedBaseline } from '../../runner/report/baseline/index.ts';
import { judge } from '../../runner/report/gate/judge.ts';
import { isMark, isWithinMark, markOf } from '../../runner/report/mark.ts';
import { sample } from '../report/samples.ts';

const parse = (text) => parseBaseline(text, 'known.txt');
const gate = (text, ...devices) => judge(sample(devices), parse(text));
const statuses = (text, ...devices) => gate(text, ...devices).report.results.map(({ status }) => status);
const update = (text, ...devices) => updatedBaseline(parse(text), sample(devices));
const failing = (mark?) => ({ checks: { a: { status: 'FAIL', mark } } });

describe('a mark', () => {
  it('names the fault, its error, and the places that the id does not', () => {
    const accepted = (shape) => ({ fault: 'accepted' as const, call: 'clGetX', query: 'CL_A', shape });
    expect(markOf([accepted('one-short'), accepted('half')], 'x/CL_A')).to.equal('accepted@half/one-short');
    expect(markOf([accepted('half')], 'x/CL_AB')).to.equal('accepted@A.half');
    expect(
      markOf([{ fault: 'refused', call: 'clMake', error: 'CL_INVALID_VALUE' }, { fault: 'crash' }]),
    ).to.equal('crash+refused:INVALID_VALUE@clMake');
  });

  it('stays one short word whatever the failures hold, and still shows growth', () => {
    const many = (length) =>
      markOf(Array.from({ length }, (_, n) => ({ fault: 'overrun', query: `a, #${n}` })));
    expect(isMark(many(2))).to.equal(true);
    expect(many(300)).to.equal('overrun@300x');
    expect([2, 20, 21].map((length) => isWithinMark(many(length), many(20)))).to.deep.equal([
      true,
      true,
      false,
    ]);
    expect(isWithinMark(many(20), many(2))).to.equal(false);
  });

  it('excuses its own fault and any part of it, and no other', () => {
    const entry = 'a,Fail,accepted@empty/half+wrong-size';
    for (const mark of ['accepted@empty/half+wrong-size', 'accepted@half', 'wrong-size', undefined])
      expect(statuses(entry, failing(mark))).to.deep.equal(['XFAIL']);
    for (const mark of ['refused', 'accepted', 'accepted@half/one-short', 'overrun+wrong-size'])
      expect(statuses(entry, failing(mark))).to.deep.equal(['FAIL']);
    expect(statuses('a,Fail', failing('refused'))).to.deep.equal(['XFAIL']);
  });

  it('is added, replaced and narrowed by an update, and kept for a result that has none', () => {
    expect(update('a,Fail # bug\n', failing('refused'))).to.equal('a,Fail,refused # bug\n');
    expect(update('a,Fail,wrong-size\n', failing('refused'))).to.equal('a,Fail,refused\n');
    expect(update('a,Fail,overrun+refused\n', failing('refused'))).to.equal('a,Fail,refused\n');
    expect(update('a,Fail,wrong-size\n', failing())).to.equal('a,Fail,wrong-size\n');
  });

  it('can be pasted over the entry of a narrower section', () => {
    const text = '[opencl PoCL type=cpu]\na,Fail,wrong-size\n';
    const lines = gate(text, failing('refused'))
      .notes.at(-1)
      .replace(/^To expect.*\n/, '');
    expect(statuses(text + lines, failing('refused'))).to.deep.equal(['XFAIL']);
  });
});

describe('a listed fault that turns UNSUPPORTED', () => {
  const lapsed = (more = {}) => ({ checks: { a: { status: 'UNSUPPORTED', ...more } } });

  it('fails the run when no feature and no flag explains it, until an update', () => {
    expect(statuses('a,Fail,refused', lapsed())).to.deep.equal(['UNRESOLVED']);
    expect(update('a,Fail,refused\n', lapsed())).to.equal('');
  });

  it('is only noted otherwise', () => {
    for (const device of [lapsed({ needs: 'partitions' }), lapsed({ untested: true })])
      expect(statuses('a,Fail,refused', device)).to.deep.equal(['UNSUPPORTED']);
    expect(statuses('a,Fail', lapsed())).to.deep.equal(['UNSUPPORTED']);
    expect(statuses('a,Fail,refused', lapsed(), failing('refused'))).to.deep.equal(['UNSUPPORTED', 'XFAIL']);
  });
});

describe('the advice after a failing run', () => {
  it('does not offer to add anything when there are only fixes', () => {
    expect(gate('a,Fail', { checks: { a: 'PASS' } }).notes).to.deep.equal([
      'Remove from known.txt, or run with --update-baseline:\n  a, which is fixed',
    ]);
  });
});
