import { expect } from 'chai';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createProgram } from '../../runner/cli/program.ts';
import { committedCopy, USER_SUITE } from '../support/checkout.ts';
import { mustRun, run, scratchDir } from '../support/cli.ts';
import { driver, need, registered, skip } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';

const BASELINE = 'fixtures/baselines/pocl-3.1.txt';
const env = { NODE_V8_COVERAGE: '', LC_ALL: 'C.UTF-8' };

/** The arguments of `unshare` that run a command with no network, and undo what it installs. */
function inTestBed(...command: string[]): string[] {
  return ['--mount', '--net', join(import.meta.dirname, 'test-bed.sh'), scratchDir(), ...command];
}

function fileIn(folder: string, suffix: string): string {
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(suffix))!,
  );
}

/** Extracts the source package into `tree`, and gives the path of the package that it builds. */
async function build(source: string, tree: string): Promise<string> {
  await mustRun('dpkg-source', ['--extract', source, tree]);
  await mustRun('unshare', inTestBed('dpkg-buildpackage', '--build=binary', '--no-sign'), { cwd: tree, env });
  return fileIn(dirname(tree), '.deb');
}

describe('the Debian package', function () {
  this.timeout(900_000);
  let source: string;
  let tree: string;
  let deb: string;

  before(async function () {
    need(this, 'faulty-driver', 'oclgrind', 'git', 'debhelper', 'build-essential', 'autopkgtest', 'man');
    if ((await run('unshare', ['--mount', '--net', 'true'])).status !== 0) skip(this, 'needs root');

    const checkout = await committedCopy();
    const folder = scratchDir();
    await mustRun(join(checkout, 'debian/make-source'), [folder], { env });
    source = fileIn(folder, '.dsc');
    tree = join(folder, 'tree');
    deb = await build(source, tree);
  });

  it('builds to the same bytes later, in another folder', async () => {
    await mustRun('cmp', [deb, await build(source, join(scratchDir(), 'another-tree'))]);
  });

  async function autopkgtest(...options: string[]) {
    const output = join(scratchDir(), 'output');
    // The tests need only these folders, and autopkgtest would copy the whole tree.
    const sources = scratchDir();
    await mustRun(
      'cp',
      ['-r', '--parents', 'debian/tests', 'debian/control', 'debian/changelog', BASELINE, sources],
      { cwd: tree },
    );
    const command = [
      'autopkgtest',
      '--user=nobody',
      `--output-dir=${output}`,
      ...options,
      deb,
      `${sources}/`,
      '--',
      'null',
    ];
    const outcome = await run('unshare', inTestBed(...command), { env });
    return { ...outcome, read: (file: string) => readFileSync(join(output, file), 'utf8') };
  }

  it('passes its autopkgtest on PoCL, as an ordinary user, and leaves its reports as artifacts', async () => {
    const { status, stdout, stderr, read } = await autopkgtest();
    expect(status, stdout + stderr).to.equal(0);
    expect(read('summary')).to.match(/^pocl +PASS$/m);
    expect(read('artifacts/infocheck.json')).to.include('"XFAIL"');
    expect(read('artifacts/infocheck.xml')).to.include('<testsuite');
  });

  it('fails its autopkgtest when a fault is planted in the driver', async () => {
    const { OCL_ICD_VENDORS } = registered(faultyDriver([{ query: 'CL_DEVICE_MAX_SAMPLERS', answer: 2 }]));
    const { status, stdout, stderr, read } = await autopkgtest(`--env=OCL_ICD_VENDORS=${OCL_ICD_VENDORS}`);
    expect(status, stdout + stderr).to.equal(4);
    expect(read('summary')).to.match(/^pocl +FAIL non-zero exit status 1$/m);
    expect(read('pocl-stdout')).to.match(/FAIL: \S+CL_DEVICE_MAX_SAMPLERS/);
  });

  it("runs a user's TypeScript file from a read-only folder, with no home", async () => {
    const file = join(scratchDir(), 'mine.ts');
    writeFileSync(file, USER_SUITE);
    const asNobody = 'setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/nonexistent';
    const script = `dpkg --install "$0" && ${asNobody} infocheck "$1" --show-all`;
    const options = { cwd: dirname(file), env: { ...env, ...registered(driver('oclgrind')) } };
    expect(await mustRun('unshare', inTestBed('sh', '-c', script, deb, file), options)).to.include(
      'PASS: opencl/mine/',
    );
  });

  it('has the agent and no koffi, and its source has esbuild for every architecture', async () => {
    const files = await mustRun('dpkg-deb', ['--contents', deb]);
    expect(files)
      .to.match(/^-rwx.*infocheck\/bin\/agent$/m)
      .and.not.match(/koffi|koromix/);
    expect(readdirSync(join(tree, 'node_modules'))).not.to.include('koffi');
    expect(readdirSync(join(tree, 'node_modules/@esbuild'))).to.include.members([
      'linux-arm',
      'linux-riscv64',
      'linux-s390x',
    ]);
  });

  it('has a man page with every command and flag', async () => {
    const root = scratchDir();
    await mustRun('dpkg-deb', ['--extract', deb, root]);
    const args = [
      '--warnings',
      '--no-hyphenation',
      '--local-file',
      join(root, 'usr/share/man/man1/infocheck.1.gz'),
    ];
    const { stdout, stderr } = await run('man', args, { env });
    expect(stderr).to.equal('');
    const program = createProgram();
    for (const command of [program, ...program.commands]) {
      for (const name of [command.name(), ...command.options.map(({ long }) => long!)])
        expect(stdout).to.include(name);
    }
  });
});
