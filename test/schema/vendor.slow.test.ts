import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import type { Report } from '../../runner/report/model.ts';
import { committedCopy } from '../support/checkout.ts';
import { mustRun, resultOf, ROOT, run, scratchDir } from '../support/cli.ts';
import { need, type Driver } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { folderOf } from '../support/files.ts';
import { compiled } from '../support/repro.ts';

const QUIET = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
const COUNT = 'CL_DEVICE_WIDGET_COUNT_ACME';
const CAPABILITIES = 'CL_DEVICE_WIDGET_CAPABILITIES_ACME';
const FAULTS = [
  `opencl/device/protocol/${COUNT}`,
  `opencl/device/value/${CAPABILITIES}`,
  `opencl/device/value/${COUNT}`,
];

const acme = (count: Fault, capabilities: bigint) =>
  faultyDriver([
    { query: 'CL_DEVICE_EXTENSIONS', append: ' cl_acme_widgets' },
    { call: 'clGetDeviceInfo', query: 0x4f00, ...count },
    { call: 'clGetDeviceInfo', query: 0x4f01, answer: capabilities },
  ]);

describe("a vendor's extension that only a user's schema describes, with the installed package", function () {
  this.timeout(600_000);
  const cwd = scratchDir();
  let sound: Driver;
  let faulty: Driver;
  const infocheck = (...args: string[]) =>
    run(join(cwd, 'node_modules/.bin/infocheck'), args, { cwd, env: { NODE_V8_COVERAGE: '' } });
  const saved = (name: string): Report => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
  const failing = ({ results }: Report) =>
    results.filter(({ status }) => status !== 'PASS').map(({ id }) => id);

  before(async function () {
    need(this, 'git', 'faulty-driver', 'loader');
    [sound, faulty] = [acme({ answer: 8 }, 3n), acme({ answer: 2, shortBuffer: 'truncate' }, 2n)];
    await mustRun('npm', ['pack', '--pack-destination', cwd, ...QUIET], { cwd: await committedCopy() });
    const [tarball] = readdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{}');
    await mustRun('npm', ['install', `./${tarball}`, ...QUIET], { cwd });
    copyFileSync(join(cwd, 'node_modules/infocheck/examples/acme.json'), join(cwd, 'acme.json'));
    for (const [name, { icd }] of Object.entries({ sound, faulty }))
      await infocheck('--schema', 'acme.json', '--icd', icd, '--filter', 'ACME', '--json', `${name}.json`);
    // From here on, the reports are read by someone without the file.
    rmSync(join(cwd, 'acme.json'));
  });

  it('is asked, decoded, and judged for value and protocol', () => {
    const report = saved('sound.json');
    expect(report.results).to.have.length(4);
    expect(failing(report)).to.eql([]);
    expect(report.devices[1]!.values).to.deep.include({
      [COUNT]: 8,
      [CAPABILITIES]: ['CL_WIDGET_SPIN_ACME', 'CL_WIDGET_GLOW_ACME'],
    });
    expect(failing(saved('faulty.json'))).to.eql(FAULTS);
  });

  it('is judged again, dumped, compared and explained from a merged report', async () => {
    await infocheck('merge', 'faulty.json', '--json', 'merged.json');
    expect(await infocheck('--from', 'merged.json', '--json', 'again.json')).to.include({
      status: 1,
      stderr: '',
    });
    expect(saved('again.json').results).to.eql(saved('faulty.json').results);
    expect((await infocheck('dump', 'ACME', '--from', 'merged.json')).stdout).to.match(
      /ACME +CL_WIDGET_GLOW_ACME\n.*ACME +2\n/,
    );
    const files = ['sound.json', 'merged.json', join(ROOT, 'fixtures/recordings/oclgrind.json.gz')];
    const { stdout } = await infocheck('list', '--require', `${COUNT} >= 4`, '--from', ...files);
    expect(stdout.match(/\): \w+$/gm)).to.eql(['): yes', '): no', '): unknown']);
    expect((await infocheck('explain', FAULTS[2]!, '--from', 'merged.json')).stdout).to.include('at least 4');
  });

  it("cannot stall a reader with a pattern in a report's schema", async () => {
    const report = saved('sound.json');
    report.devices[1]!.values.CL_DEVICE_NAME = `${'a'.repeat(99)}!`;
    Object.assign(report.schemas![0]!.schema.properties as object, {
      CL_DEVICE_NAME: { pattern: '^(a+)+$' },
    });
    writeFileSync(join(cwd, 'slow.json'), JSON.stringify(report));
    const { stdout } = await infocheck('--from', 'slow.json', '--filter', 'value/CL_DEVICE_NAME');
    expect(stdout).to.include('pattern takes too long');
  });

  it('is diffed', async () => {
    const { status, stdout } = await infocheck('diff', 'sound.json', 'faulty.json', '-v');
    expect(status).to.equal(1);
    expect(stdout)
      .to.match(/WIDGET_COUNT_ACME.*8.*2/)
      .and.include('CL_WIDGET_SPIN_ACME');
  });

  for (const id of FAULTS) {
    it(`gives a program that reproduces ${id}`, async () => {
      const { stdout, stderr } = await infocheck('repro', id, '--from', 'faulty.json');
      expect(stderr).to.equal('');
      const program = await compiled(stdout);
      expect([(await program(faulty)).status, (await program(sound)).status]).to.eql([1, 0]);
    });
  }

  it('comes from lit.cfg.json, and is checked beside the files of that folder', async () => {
    const folder = folderOf({
      'lit.cfg.json': '{ "schemas": ["acme.json"] }',
      'acme.json': readFileSync(join(ROOT, 'examples/acme.json')),
      'even.ts': `// REQUIRES: ${COUNT} >= 2
        // RUN: %{run} %s
        import { eachDevice, expect } from 'infocheck';
        eachDevice('opencl/acme', (device) => it('has two', async () => expect(await device.ask('${COUNT}')).to.equal(2)));`,
    });
    await infocheck(folder, '--icd', faulty.icd, '--json', 'own.json');
    const report = saved('own.json');
    expect(failing(report)).to.eql(FAULTS);
    expect(report.results.filter(({ id }) => id.startsWith('opencl/acme/'))).to.have.length(1);
    expect(resultOf(report, 'opencl/device/value/CL_DEVICE_LOCAL_MEM_SIZE').status).to.equal('PASS');
    expect(report.results).to.have.length(7);
  });
});
