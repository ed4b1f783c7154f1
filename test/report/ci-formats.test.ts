import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse as parseYaml } from 'yaml';
import { writeReportOutputs } from '../../runner/cli/report-outputs.ts';
import { UserError } from '../../runner/errors.ts';
import { renderJunit } from '../../runner/report/junit.ts';
import { renderTap } from '../../runner/report/tap.ts';
import { printable } from '../../runner/terminal.ts';
import { run, scratchDir } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { fullSample, HOSTILE, sample } from './samples.ts';

const UNTESTED = sample([], { problems: ['no device # TODO'] });

describe('JUnit XML, as libxml2 reads it', () => {
  before(function () {
    need(this, 'xmllint');
  });
  const select = async (report, path) => {
    const { stdout, stderr } = await run('xmllint', ['--xpath', path, '-'], { input: renderJunit(report) });
    expect(stderr).to.equal('');
    return stdout.trimEnd();
  };

  it('counts failures, errors and skips, and gives each device its own cases', async () => {
    const totals = 'concat(/*/@tests, " ", /*/@failures, " ", /*/@errors, " ", sum(//testsuite/@skipped))';
    expect(await select(fullSample(), totals)).to.equal('12 2 2 4');
    expect(
      await select(fullSample(), 'string(//testcase[@classname="opencl/Platform text/Second"]/failure)'),
    ).to.equal('FAIL: saw text\nhttps://example.org/spec#size\ntext');
  });

  it('says what the baseline expected of an unexpected pass', async () => {
    const report = sample([{ checks: { a: { status: 'XPASS', actual: 'PASS', listed: 'CRASH' } } }]);
    expect(await select(report, 'string(//failure/@message)')).to.equal('XPASS: the baseline expects CRASH');
  });

  it('keeps a hostile name as text', async () => {
    const name = await select(fullSample(HOSTILE), 'string(//testsuite[2]//property[@name="name"]/@value)');
    expect(name).to.equal(printable(`First ${HOSTILE}`).replace('\ud800\uffff', '\ufffd\ufffd'));
  });

  it('is not green when the run could not test, or was interrupted', async () => {
    expect(await select(UNTESTED, 'string(//error/@message)')).to.include('no device');
    expect(await select(sample([], { complete: false }), 'string(/*/@errors)')).to.equal('1');
  });
});

describe('TAP, as prove reads it', () => {
  before(function () {
    need(this, 'prove');
  });
  const prove = async (report) => {
    const file = join(scratchDir(), 'report.tap');
    writeFileSync(file, renderTap(report));
    const outcome = await run('prove', ['--exec', 'cat', file]);
    expect(outcome.stdout).not.to.include('Parse errors');
    return outcome;
  };

  it('fails exactly the unexpected results, even under a name that holds a directive', async () => {
    for (const text of ['plain', HOSTILE]) {
      expect((await prove(fullSample(text))).stdout).to.match(
        /Tests: 12 Failed: 4\)\s+Failed tests: +1, 6-7, 12\n/,
      );
    }
  });

  it('passes warnings, skips and known failures', async () => {
    expect((await prove(sample([{ checks: { a: 'WARN', b: 'UNSUPPORTED', c: 'XFAIL' } }]))).status).to.equal(
      0,
    );
  });

  it('fails when the run could not test', async () => {
    expect((await prove(UNTESTED)).status).to.equal(1);
  });

  it('carries a message unchanged in its YAML', () => {
    const block = renderTap(fullSample(HOSTILE)).split('\n  ---\n').at(-1).split('\n  ...')[0];
    expect(parseYaml(block)).to.include({ status: 'FAIL', message: `saw ${HOSTILE}` });
  });
});

describe('the outputs of a run', () => {
  it('are all tried, even when one cannot be written', async () => {
    const folder = scratchDir();
    const [junit, tap, html] = ['a.xml', 'a.tap', 'a.html'].map((name) => join(folder, name));
    const error = await writeReportOutputs(fullSample(), { json: folder, junit, tap, html }).catch(
      (caught) => caught,
    );
    expect(error)
      .to.be.instanceOf(UserError)
      .with.property('message')
      .that.includes(`cannot write ${folder}`);
    expect([junit, tap, html].map((path) => existsSync(path))).to.deep.equal([true, true, true]);
  });
});
