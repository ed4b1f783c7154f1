import { expect } from 'chai';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../runner/report/model.ts';
import { committedCopy, USER_SUITE } from '../support/checkout.ts';
import { mustRun, resultOf, ROOT, run, scratchDir } from '../support/cli.ts';
import { condaPrefix, driver, need, registered } from '../support/drivers.ts';

const QUIET = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];

describe('the npm package', function () {
  this.timeout(600_000);
  const sources = { tarball: '', 'git URL': '' };
  let env: Record<string, string>;

  before(async function () {
    need(this, 'git', 'cc', 'pocl-3.1');
    env = { ...registered(driver('pocl-3.1')), NODE_V8_COVERAGE: '' };
    const repository = await committedCopy();
    const folder = scratchDir();
    await mustRun('npm', ['pack', '--pack-destination', folder, ...QUIET], { cwd: repository, env });
    sources.tarball = join(folder, readdirSync(folder)[0]!);
    sources['git URL'] = `git+file://${repository}`;
  });

  async function installAsDependency(source: string): Promise<string> {
    const project = scratchDir();
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    await mustRun('npm', ['install', source, ...QUIET], { cwd: project, env });
    return project;
  }

  /** Runs the bundled suites and a user's own file, in a folder outside the checkout. */
  async function expectToWork([program, ...args]: [string, ...string[]], cwd: string) {
    writeFileSync(join(cwd, 'mine.ts'), USER_SUITE);
    const bundled = await run(program, [...args, '--backend', 'opencl', '--json', '-'], { cwd, env });
    expect(bundled).to.include({ status: 1, stderr: '' });
    const report: Report = JSON.parse(bundled.stdout);
    expect(resultOf(report, 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES').status).to.equal(
      'FAIL',
    );
    expect(await mustRun(program, [...args, 'mine.ts', '-a'], { cwd, env })).to.match(/PASS: opencl\/mine\//);
  }

  /** The agent's source and the schemas' compiler are parts of the package that a plain run never loads. */
  async function expectAgentAndSchemaToWork(program: string, cwd: string) {
    const limit = { properties: { CL_DEVICE_MAX_SAMPLERS: { 'x-limits': [{ minimum: 1_000_000 }] } } };
    writeFileSync(join(cwd, 'mine.json'), JSON.stringify({ 'x-entry-point': 'clGetDeviceInfo', ...limit }));
    await mustRun(program, ['agent', '-o', 'agent.c'], { cwd, env });
    await mustRun('cc', ['agent.c', '-o', 'agent', '-ldl', '-lpthread'], { cwd });
    const id = 'opencl/device/value/CL_DEVICE_MAX_SAMPLERS';
    const flags = ['--agent', './agent', '--schema', 'mine.json', '--filter', id, '--json', '-'];
    const outcome = await run(program, flags, { cwd, env });
    expect(outcome).to.include({ status: 1, stderr: '' });
    expect(resultOf(JSON.parse(outcome.stdout), id).message).to.include('according to mine.json');
  }

  for (const kind of ['tarball', 'git URL'] as const) {
    it(`installs globally from a ${kind}`, async () => {
      const prefix = scratchDir();
      await mustRun('npm', ['install', '--global', '--prefix', prefix, sources[kind], ...QUIET], {
        cwd: prefix,
        env,
      });
      await expectToWork([join(prefix, 'bin/infocheck')], scratchDir());
      await expectAgentAndSchemaToWork(join(prefix, 'bin/infocheck'), scratchDir());
    });

    it(`installs as a dependency from a ${kind}, with its types and schemas`, async () => {
      const cwd = await installAsDependency(sources[kind]);
      await expectToWork([join(cwd, 'node_modules/.bin/infocheck')], cwd);
      await expectAgentAndSchemaToWork(join(cwd, 'node_modules/.bin/infocheck'), cwd);

      writeFileSync(join(cwd, 'wrong.ts'), USER_SUITE.replace('units: number', 'units: string'));
      const tsc = join(ROOT, 'node_modules/.bin/tsc');
      const flags = ['--noEmit', '--strict', '--module', 'nodenext', 'mine.ts', 'wrong.ts'];
      const { stdout } = await run(tsc, flags, { cwd, env });
      expect(stdout).to.match(/^wrong\.ts.*'number' is not assignable to type 'string'\.\n$/);

      const title = `require('infocheck/schemas/opencl/device.json').title`;
      expect(await mustRun(process.execPath, ['-p', title], { cwd, env })).to.include('clGetDeviceInfo');
    });
  }

  describe('once installed', () => {
    let project: string;
    let bin: string;

    before(async () => {
      project = await installAsDependency(sources.tarball);
      bin = join(project, 'node_modules/infocheck/bin/infocheck.js');
    });

    it('has each recording that the manual names, and no source map but that of the suites', () => {
      const folder = join(project, 'node_modules/infocheck');
      const pages = readdirSync(join(folder, 'docs')).filter((name) => name.endsWith('.md'));
      const manual = pages.map((page) => readFileSync(join(folder, 'docs', page), 'utf8')).join();
      const named = manual.match(/fixtures\/recordings\/[a-z][\w.-]*\.json\.gz/g)!;
      expect(named.filter((path) => !existsSync(join(folder, path)))).to.eql([]);
      const maps = readdirSync(join(folder, 'dist')).filter((name) => name.endsWith('.map'));
      expect(maps).to.eql(['suites.cjs.map']);
    });

    for (const name of ['node-20.19', 'node-newest'] as const) {
      it(`runs on ${name}, which did not build it`, async function () {
        need(this, name);
        await expectToWork([join(condaPrefix(name), 'bin/node'), bin], project);
      });
    }

    it('exits 2 on too old a Node', async function () {
      need(this, 'node-18');
      const { status, stderr } = await run(join(condaPrefix('node-18'), 'bin/node'), [bin], { env });
      expect(status).to.equal(2);
      expect(stderr).to.include('needs Node.js 20.19');
    });

    it("exits 2 without koffi's binary, and blames no driver", async () => {
      const binaries = join(project, 'node_modules/@koromix');
      renameSync(binaries, `${binaries}.away`);
      try {
        for (const args of [[], ['list'], ['--skip-if-no-device']]) {
          const { status, stdout, stderr } = await run(bin, args, { env });
          expect(status).to.equal(2);
          expect(stderr).to.match(/koffi.* does not load/);
          expect(stdout).not.to.include('CRASH');
        }
      } finally {
        renameSync(`${binaries}.away`, binaries);
      }
    });
  });
});
