import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ROOT, run, runReport, scratchDir } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';

const SAVED = join(ROOT, 'fixtures/recordings/pocl-3.1.json');

function suite(body: string) {
  return `// RUN: %{run} %s
    import { check, eachDevice, expect } from 'infocheck';
    eachDevice('opencl/own', (device) => { ${body} });`;
}

describe("chai's assertions on an answer", () => {
  const ASSERTIONS = {
    PASS: [
      ...['equal', 'equals', 'eq', 'eql', 'eqls', 'deep.equal'].map(
        (word) => `expect(platform).to.${word}(device.platformHandle)`,
      ),
      ...['gte', 'greaterThanOrEqual', 'lte', 'lessThanOrEqual', 'least', 'most'].map(
        (word) => `expect(bits).to.be.${word}(bits)`,
      ),
      'expect(bits).to.be.gt(63).and.lt(65)',
      'expect(bits).to.be.within(bits, 65)',
      "expect(type).to.eq('CL_DEVICE_TYPE_CPU')",
      'expect(platform).to.be.oneOf([null, device.platformHandle])',
      'expect(type).to.have.lengthOf(1)',
    ],
    FAIL: [
      ...['equal', 'equals', 'eq', 'eql', 'eqls'].map(
        (word) => `expect(platform).not.to.${word}(device.platformHandle)`,
      ),
      ...['gt', 'greaterThan', 'lt', 'lessThan'].map((word) => `expect(bits).to.be.${word}(bits)`),
      'expect([platform]).not.to.include(device.platformHandle)',
      "expect(type).to.include('CL_DEVICE_TYPE_GPU')",
      'expect(bits).to.be.null',
    ],
    UNRESOLVED: [
      "expect(device.ask('CL_DEVICE_NAME')).to.not.equal('x')",
      "expect(bits).to.not.equal(device.ask('CL_DEVICE_NAME'))",
      'expect(bits).to.be.ture',
    ],
  };
  const cases = Object.entries(ASSERTIONS).flatMap(([status, lines]) =>
    lines.map((line) => ({ status, line })),
  );
  let results;

  before(async () => {
    const asked =
      "await Promise.all(['PLATFORM', 'ADDRESS_BITS', 'TYPE'].map((name) => device.ask(`CL_DEVICE_${name}`)))";
    const body = cases.map(
      ({ line }, index) =>
        `it('${index}', async () => { const [platform, bits, type] = ${asked}; ${line}; });`,
    );
    const { report } = await runReport([folderOf({ 'own.ts': suite(body.join('\n')) }), '--from', SAVED]);
    results = new Map(report.results.map((result) => [result.id.split('/').at(-1), result]));
  });

  cases.forEach(({ status, line }, index) =>
    it(`give ${status} for ${line}`, () => {
      const result = results.get(String(index));
      expect(result.status, result.message).to.equal(status);
      if (status === 'FAIL')
        expect(result.failures[0]).to.include({ fault: 'wrong-value', call: 'clGetDeviceInfo' });
    }),
  );
});

describe('an error that no case awaits', () => {
  it('costs its own file, and no other', async () => {
    const folder = folderOf({
      'forgotten.ts': suite(
        "it('a', () => void device.ask('CL_DEVICE_NAME').then((name) => expect(name).to.equal('')));",
      ),
      'thrown.ts': suite(
        "it('a', () => new Promise((end) => setTimeout(() => { setTimeout(end, 20); throw new Error('late'); })));",
      ),
      'sound.ts': suite("it('a', () => new Promise((end) => setTimeout(end, 50)));"),
    });
    const { report, status, stderr } = await runReport([folder, '--from', SAVED]);
    const failing = report.results.filter((result) => result.status !== 'PASS');
    expect(failing.map(({ id, status }) => `${id} ${status}`)).to.eql([
      'opencl/file/forgotten.ts UNRESOLVED',
      'opencl/file/thrown.ts UNRESOLVED',
    ]);
    expect(failing[1].message).to.include('no case awaited: late');
    expect([status, stderr]).to.eql([1, '']);
  });
});

describe('an edit under suites/', () => {
  it('takes effect on the next run, in a module that is only imported too', async () => {
    const copy = scratchDir();
    for (const part of ['bin', 'dist', 'suites', 'package.json'])
      cpSync(join(ROOT, part), join(copy, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    const args = [join(copy, 'bin/infocheck.js'), join(copy, 'suites/opencl/context'), '--from', SAVED];
    const { stdout: imported } = await run('grep', [
      '-rhoE',
      "from '\\.\\.?/[^']+",
      join(copy, 'suites/opencl/context'),
    ]);
    const module = join(copy, 'suites/opencl/context', imported.split('\n')[0].replace("from '", ''));
    expect((await run(process.execPath, args)).stdout).to.not.include('was edited');
    appendFileSync(module, "throw new Error('was edited');");
    expect((await run(process.execPath, args)).stdout).to.include('was edited');
  });
});
