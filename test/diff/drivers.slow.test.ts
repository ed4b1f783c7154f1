import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, ROOT, run, runReport, scratchDir } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';

const SCOPE = ['--backend', 'opencl', '--filter', '^opencl/(device|context)/(value|protocol)/'];

async function record({ icd, env }, scope = SCOPE) {
  return (await runReport([...scope, '--icd', icd], { env })).reportFile;
}

describe('infocheck diff', () => {
  let pocl: string;

  before(async function () {
    need(this, 'faulty-driver');
    pocl = await record(driver('pocl-3.1'));
  });

  it('finds no difference between two runs of one driver', async () => {
    const outcome = await infocheck(['diff', pocl, await record(driver('pocl-3.1')), '--fail-on', 'any']);
    expect(outcome).to.include({ status: 0, stdout: 'No differences.\n', stderr: '' });
  });

  it("shows PoCL 3.1's segmentation fault fixed in 5.0, and as a regression the other way round", async function () {
    need(this, 'pocl-5.0');
    const newer = await record(driver('pocl-5.0'));
    const { stdout } = await infocheck(['diff', pocl, newer]);
    expect(stdout).to.match(
      /Fixes.*\n.*pthread-.* → .*cpu-.*\n[^]*CL_CONTEXT_PROPERTIES: CRASH → PASS\n.*SIGSEGV/,
    );
    const backwards = await infocheck(['diff', newer, pocl]);
    expect(backwards).to.include({ status: 1, stderr: '' });
    expect(backwards.stdout).to.match(
      /^Findings [^]*new crash[^]*\nNew failures[^]*CL_CONTEXT_PROPERTIES: PASS → CRASH/,
    );
  });

  it('gates on a limit that is lower and still legal, in every format', async () => {
    const lower = await record(faultyDriver([{ query: 'CL_DEVICE_PRINTF_BUFFER_SIZE', answer: 2 ** 21 }]));
    const [markdown, html] = ['diff.md', 'diff.html'].map((name) => join(scratchDir(), name));
    const outcome = await infocheck([
      'diff',
      pocl,
      lower,
      '--json',
      '-',
      '--markdown',
      markdown,
      '--html',
      html,
    ]);
    expect(outcome).to.include({ status: 1, stderr: '' });
    const changes = JSON.parse(outcome.stdout).pairs.flatMap((pair) => pair.changes);
    expect(changes.find(({ query }) => query === 'CL_DEVICE_PRINTF_BUFFER_SIZE')).to.deep.include({
      kind: 'losses',
      new: { state: 'value', value: 2 ** 21 },
    });
    for (const file of [markdown, html])
      expect(readFileSync(file, 'utf8')).to.match(/Lost capabilities[^]*→ 2097152/);
  });

  it('exits 2 on a truncated, foreign or newer report, and names it', async () => {
    const text = readFileSync(pocl, 'utf8');
    for (const [content, cause] of [
      [text.slice(0, 5000), 'truncated'],
      ['{"name": "a package"}', 'report'],
      [text.replace(/"format": \d+/, '"format": 99'), 'newer'],
    ]) {
      const file = join(scratchDir(), 'bad.json');
      writeFileSync(file, content);
      for (const command of ['diff', 'merge']) {
        const { status, stderr } = await infocheck([command, pocl, file]);
        expect(status).to.equal(2);
        expect(stderr).to.include(file).and.include(cause).and.not.include('    at ');
      }
    }
  });

  it("tells good, bad and untestable builds apart with the manual's bisect script", async () => {
    const folder = scratchDir();
    const script = /```sh\n(#!\/bin\/sh\n[^]*?)```/.exec(
      readFileSync(join(ROOT, 'docs/diffing.md'), 'utf8'),
    )[1];
    writeFileSync(join(folder, 'bisect.sh'), script);
    const wrapper = `#!/bin/sh\n[ "$1" = diff ] || set -- "$@" --filter CL_DEVICE_MAX_SAMPLERS\nexec "$NODE" "$ROOT/bin/infocheck.js" "$@"\n`;
    writeFileSync(join(folder, 'infocheck'), wrapper, { mode: 0o755 });
    const env = { PATH: `${folder}:${process.env.PATH}`, NODE: process.execPath, ROOT };
    const step = async (library, build) =>
      (await run('sh', [join(folder, 'bisect.sh'), pocl, library, build], { env })).status;
    const { icd } = driver('pocl-3.1');
    expect(await step(icd, 'true')).to.equal(0);
    expect(await step(faultyDriver([{ query: 'CL_DEVICE_MAX_SAMPLERS', answer: 2 }]).icd, 'true')).to.equal(
      1,
    );
    expect(await step(icd, 'false')).to.equal(125);
    expect(await step(join(folder, 'libmissing.so'), 'true')).to.equal(125);
    expect(await step(faultyDriver([{ call: 'load', crash: 'segfault' }]).icd, 'true')).to.equal(125);
  });
});
