import { expect } from 'chai';
import fc from 'fast-check';
import { parseBaseline } from '../../runner/report/baseline/file.ts';
import { applyBaseline, baselineLines, updatedBaseline } from '../../runner/report/baseline/index.ts';
import { failsTheRun } from '../../runner/report/model.ts';
import { BACKENDS, HOSTILE, sample, SEEDED } from '../report/samples.ts';

const update = (text, report) => updatedBaseline(parseBaseline(text, 'known.txt', BACKENDS), report);
const judged = (text, report) => applyBaseline(parseBaseline(text, 'known.txt', BACKENDS), report).report;
const unexpected = (text, report) => judged(text, report).results.filter(({ status }) => failsTheRun(status));

describe('updating a baseline', () => {
  it('writes a section for each driver, which names neither CPU nor version', () => {
    const report = sample([
      {
        version: '3.1',
        checks: { b: 'CRASH', a: 'FAIL', c: 'WARN', d: 'UNRESOLVED' },
        platformChecks: { p: 'FAIL' },
      },
      { on: 'rusticl', checks: { a: 'TIMEOUT' } },
    ]);
    expect(update('', report)).to.equal(
      '[opencl "PoCL"]\na,Fail\nb,Crash\np,Fail\n\n[opencl "rusticl"]\na,Timeout\n',
    );
  });

  it('keeps comments, spelling, order, flakes, skips and line ends', () => {
    const before = [
      '# head',
      '[opencl PoCL]',
      'a, FAIL',
      '# about c',
      '  c,Fail # bug 1',
      'd,Fail # bug 2',
      'e,Flake',
      'f,Skip',
      '',
    ];
    const after = [
      '# head',
      '[opencl PoCL]',
      'a, FAIL',
      'b,Fail',
      '# about c',
      '  c,Crash # bug 1',
      'e,Flake',
      'f,Skip',
      '',
    ];
    const report = sample([
      { checks: { a: 'FAIL', b: 'FAIL', c: 'CRASH', d: 'PASS', e: 'PASS', f: 'PASS' } },
    ]);
    expect(update(before.join('\r\n'), report)).to.equal(after.join('\r\n'));
  });

  it('keeps what the run did not reach', () => {
    const text = 'a,Fail\nb,Fail\nc,Fail\n[opencl Other]\nd,Fail\n';
    expect(update(text, sample([{ checks: { b: 'UNRESOLVED', c: 'UNSUPPORTED', d: 'PASS' } }]))).to.equal(
      text,
    );
  });

  it('keeps a shared entry for a device that was not reached or not selected', () => {
    const fixed = { checks: { a: 'PASS' as const } };
    const leftOut = [{ backend: 'opencl' as const, platform: 'rusticl', name: 'llvmpipe' }];
    for (const report of [
      sample([fixed, { on: 'rusticl' }], { complete: false }),
      sample([fixed], { selection: { params: {}, leftOut } }),
    ]) {
      expect(update('a,Fail\n', report)).to.equal('a,Fail\n\n[opencl "PoCL"]\na,Pass\n');
    }
    expect(update('a,Fail\n', sample([fixed]))).to.equal('');
  });

  it('narrows a section only as far as it takes to leave out a device that passes', () => {
    const against = (other) =>
      update(
        '',
        sample([
          { version: '3.1', checks: { a: 'FAIL' } },
          { version: '3.1', checks: { a: 'PASS' }, ...other },
        ]),
      );
    expect(against({ type: 'gpu' })).to.equal('[opencl "PoCL" type=cpu]\na,Fail\n');
    expect(against({ version: '7.1' })).to.equal('[opencl "PoCL" version="3.1"]\na,Fail\n');
    expect(against({ name: 'basic' })).to.equal('[opencl "PoCL" name="cpu"]\na,Fail\n');
    expect(against({})).to.include('a,Flake');
  });

  it('keeps a hostile name or id from writing lines', () => {
    const report = sample([{ on: HOSTILE, checks: { a: 'FAIL', 'b,Fail\nc': 'FAIL' } }]);
    const text = Buffer.from(update('', report)).toString();
    expect(text.split('\n').slice(1)).to.deep.equal(['a,Fail', '']);
    expect(unexpected(text, report).map(({ id }) => id)).to.deep.equal(['b,Fail\nc']);
  });

  it("takes a deleted entry's comments with it, and keeps the file's and a group's", () => {
    const fixed = sample([{ checks: { a: 'PASS', b: 'FAIL' } }]);
    expect(update('[opencl PoCL]\n# bug 1\na,Fail # open\nb,Fail\n', fixed)).to.equal(
      '[opencl PoCL]\nb,Fail\n',
    );
    expect(update('# Known faults\na,Fail\nb,Fail\n', fixed)).to.equal('# Known faults\n\nb,Fail\n');
    expect(update('[opencl PoCL]\n# bug 1\na,Fail,overrun\nb,Fail,overrun\n', fixed)).to.equal(
      '[opencl PoCL]\n# bug 1\nb,Fail,overrun\n',
    );
  });

  it('deletes and narrows nothing on the word of a dump', () => {
    const text = 'features: images\na,Fail,wrong-size\nb,Crash\nc,Fail\n';
    const checks = { a: 'PASS', b: 'FAIL', c: { status: 'FAIL', mark: 'wrong-value' } } as const;
    const dump = sample([{ importedFrom: 'clinfo', features: { present: [] }, checks }]);
    expect(update(text, dump)).to.equal(text);
    expect(judged(text, dump).results[0].status).to.equal('PASS');
  });

  it('keeps a wide entry that a driver or an architecture which is not here may need', () => {
    const fixed = sample([
      { abi: { arch: 'x64', pointerBytes: 8, byteOrder: 'little' }, checks: { a: 'PASS' } },
    ]);
    for (const text of ['a,Fail\n[opencl rusticl]\n', '[opencl PoCL]\na,Fail\n[opencl PoCL arch=s390x]\n']) {
      expect(update(text, fixed))
        .to.include(text)
        .and.match(/\]\na,Pass\n$/);
    }
  });

  it('lists a check that the driver blocks, unless it blocks most', () => {
    const blocked = { status: 'UNRESOLVED' as const, mark: 'blocked@clBuildProgram' };
    expect(update('', sample([{ checks: { a: blocked, b: 'PASS' } }]))).to.include('a,Unresolved,blocked@');
    expect(update('', sample([{ checks: { a: blocked } }]))).to.equal('');
  });

  const status = fc.constantFrom(
    'PASS',
    'CRASH',
    'UNSUPPORTED',
    'FAIL',
    ...['wrong-size', 'refused', 'refused+wrong-size'].map((mark) => ({ status: 'FAIL', mark })),
  );
  const device = fc.record({
    on: fc.constantFrom('PoCL', 'rusticl'),
    name: fc.constantFrom('x', 'y'),
    type: fc.constantFrom('cpu', 'gpu'),
    version: fc.constantFrom('1', '2'),
    features: fc.record({ present: fc.subarray(['images', 'svm']) }),
    checks: fc.record({ a: status, b: status }),
    platformChecks: fc.record({ p: status }),
  });
  const reports = fc.array(device, { minLength: 1, maxLength: 5 }).map((devices) => sample(devices));

  it('always gives a baseline that the run passes, and that a second update leaves alone', () => {
    const property = fc.property(
      fc.constantFrom('', 'a,Fail\n', '[opencl PoCL name=*]\nb,Crash\n'),
      fc.array(reports, { maxLength: 4 }),
      (text, runs) => {
        for (const report of runs) {
          text = update(text, report);
          expect(unexpected(text, report)).to.deep.equal([]);
          expect(update(text, report)).to.equal(text);
        }
      },
    );
    fc.assert(property, SEEDED);
  });
});

describe('the lines to paste', () => {
  it('make the run pass when added to the baseline, and hold no removal', () => {
    const text = '[opencl PoCL]\na,Fail\nb,Fail\nfixed,Crash\n';
    const report = sample([{ checks: { a: 'FAIL', b: 'CRASH', c: 'FAIL', fixed: 'PASS' } }]);
    const lines = baselineLines(judged(text, report));
    expect(lines).to.equal('[opencl "PoCL"]\nb,Crash\nc,Fail\n');
    expect(unexpected(text + lines, report).map(({ id }) => id)).to.deep.equal(['fixed']);
  });

  it('are empty when nothing is unexpected', () => {
    expect(baselineLines(judged('a,Fail', sample([{ checks: { a: 'FAIL' } }])))).to.equal('');
  });
});
