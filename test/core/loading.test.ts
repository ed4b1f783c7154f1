import { appendFileSync, cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { placeOf } from '../../runner/core/suite/place.ts';
import { discoverTests } from '../../runner/lit/discovery.ts';
import { blankSubjects } from '../../runner/run/saved.ts';
import { loadFactories } from '../../runner/run/suite-loader.ts';
import { run, runReport } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { ROOT, scratchDir } from '../support/paths.ts';
import { recordingFile } from '../support/replay.ts';

const SAVED = recordingFile('pocl-3.1');
const HEAD = "// RUN: %{run} %s\nimport { eachDevice } from 'infocheck';\n";

async function errorOfFirstFactory(path: string) {
  const [factory] = await loadFactories(discoverTests([path], () => true)[0]);
  return Promise.resolve(blankSubjects().find(({ record }) => record.kind === 'device'))
    .then(factory.declare)
    .catch((error) => error);
}

describe('a mistake in a test file', () => {
  const mistakes = {
    'syntax.ts': ['\nconst = 1;', 'syntax.ts:4: '],
    'regex.ts': ['type A = 1;\n\n/(?<a>.)(?<a>.)/.test("");', 'regex.ts:5: '],
    'throws.ts': ['interface A {\n}\nnoSuchName();', 'throws.ts:5: noSuchName is not defined'],
    'package.ts': ["import 'no-such-package';", "package.ts:3: Cannot find module 'no-such-package'"],
    'imports.ts': ["import './Inputs/a (b) #c 100%.js';", 'Inputs/a (b) #c 100%.js:2: '],
    'text.ts': ["throw 'only text';", 'text.ts: only text'],
  };

  it('that keeps it from loading is UNRESOLVED, with its file and line', async () => {
    const folder = folderOf({
      ...Object.fromEntries(Object.entries(mistakes).map(([name, [text]]) => [name, HEAD + text])),
      'Inputs/a (b) #c 100%.js': "\nJSON.parse('{');",
    });
    const { report } = await runReport([folder, '--from', SAVED]);
    for (const [name, [, words]] of Object.entries(mistakes)) {
      const result = report.results.find(({ id }) => id.endsWith(name));
      expect(result.status).to.equal('UNRESOLVED');
      expect(result.message).to.include(words);
    }
  });

  it('is placed in the innermost helper, past the frames of a library', async () => {
    const folder = folderOf({
      'own.ts': `${HEAD}import { help } from './help.ts';\neachDevice('opencl/own', () => help());`,
      'help.ts':
        "import { expect } from 'chai';\ntype A = 1;\nexport async function help() {\n  await 0;\n  expect([1]).to.be.above(2);\n}",
    });
    const error = await errorOfFirstFactory(join(folder, 'own.ts'));
    expect(placeOf(error), error.stack).to.match(/\/help\.ts:5$/);
  });

  it('has no place where no suite code ran', () => {
    expect([new Error('here'), 'text', undefined].map(placeOf)).to.eql([undefined, undefined, undefined]);
  });
});

describe('suites/', () => {
  const copy = scratchDir();
  const folder = join(copy, 'suites/opencl/added');
  const build = (root: string) => run(process.execPath, ['--import', 'tsx', join(root, 'scripts/build.ts')]);
  async function results() {
    const args = [join(copy, 'bin/infocheck.js'), folder, '--from', SAVED, '--json', '-'];
    const report = JSON.parse((await run(process.execPath, args)).stdout);
    return report.results.map(({ id, status, message = '' }) => `${id} ${status} ${message}`.trim());
  }

  before(() => {
    const parts = ['bin', 'configs', 'dist', 'runner', 'schemas', 'scripts', 'suites'];
    for (const part of readdirSync(ROOT).filter((name) => parts.includes(name) || name.endsWith('.json')))
      cpSync(join(ROOT, part), join(copy, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    const files = folderOf({
      'new.ts': `${HEAD}import { declare } from './support/helper.ts';\neachDevice('opencl/added', declare);`,
      'support/helper.ts':
        "import { it as test } from 'mocha';\nexport const declare = () => describe('a', () => test('b', () => {}));\n",
    });
    cpSync(files, folder, { recursive: true });
  });

  it("takes a new file whose helper uses mocha, before and after a build, and then the helper's edit", async () => {
    expect(await results()).to.eql(['opencl/added/a/b PASS']);
    const helper = join(folder, 'support/helper.ts');
    const sound = readFileSync(helper);
    const { status, stderr } = await build(copy);
    expect(status, stderr).to.equal(0);
    expect(await results()).to.eql(['opencl/added/a/b PASS']);

    appendFileSync(helper, 'noSuchName();');
    const broken = /UNRESOLVED .*suites\/opencl\/added\/support\/helper\.ts:3: noSuchName/;
    expect(String(await results())).to.match(broken);
    await build(copy);
    expect(String(await results())).to.match(broken);
    writeFileSync(helper, sound);
    expect(await results()).to.eql(['opencl/added/a/b PASS']);
  });
});
