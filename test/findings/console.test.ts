import { expect } from 'chai';
import { renderConsole } from '../../runner/report/console.ts';
import { renderSummary } from '../../runner/report/console/summary.ts';
import { findingsOf } from '../../runner/report/findings/index.ts';
import { fullSample, HOSTILE, sample } from '../report/samples.ts';

const death = {
  detail: 'SIGABRT',
  lastWords: 'info.c:7: Assertion `size > 0` failed.\u001b[2J',
  place: { library: 'libdriver.so', symbol: 'get_info' },
};
const crash = {
  status: 'CRASH',
  message: 'clFinish(queue) ended the process',
  failures: [{ fault: 'crash', call: 'clFinish', situation: 'an empty queue' }],
  citations: [{ step: 'finish', facet: 'survival' }],
  calls: [
    { call: 'queue = clCreateCommandQueue(context, device, 0)', makes: 'queue' },
    { call: 'clFinish(queue)' },
  ],
};
const known = { status: 'XFAIL', actual: 'FAIL', listed: 'FAIL', comment: 'See bug 12.' };

function reportOf(checks, fields = {}) {
  return sample([{ version: '7.1', evidence: { finish: { death } }, checks }], fields);
}

describe('the console', () => {
  const report = reportOf({
    'a/known': known,
    'a/odd': 'WARN',
    'a/pass': 'PASS',
    'a/wrong': 'FAIL',
    'z/crash': crash,
  });
  const listed = (options) =>
    [...renderConsole(report, options).matchAll(/^ *[A-Z]+: (\S+)/gm)].map(([, id]) => id);

  it('gives findings worst first, and more or fewer on request', () => {
    expect(listed({})).to.eql(['z/crash', 'a/wrong', 'a/odd']);
    expect(listed({ verbose: true })).to.eql(['z/crash', 'a/wrong', 'a/odd', 'a/known']);
    expect(listed({ showAll: true })).to.have.members(report.results.map(({ id }) => id));
    for (const option of ['quiet', 'succinct'])
      expect(listed({ [option]: true })).to.eql(['z/crash', 'a/wrong']);
    expect(renderConsole(report, { verbose: true })).to.include('The baseline says: See bug 12.');
  });

  it("shows a crash's objects, last words and place", () => {
    expect(renderConsole(report, {}))
      .to.include('crash: clFinish crashes on an empty queue [F-')
      .and.include('where queue = clCreateCommandQueue(')
      .and.include('Assertion `size > 0` failed.\\u001b[2J')
      .and.include('It died in get_info in libdriver.so.');
  });

  it("ends with the driver, the findings, what is new, and a command with the user's own flags", () => {
    const [{ id }] = findingsOf(report);
    expect(renderSummary(report, { baseline: 'known.txt', source: ['--icd', 'my driver.so'] }))
      .to.include('PoCL 7.1, on cpu')
      .and.include('4 (1 crash, 2 wrong answers, 1 warning)')
      .and.include('2 new (1 crash, 1 wrong answer), 1 known, against known.txt')
      .and.include(`infocheck repro ${id} --icd 'my driver.so' -o bug.c`);
  });

  it('does not let a platform without a device look clean', () => {
    const bare = sample([{ platformChecks: { a: 'PASS' } }]);
    bare.devices.pop();
    expect(renderConsole(bare, {})).to.include('PoCL (no device)');
    expect(renderSummary(bare, {})).to.include('PoCL has no device').and.not.include('nothing unexpected');
  });

  it('names the layers through which the driver was seen', () => {
    const layered = sample([{ evidence: { 'start-up': { layers: ['a.so', 'b.so'] } } }]);
    expect(renderSummary(layered, {})).to.include("through the loader's layers a.so, b.so");
  });

  it('marks and counts the results that were not judged again', () => {
    const stale = reportOf({
      a: { status: 'FAIL', notJudgedAgain: true },
      b: { status: 'PASS', notJudgedAgain: true },
    });
    expect(renderConsole(stale, {})).to.include('FAIL: a (cpu) [not judged again]');
    expect(renderSummary(stale, {})).to.include('2 results not judged again');
  });

  it("lets no driver's text move the cursor", () => {
    const hostile = fullSample(HOSTILE);
    const text = renderConsole(hostile, { verbose: true }) + renderSummary(hostile, { source: [HOSTILE] });
    for (const control of ['\u001b', '\r', '\0', '\u202e']) expect(text).not.to.include(control);
  });
});
