import { expect } from 'chai';
import fc from 'fast-check';
import { failing, notJudged, runOf, STAMP, statuses, surprises, update } from '../gate/baselines.ts';
import { HOSTILE, SEEDED } from '../report/samples.ts';

const entriesIn = (text) => text.split(/\r?\n/).filter((line) => /^[^#]*,/.test(line));
const features = { present: ['images'] };
const twins = (...results) => runOf(results.map((a, at) => ({ index: `0:${at}`, features, checks: { a } })));

describe('updating a baseline', () => {
  it("writes its version, then the faults under their findings' titles, worst first, then the features", () => {
    const text = update('', runOf([{ features, checks: { a: failing('wrong-size'), b: failing('crash') } }]));
    expect(text.replace(/^## .+ \[F-\w{8}\]$/gm, '## TITLE')).to.equal(
      `${STAMP}\n[opencl "PoCL"]\n## TITLE\nb,Crash,crash\n\n## TITLE\na,Fail,wrong-size\n\ndevices: 1\nfeatures: images\n`,
    );
  });

  it("keeps the user's sections, comments, flakes, skips and line ends, and drops a fixed entry with its comment", () => {
    const text =
      '# Ours\n\n[opencl PoCL type=cpu] # narrow\n# bug 1\nA,Fail # open\nb,Flake\nc,Skip\n\n# bug 2\nd,Fail\n';
    const run = runOf([
      { checks: { a: failing('refused'), b: 'PASS', c: notJudged('left-out'), d: 'PASS' } },
    ]);
    expect(update(text.replaceAll('\n', '\r\n'), run).split('\r\n')).to.deep.equal([
      ...[STAMP.trim(), '', '# Ours', '', '[opencl PoCL type=cpu] # narrow'],
      ...['# bug 1', 'A,Fail,refused # open', 'b,Flake', 'c,Skip', '', 'devices: 1', ''],
    ]);
  });

  it('removes the entries that can no longer apply, but not those that another run may need', () => {
    const text = 'opencl/x/unclaimed,Fail\nopencl/x/gone,Flake\nopencl/mine/a,Fail\nsycl/x/a,Fail\n';
    const devices = [{ checks: { 'opencl/x/unclaimed': notJudged('unclaimed') } }];
    expect(entriesIn(update(text, runOf(devices)))).to.deep.equal(['opencl/mine/a,Fail', 'sycl/x/a,Fail']);
    const filtered = runOf(devices, { selection: { params: {}, filter: 'unclaimed' } });
    expect(entriesIn(update(text, filtered))).to.include('opencl/x/gone,Flake');
  });

  it('never replaces an entry whose check could not be carried out', () => {
    const unjudged = [
      'UNRESOLVED',
      ...['blocked', 'left-out', 'impossible'].map((reason) => notJudged(reason)),
    ];
    for (const entry of ['a,Fail', 'a,Crash,crash@image']) {
      for (const a of unjudged)
        expect(entriesIn(update(STAMP + entry, runOf([{ checks: { a } }])))).to.deep.equal([entry]);
    }
    const blocked = runOf([{ checks: { a: failing('blocked@pipe') } }]);
    expect(entriesIn(update(`${STAMP}a,Fail`, blocked))).to.deep.equal(['a,Fail']);
    expect(entriesIn(update(`${STAMP}a,Crash,crash@image`, blocked))).to.deep.equal([
      'a,Crash,blocked@pipe+crash@image',
    ]);
  });

  it('removes nothing on the word of a dump', () => {
    const text = `${STAMP}\n[opencl PoCL]\na,Fail,wrong-size\n\ndevices: 2\nfeatures: images svm\n`;
    expect(update(text, runOf([{ importedFrom: 'clinfo', features, checks: { a: 'PASS' } }]))).to.equal(text);
  });

  it('lists the fault of one of two like devices for that device and that kind alone', () => {
    for (const other of ['PASS', notJudged('unclaimed')]) {
      const text = update('', twins(other, failing('wrong-size')));
      expect(entriesIn(text)).to.deep.equal(['a,Fail,wrong-size@device-1']);
      expect(statuses(text, twins('PASS', failing('wrong-size')))).to.deep.equal(['PASS', 'XFAIL']);
      expect(statuses(text, twins('PASS', 'PASS'))).to.deep.equal(['PASS', 'XPASS']);
      expect(statuses(text, twins(failing('wrong-size'), failing('crash')))).to.deep.equal(['FAIL', 'CRASH']);
    }
  });

  it('excuses nothing on a device that the run left out, and keeps what that device may need', () => {
    const selection = {
      params: {},
      leftOut: [{ backend: 'opencl', platform: 'PoCL', name: 'cuda', type: 'gpu' }],
    };
    expect(entriesIn(update('', { ...twins(failing('crash')), selection }))).to.deep.equal([
      'a,Crash,crash@device-0',
    ]);
    expect(entriesIn(update('a,Crash,crash', { ...twins('PASS'), selection }))).to.deep.equal([
      'a,Crash,crash',
    ]);
  });

  it('removes the fixed entry of a tested device while another is left out', () => {
    const selection = { params: {}, leftOut: [{ backend: 'opencl', platform: 'PoCL', name: 'cuda' }] };
    const text = `${STAMP}a,Crash,crash@device-0`;
    expect(statuses(text, { ...twins('PASS'), selection })).to.deep.equal(['XPASS']);
    expect(entriesIn(update(text, { ...twins('PASS'), selection }))).to.deep.equal([]);
    expect(
      entriesIn(update(text.replace('device-0', 'device-1'), { ...twins('PASS'), selection })),
    ).to.have.length(1);
  });

  it('lowers the number of devices, but never raises it or brings it back', () => {
    const [one, two] = [twins('PASS'), twins('PASS', 'PASS')];
    expect(update(update('', two), one)).to.include('devices: 1');
    expect(update(update('', one), two)).to.include('devices: 1');
    expect(update(update('', two).replace('devices: 2\n', ''), two)).not.to.include('devices');
  });

  it('leaves the section of a driver that is not here to the release that wrote it', () => {
    const text = update('[opencl Other]\na,Fail,refused\nb,Fail\n', twins('PASS'));
    const other = runOf([{ on: 'Other', features, checks: { a: failing('refused@pipe'), b: 'PASS' } }]);
    expect(text).to.include('[opencl Other]\ninfocheck: 0.2.0\n');
    expect(surprises(text, other)).to.deep.equal([]);
    expect(update(text, other))
      .to.match(/a,Fail,refused@pipe\n\ndevices: 1/)
      .and.not.include('0.2.0');
  });

  it('keeps a hostile name or id from writing lines', () => {
    const run = runOf([{ on: HOSTILE, checks: { a: failing('crash'), 'b\nc,Skip': failing('crash') } }]);
    expect(statuses(update('', run), run)).to.deep.equal(['XFAIL', 'CRASH']);
  });

  it('always gives a baseline that the run passes, and that a second update leaves alone', () => {
    const faults = ['crash@image', 'wrong-size@buffer', 'refused@pipe', 'blocked@buffer.retained'];
    const result = fc.oneof(
      fc.subarray(faults).map((some) => failing(...some)),
      fc.constantFrom('PASS', notJudged('unclaimed'), notJudged('left-out')),
    );
    const device = fc.record({
      on: fc.constantFrom('PoCL', 'rusticl'),
      type: fc.constantFrom('cpu', 'gpu'),
      features: fc.record({ present: fc.subarray(['images', 'svm']) }),
      checks: fc.record({ a: result, b: result }),
      platformChecks: fc.record({ p: result }),
    });
    const runs = fc
      .array(device, { minLength: 1, maxLength: 4 })
      .map((devices) => runOf(devices.map((one, at) => ({ ...one, index: `0:${at}` }))));
    const starts = fc.constantFrom('', 'a,Fail,overrun\n', '[opencl PoCL type=gpu]\nb,Crash,crash\n');
    const property = fc.property(starts, fc.array(runs, { maxLength: 3 }), (text, reports) => {
      for (const report of reports) {
        text = update(text, report);
        expect(surprises(text, report)).to.deep.equal([]);
        expect(update(text, report)).to.equal(text);
      }
    });
    fc.assert(property, SEEDED);
  });
});
