import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { sample } from '../report/samples.ts';
import { BIN, infocheck, start } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { eventually } from '../survival/support.ts';

const GREEN = JSON.stringify(sample([{ checks: { a: 'PASS' } }]));
const FILES = {
  'a.json': GREEN,
  'b.json': GREEN,
  'paste.txt': 'Number of platforms  1\n',
  'lit.cfg.json': '{}',
  'tests/one.test': 'RUN: true\n',
  'tests/Inputs/data': 'data\n',
  'helper.ts': 'export const one = 1;\n',
  'own.ts': "// RUN: %{run} %s\nimport { one } from './helper.ts';\nconsole.assert(one);\n",
  'schemed/lit.cfg.json': '{ "schemas": ["../schema.json"] }',
  'schemed/one.test': 'RUN: true\n',
  'schema.json': '{}',
  'needs.txt': 'images\n',
  'driver.icd': './libdriver.so\n',
  'libdriver.so': 'ELF',
  agent: 'ELF',
  'bad.txt': '[[[\n',
  'slow.test': 'RUN: touch %S/started; sleep 5\n',
};
const FORMATS = ['json', 'junit', 'tap', 'html'];
const OUTPUTS = FORMATS.flatMap((format) => [`--${format}`, `out.${format}`]);

const read = (cwd, name) => readFileSync(join(cwd, name), 'utf8');
const outputsIn = (cwd) => FORMATS.map((format) => read(cwd, `out.${format}`));

describe('an output', () => {
  for (const line of [
    'merge --json a.json b.json',
    'merge --html a.json b.json',
    'merge --json paste.txt b.json',
    'diff --json a.json b.json b.json',
    '--json a.json b.json',
    '--from a.json --json a.json',
    'tests --tap tests/one.test',
    'tests --tap tests/Inputs/data',
    'tests --json lit.cfg.json',
    'own.ts --junit helper.ts',
    'schemed --json schema.json',
    'tests --require @needs.txt --tap needs.txt',
    '--icd driver.icd --json libdriver.so',
    '--agent ./agent --json agent',
  ]) {
    it(`destroys nothing in: ${line}`, async () => {
      const cwd = folderOf(FILES);
      const { status, stderr } = await infocheck(line.split(' '), { cwd });
      for (const [name, text] of Object.entries(FILES)) expect(read(cwd, name), name).to.equal(text);
      expect(status).to.equal(2);
      expect(stderr).to.match(/would overwrite|is a report/);
    });
  }

  it('of merge replaces that of an earlier merge, even of one that failed', async () => {
    const cwd = folderOf(FILES);
    const merge = async (input) => (await infocheck(['merge', input, '--json', 'all'], { cwd })).status;
    expect([await merge('a.json'), await merge('absent'), await merge('b.json')]).to.deep.equal([0, 2, 0]);
  });
});

describe("an earlier run's outputs", () => {
  async function afterGreenRun() {
    const cwd = folderOf(FILES);
    expect((await infocheck(['tests', ...OUTPUTS], { cwd })).status).to.equal(0);
    return cwd;
  }

  for (const [args, reason] of [
    [['--agent', 'exit 255'], 'before any agent answered'],
    [['--baseline', 'bad.txt'], 'bad.txt'],
    [['--schema', 'schema.json'], 'schema.json'],
  ] as const) {
    it(`say why ${args.join(' ')} could not test`, async () => {
      const cwd = await afterGreenRun();
      expect((await infocheck([...args, ...OUTPUTS], { cwd })).status).to.equal(2);
      for (const text of outputsIn(cwd)) expect(text).to.include(reason);
    });
  }

  it('are gone after a kill', async () => {
    const cwd = await afterGreenRun();
    const { child } = start(process.execPath, [BIN, 'slow.test', ...OUTPUTS], { cwd });
    await eventually('the test runs', () => existsSync(join(cwd, 'started')));
    child.kill('SIGKILL');
    for (const text of outputsIn(cwd)) expect(text).to.include('the run did not finish');
  });

  it('outlast a mistyped command line', async () => {
    const cwd = await afterGreenRun();
    const before = outputsIn(cwd);
    for (const mistake of ['--filtre', '--run-shard=1', '--update-baseline', 'marge'])
      expect((await infocheck([mistake, ...OUTPUTS], { cwd })).status).to.equal(2);
    expect(outputsIn(cwd)).to.deep.equal(before);
  });

  it('are gone after a comparison that could not be made', async () => {
    const cwd = folderOf(FILES);
    const outputs = ['--json', 'd.json', '--markdown', 'd.md', '--html', 'd.html'];
    expect((await infocheck(['diff', 'a.json', 'b.json', ...outputs], { cwd })).status).to.equal(0);
    await infocheck(['diff', 'a.json', 'absent', ...outputs], { cwd });
    expect(outputs.filter((name) => existsSync(join(cwd, name)))).to.deep.equal([]);
  });
});
