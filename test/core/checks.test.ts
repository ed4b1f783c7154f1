import { join } from 'node:path';
import { expect } from 'chai';
import { ROOT, runReport } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';

const SAVED = join(ROOT, 'fixtures/recordings/pocl-3.1.json.gz');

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
      'expect(bits).to.be.above(63.5).and.below(64.5)',
      'expect(bits).not.to.be.above(64)',
      'expect(bits).to.be.closeTo(63, 1)',
      "expect(type).to.include('CL_DEVICE_TYPE_CPU').and.not.include('CL_DEVICE_TYPE_GPU')",
      "expect(bits.fact.as('far above', () => '18446744073709551615')).to.be.above(18446744073709551614n)",
    ],
    FAIL: [
      ...['equal', 'equals', 'eq', 'eql', 'eqls'].map(
        (word) => `expect(platform).not.to.${word}(device.platformHandle)`,
      ),
      ...['gt', 'greaterThan', 'lt', 'lessThan'].map((word) => `expect(bits).to.be.${word}(bits)`),
      'expect([platform]).not.to.include(device.platformHandle)',
      "expect(type).to.include('CL_DEVICE_TYPE_GPU')",
      'expect(bits).to.be.null',
      'expect(bits).to.be.above(64.5)',
      'expect(bits).not.to.be.within(0, 100)',
      'expect(type).not.to.have.lengthOf(1)',
      'expect(type).to.satisfy((names) => names.length === 0)',
    ],
    UNRESOLVED: [
      "expect(device.ask('CL_DEVICE_NAME')).to.not.equal('x')",
      "expect(bits).to.not.equal(device.ask('CL_DEVICE_NAME'))",
      'expect(bits).to.be.ture',
      'expect(type).to.be.above(1)',
      'expect(type).not.to.be.above(1)',
      'expect([1]).not.to.be.lt(1)',
      'expect(bits).not.to.include(1)',
      'expect(bits).not.to.have.lengthOf(1)',
      "expect(bits).not.to.be.at.least('64')",
      'expect(bits.vaule).not.to.equal(0)',
      'expect(bits).not.to.equal(bits.vaule)',
      "expect(type).not.to.include('CL_DEVICE_TYPE_GUP')",
      "expect(type).to.be.oneOf(['CL_DEVICE_TYPE_CPU', 'CL_DEVICE_TYPE_GUP'])",
      "expect(bits.status).not.to.equal('CL_INVALID_VALEU')",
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
      if (status === 'UNRESOLVED') expect(result.message).to.match(/own\.ts:\d+: /);
      if (status === 'FAIL')
        expect(result.failures[0]).to.include({ fault: 'wrong-value', call: 'clGetDeviceInfo' });
    }),
  );
});

describe('a check with a wait of its own', () => {
  it('is judged in a replay in which another check lacks its evidence', async () => {
    const body = `const pause = () => new Promise((end) => setTimeout(end, 300));
      const missing = () => device.makeQueue('never-recorded').result();
      check('slow', { rule: '' }, () => pause().then(() => expect(1).to.equal(2)));
      check('lacking', { rule: '' }, missing);
      check('lacking-later', { rule: '' }, () => pause().then(missing));
      it('slow-test', () => pause().then(() => expect(1).to.equal(2)));
      it('lacking-test', missing);
      it('next-test', () => {});`;
    const folder = folderOf({ 'own.ts': suite(body), 'shell.test': 'RUN: true' });
    const { report, status } = await runReport([folder, '--from', SAVED]);
    expect(report.results.map(({ id, status }) => `${id.split('/').at(-1)} ${status}`)).to.have.members([
      'slow FAIL',
      'slow-test FAIL',
      'lacking UNSUPPORTED',
      'lacking-later UNSUPPORTED',
      'lacking-test UNSUPPORTED',
      'next-test PASS',
      'shell.test PASS',
    ]);
    expect(report.problems).to.have.length(1);
    expect(report.problems[0]).to.match(/^cannot run .*lacking and 2 other checks/);
    expect(status).to.equal(2);
  });
});

describe('an error that no check awaits', () => {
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
    expect(failing[1].message).to.match(/no check awaited: .*thrown.ts:3: late/);
    expect([status, stderr]).to.eql([1, '']);
  });
});
