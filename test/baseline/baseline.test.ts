import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { UserError } from '../../runner/errors.ts';
import { baselineText, readBaseline } from '../../runner/report/baseline/file.ts';
import { skippedIds } from '../../runner/report/baseline/targets.ts';
import { advice } from '../../runner/report/gate/judge.ts';
import { scopeOfRun, unmatchedSections as unmatchedIn } from '../../runner/report/gate/unmatched.ts';
import {
  failing as faults,
  judge,
  notJudged,
  parse,
  runOf as sample,
  STAMP,
  statuses,
  surprises,
} from '../gate/baselines.ts';
import { BACKENDS, damaged, SEEDED } from '../report/samples.ts';
import { scratchDir } from '../support/paths.ts';

const failing = (device = {}) => ({ checks: { a: faults('wrong-size') }, ...device });
const unmatchedSections = (baseline, report) => unmatchedIn(baseline, report, scopeOfRun(report));

describe('reading a baseline', () => {
  for (const text of [
    'a,Fail',
    '  a , FAIL  # bug 1, still open\r\n\r\n',
    '# old Mac\ra,fail\r',
    '"a","ExpectedFail",\n,,\n',
    'a,Fail,0.25\na,Fail',
    '"a","Fail","wrong-size","0.25" # why',
    'Features: images, svm # why\na,Fail',
    '[opencl PoCL]\nA,Fail',
    '[ OpenCL "pocl" Type = CPU name="c*u" ] # note\na,Fail',
    '[backend=opencl platform=PoCL]\na,Fail',
  ]) {
    it(`understands ${JSON.stringify(text)}`, () => {
      expect(statuses(text, sample([failing()]))).to.deep.equal(['XFAIL']);
    });
  }

  for (const [text, message] of [
    ['a Fail', ':1: expected "id,Status"'],
    ['\na,Broken', ':2: unknown status "Broken"'],
    ['a,Fail\na,Crash', ':2: line 1 gives a another status'],
    ['[opencl "PoCL"', 'a section looks like'],
    ['a,Fail,wrong-sise', 'is no mark'],
    ['features: a && b', "is no feature's name"],
    ['devices: two', 'no number of devices'],
    ['infocheck: new', 'no version of infocheck'],
    ['formats: RGBA FLOAT', 'formats are four lists'],
    ['[opencl]', 'names no platform'],
    ['[cuda X]', 'unknown backend "cuda"'],
    ['[opencl X type=fpga]', 'unknown device type "fpga"'],
    ['[opencl X vendor=Y]', 'no "vendor"'],
    ['[opencl X name=a name=b]', '"name" twice'],
    ['[opencl X name=RTX 4090]', 'put quotes around'],
    ['[opencl "C:\\x"]', 'write a backslash'],
    ['a'.repeat(70000), 'longer than'],
  ]) {
    it(`says ${message}`, () => {
      expect(() => parse(text)).to.throw(UserError, message);
    });
  }

  it('needs the file, unless it is about to write it', () => {
    const path = join(scratchDir(), 'known.txt');
    expect(() => readBaseline(path, BACKENDS)).to.throw(UserError, 'no such file');
    expect(baselineText(readBaseline(path, BACKENDS, { mayBeMissing: true }))).to.equal('');
  });

  it('reads comments in another encoding, and will not rewrite them', () => {
    const path = join(scratchDir(), 'known.txt');
    writeFileSync(path, Buffer.from('# é\na,Fail\n', 'latin1'));
    expect(baselineText(readBaseline(path, BACKENDS))).to.include('a,Fail');
    expect(() => readBaseline(path, BACKENDS, { mayBeMissing: true })).to.throw(UserError, 'not UTF-8');
  });

  it('either names a line or writes what it can read again, however it is damaged', () => {
    const property = fc.property(
      damaged('# note\na,Fail\n[opencl "PoCL" type=cpu name="c*"]\nb,Crash # why\n'),
      (text) => {
        try {
          const written = baselineText(parse(text));
          expect(baselineText(parse(written))).to.equal(written);
        } catch (error) {
          expect(error)
            .to.be.instanceOf(UserError)
            .with.property('message')
            .that.matches(/^known\.txt:\d+: /);
        }
      },
    );
    fc.assert(property, SEEDED);
  });
});

