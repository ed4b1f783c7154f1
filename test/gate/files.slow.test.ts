import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { sample } from '../report/samples.ts';
import { BIN, infocheck, ROOT, run } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const failingOn = (on) => JSON.stringify(sample([{ on, checks: { a: 'FAIL' } }]));
const shell = (cwd, line) =>
  run('bash', ['-c', `infocheck() { "$NODE" "$BIN" "$@"; }; ${line}`], {
    cwd,
    env: { NODE: process.execPath, BIN },
  });

describe("the user's files", () => {
  const folder = () => folderOf({ 'r.json': failingOn('PoCL'), 'k.txt': 'a,Fail\n', 'ci.log': 'before\n' });

  for (const [line, message] of [
    ['merge r.json --baseline k.txt --junit ./link.txt', 'would overwrite --baseline k.txt'],
    ['--from r.json --json r.json', 'would overwrite --from r.json'],
    ['diff r.json k.txt --markdown k.txt', 'would overwrite the input k.txt'],
    ['merge r.json --json out --tap ./out', 'would both write to'],
    ['merge r.json --json - --tap /dev/stdout', 'would both write to standard output'],
    ['--filter a --filter b', '--filter is given twice'],
    ['--param a=1 --param a=2', 'a is given twice'],
    ['--baseline k.txt merge r.json', '--baseline must come after the command'],
    ['merge r.json --baseline k.txt --json - > /dev/full', 'cannot write to standard output'],
    ['merge r.json --baseline k.txt > /dev/full', 'cannot write to standard output'],
  ]) {
    it(`are as they were after ${line}, which exits 2`, async () => {
      const cwd = folder();
      symlinkSync('k.txt', join(cwd, 'link.txt'));
      const { status, stderr } = await shell(cwd, `infocheck ${line}`);
      expect([status, read(cwd, 'k.txt'), read(cwd, 'r.json')]).to.deep.equal([
        2,
        'a,Fail\n',
        failingOn('PoCL'),
      ]);
      expect(stderr).to.include(message);
    });
  }

  const [older, newer] = ['pocl-3.1', 'pocl-7.1'].map(recordingFile);
  for (const [what, line] of Object.entries({
    'a report': 'merge r.json --html -',
    'the values': `dump --from '${older}'`,
    'the ids': `--show-tests --from '${older}'`,
    'a comparison': `diff '${older}' '${newer}'`,
  })) {
    it(`are not cut short in silence by a disk that fills up with ${what}`, async () => {
      const { status, stderr } = await shell(folder(), `trap "" XFSZ; ulimit -f 1; infocheck ${line} > out`);
      expect(status).to.equal(2);
      expect(stderr).to.include('cannot write to standard output');
    });
  }

  for (const target of ['/dev/stdout >>', 'ci.log >>', '/dev/fd/3 3>>']) {
    it(`keep what they held under --tap ${target} ci.log`, async () => {
      const cwd = folder();
      await shell(cwd, `infocheck merge r.json --tap ${target} ci.log`);
      expect(read(cwd, 'ci.log')).to.match(/^before\nTAP version/);
    });
  }

  it('get every one of several updates at once', async () => {
    const names = ['A', 'B', 'C', 'D'];
    const many = Array.from({ length: 1600 }, (_, n) => `[opencl "Driver ${n}"]\nb,Fail\n`).join('');
    const cwd = folderOf({
      ...Object.fromEntries(names.map((name) => [name, failingOn(name)])),
      'k.txt': many,
    });
    const update = (name) => infocheck(['merge', name, '--baseline', 'k.txt', '--update-baseline'], { cwd });
    for (const { status } of await Promise.all(names.map(update))) expect(status).to.equal(0);
    const headersAndEntries = (text) => text.match(/^\[.*\]$|^\w,Fail/gm).join('\n');
    for (const part of [many, ...names.map((name) => `[opencl "${name}"]\na,Fail\n`)])
      expect(headersAndEntries(read(cwd, 'k.txt')).includes(headersAndEntries(part))).to.equal(true);
    expect(existsSync(join(cwd, 'k.txt.lock'))).to.equal(false);
  });

  it('are not updated by a run that could not test', async () => {
    const cwd = folder();
    writeFileSync(
      join(cwd, 'r.json'),
      JSON.stringify(sample([{ checks: { a: 'PASS' } }], { problems: ['no GPU'] })),
    );
    const { status, stderr } = await shell(cwd, 'infocheck merge r.json --baseline k.txt --update-baseline');
    expect([status, read(cwd, 'k.txt')]).to.deep.equal([2, 'a,Fail\n']);
    expect(stderr).to.include('k.txt was not updated');
  });

  it('are not read when they are too large to merge', async () => {
    const { status, stderr } = await shell(folder(), 'truncate -s 300M a b; infocheck merge a b');
    expect(status).to.equal(2);
    expect(stderr).to.include('600 MiB together');
  });

  it('give no output under merge -q when all is expected', async () => {
    expect(await shell(folder(), 'infocheck merge r.json --baseline k.txt -q')).to.include({
      status: 0,
      stdout: '',
    });
  });

  it('do not name the home folder', async () => {
    const home = folder();
    const [report, baseline, library] = ['r.json', 'other.txt', 'lib.so'].map((name) => join(home, name));
    writeFileSync(baseline, '[opencl Other]');
    writeFileSync(library, 'no library');
    for (const args of [
      ['diff', report, report],
      ['merge', report, '--baseline', baseline],
      ['--icd', library],
    ]) {
      const { stdout } = await infocheck([...args, '--json', '-'], { env: { HOME: home } });
      expect(stdout).to.include('"problems"').and.not.include(home);
    }
  });
});

describe('each release', () => {
  it('has baselines that still gate its reports', async () => {
    for (const name of ['1-opencl', '1-sycl', '2-opencl', '2-sycl', '3-opencl', '3-sycl']) {
      const stem = `fixtures/formats/${name}`;
      const line = `gunzip -c ${stem}.json.gz | infocheck merge - -q --baseline ${stem}.txt`;
      expect(await shell(ROOT, line)).to.include({ status: 0, stderr: '' });
    }
  });
});