describe('judging against a baseline', () => {
  const everyStatus = ['PASS', 'WARN', 'UNSUPPORTED', 'FAIL', 'CRASH', 'TIMEOUT', 'UNRESOLVED'] as const;
  const runWith = (status) =>
    sample([{ checks: { a: status === 'UNSUPPORTED' ? notJudged('left-out') : status } }]);

  for (const [listing, expected] of Object.entries({
    Fail: 'XPASS XPASS UNSUPPORTED XFAIL CRASH TIMEOUT UNRESOLVED',
    Crash: 'XPASS XPASS UNSUPPORTED FAIL XFAIL TIMEOUT UNRESOLVED',
    Timeout: 'XPASS XPASS UNSUPPORTED FAIL CRASH XFAIL UNRESOLVED',
    Flake: 'PASS WARN UNSUPPORTED XFAIL XFAIL XFAIL UNRESOLVED',
    Pass: everyStatus.join(' '),
    Skip: everyStatus.map(() => 'UNSUPPORTED').join(' '),
  })) {
    it(`gives each status its due under ${listing}`, () => {
      expect(
        everyStatus.map((status) => statuses(`${STAMP}a,${listing}`, runWith(status))).join(' '),
      ).to.equal(expected);
    });
  }

  it('lets a fix pass on request, or under a baseline of another release', () => {
    const fixed = runWith('PASS');
    expect(statuses(`${STAMP}a,Fail`, fixed, { allowFixes: true })).to.deep.equal(['PASS']);
    expect(statuses('infocheck: 0.3.1\na,Fail', fixed)).to.deep.equal(['PASS']);
    expect(judge('a,Fail', fixed).notes).to.deep.equal([
      'known.txt:1: a on opencl/PoCL/cpu is fixed: the entry can go',
    ]);
  });

  it('takes a withdrawn claim for a fix, and a host without the feature for none', () => {
    const lacking = (fromHost) =>
      sample([
        {
          features: { present: [], fromHost },
          checks: { a: notJudged('unclaimed', { needs: 'global-cache' }) },
        },
      ]);
    expect(statuses(`${STAMP}a,Fail`, lacking([]))).to.deep.equal(['XPASS']);
    expect(statuses(`${STAMP}a,Fail`, lacking(['global-cache']))).to.deep.equal(['UNSUPPORTED']);
  });

  it('judges a saved report afresh', () => {
    expect(statuses('', judge('a,Fail', sample([failing()])).report)).to.deep.equal(['FAIL']);
  });

  it('prints the lines that make a failing run pass', () => {
    const text = `${STAMP}[opencl PoCL type=cpu]\na,Fail,wrong-size\nb,Fail,refused\n`;
    const run = sample([{ checks: { a: faults('overrun'), b: faults('refused'), c: faults('crash') } }]);
    const [, ...lines] = advice(parse(text), judge(text, run).report);
    expect(lines).to.deep.equal(['[opencl PoCL type=cpu]', 'a,Fail,overrun', 'c,Crash,crash']);
    expect(surprises(text + lines.join('\n'), run)).to.deep.equal([]);
  });

  it("leaves a suite's own XFAIL alone", () => {
    expect(
      statuses('a,Crash', sample([{ checks: { a: { status: 'XFAIL', actual: 'FAIL' } } }])),
    ).to.deep.equal(['XFAIL']);
  });

  it("never lets one driver's entry excuse another's", () => {
    const drivers = sample([
      failing({ version: '3.1' }),
      failing({ version: '7.1' }),
      failing({ on: 'PoCL fork' }),
      failing({ backend: 'sycl' }),
      failing({ name: 'cuda', type: 'gpu' }),
    ]);
    const excused = (section) =>
      statuses(`[${section}]\na,Fail`, drivers).flatMap((status, index) => (status === 'XFAIL' ? index : []));
    expect(excused('opencl PoCL')).to.deep.equal([0, 1, 4]);
    expect(excused('opencl PoCL version=3.*')).to.deep.equal([0]);
    expect(excused('opencl PoCL fork')).to.deep.equal([2]);
    expect(excused('sycl PoCL')).to.deep.equal([3]);
    expect(excused('opencl PoCL type=gpu')).to.deep.equal([4]);
    expect(excused('opencl PoCL name=*u*a')).to.deep.equal([4]);
    expect(excused('opencl PoCL name=cud')).to.deep.equal([]);
  });

  it("covers a platform's own checks through its devices", () => {
    const versions = sample(['3.1', '7.1'].map((version) => ({ version, platformChecks: { a: 'FAIL' } })));
    expect(statuses('[opencl PoCL type=cpu version=7.1]\na,Fail', versions)).to.deep.equal(['FAIL', 'XFAIL']);
  });

  it('lets the narrower section win, then the later one', () => {
    const text =
      'a,Crash\n[opencl PoCL type=cpu]\na,Timeout\n[opencl PoCL name=cpu]\na,Fail\n[opencl PoCL]\na,Pass';
    expect(statuses(text, sample([failing()]))).to.deep.equal(['XFAIL']);
  });

  it('names an entry that matches no check, unless the run may have left it out', () => {
    const notes = (fields) =>
      judge('opencl/typo,Fail\nsycl/b,Fail\n[opencl Other]\nc,Fail', sample([{}], fields)).notes;
    const selecting = (selection) => notes({ selection: { params: {}, ...selection } });
    for (const named of [notes({}), selecting({ filter: 'TY' }), selecting({ filterOut: 'x' })]) {
      expect(named).to.deep.equal(['known.txt:1: opencl/typo matches no check']);
    }
    const narrowings = [
      { filter: 'x' },
      { filterOut: 'ty' },
      { shard: { index: 1, count: 2 } },
      { paths: ['a.ts'] },
    ];
    expect([notes({ complete: false }), ...narrowings.map(selecting)].flat()).to.deep.equal([]);
  });

  it('tells which checks not to probe', () => {
    const [platform, device] = sample([{}]).devices;
    const baseline = parse('a,Skip\nb,Fail\n[opencl PoCL type=cpu]\nc,Skip\n[opencl Other]\nd,Skip');
    expect([...skippedIds(baseline, device, platform)]).to.deep.equal(['a', 'c']);
  });

  it('demands a device for each section within the selection', () => {
    const report = sample([{}]);
    const bare = { ...report, devices: report.devices.slice(0, 1) };
    const baseline = parse('[opencl PoCL]\n[opencl PoCL type=gpu]\n[sycl PoCL]\n[host]');
    expect(unmatchedSections(baseline, report)).to.deep.equal([
      'known.txt:2: no device matches the section [opencl PoCL type=gpu]',
    ]);
    expect(unmatchedSections(baseline, bare)).to.have.length(2);
    expect(unmatchedSections(parse('[opencl PoCL]\nopencl/platform/a,Fail'), bare)).to.deep.equal([]);
  });

  it('misses a driver under --type, unless its section is for another type', () => {
    const missed = (text, devices, leftOut = []) => {
      const selection = { params: {}, devices: { platform: [], device: [], type: [], ...devices }, leftOut };
      return unmatchedSections(parse(text), sample([{}], { selection })).length > 0;
    };
    const cpus = { type: ['cpu'] };
    const gpu = { backend: 'opencl', platform: 'rusticl', name: 'radeon', type: 'gpu' };
    expect(missed('[opencl rusticl]\na,Fail', cpus)).to.equal(true);
    expect(missed('[opencl rusticl]\nfeatures: cpu', cpus, [gpu])).to.equal(true);
    expect(missed('[opencl rusticl name=llvmpipe*]', { device: ['llvm'] })).to.equal(true);
    expect(missed('[opencl rusticl]\ndevices: 2', cpus, [gpu])).to.equal(true);
    expect(missed('[opencl rusticl]\na,Fail', cpus, [gpu])).to.equal(false);
    expect(missed('[opencl rusticl]\nfeatures: gpu', cpus)).to.equal(false);
    expect(missed('[opencl rusticl type=gpu]', cpus)).to.equal(false);
    expect(missed('[opencl rusticl]', { platform: ['pocl'] })).to.equal(false);
  });

  it("tells architectures apart by Node's, Debian's or uname's name, and demands only its own", () => {
    const report = sample([failing({ abi: { arch: 'x64', pointerBytes: 8, byteOrder: 'little' } })]);
    for (const arch of ['x64', 'amd64', 'X86_64'])
      expect(statuses(`[opencl PoCL arch=${arch}]\na,Fail`, report)).to.deep.equal(['XFAIL']);
    expect(statuses('[opencl PoCL arch=i386]\na,Fail', report)).to.deep.equal(['FAIL']);
    expect(
      unmatchedSections(parse('[opencl PoCL arch=s390x]\n[opencl X arch=amd64]'), report),
    ).to.have.length(1);
  });

  it("gives a result its entry's comment", () => {
    const report = sample([{ checks: { a: 'FAIL', b: 'FAIL', c: 'FAIL' } }]);
    const { results } = judge(
      '[opencl PoCL]\n# bug 1,\n# open\na,Fail\nb,Fail # bug 2\n\n## A title [F-0]\nc,Fail',
      report,
    ).report;
    expect(results.map(({ comment }) => comment)).to.deep.equal(['bug 1, open', 'bug 2', undefined]);
  });

  it('has a problem with a report that skipped what this baseline does not', () => {
    const report = sample([{ checks: { a: notJudged('left-out', { listed: 'SKIP' }) } }]);
    expect(judge('a,Skip', report).report.problems).to.deep.equal([]);
    expect(judge('', report).report.problems[0]).to.include('skipped 1 check');
  });
});
