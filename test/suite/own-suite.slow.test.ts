import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ROOT, runReport } from '../support/cli.ts';
import { DRIVERS, need } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';

const POCL = ['--icd', DRIVERS['pocl-3.1'].icd];

function suite(body: string, directives = '') {
  return `// RUN: %{run} %s\n${directives}
    import { expect } from 'chai';
    import { check, eachDevice, eachPlatform, param, warn } from 'infocheck';
    ${body}`;
}

/** The statuses of a file's cases by the end of their ids, with the messages. */
async function outcomeOf(body: string, directives = '', args: string[] = []) {
  const { report, status, stderr } = await runReport([
    folderOf({ 'own.ts': suite(body, directives) }),
    ...POCL,
    ...args,
  ]);
  const entries = report.results.map((result) => [result.id.split('/').at(-1), result.status]);
  return {
    statuses: Object.fromEntries(entries),
    messages: report.results.map(({ message }) => message).join('\n'),
    status,
    stderr,
  };
}

describe("a user's own suite file", () => {
  before(function () {
    need(this, 'pocl-3.1');
  });

  it('in the manual makes a queue, asks an uncatalogued query on two devices, and replays alike', async () => {
    const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/writing-tests.md'), 'utf8'))!;
    const folder = folderOf({ 'my-queue.ts': example! });
    const live = await runReport([folder, ...POCL], { env: { POCL_DEVICES: 'pthread basic' } });
    expect(live.report.results.map(({ status }) => status)).to.eql(Array(6).fill('PASS'));
    expect(new Set(live.report.results.map(({ device }) => device)).size).to.equal(2);
    const replayed = await runReport([folder, '--from', live.reportFile], {
      env: { OCL_ICD_VENDORS: '/none' },
    });
    expect(replayed.report.results).to.eql(live.report.results);
  });

  it('in the manual builds and runs a kernel, and is told what is wrong with its source', async () => {
    const [, [, example]] = readFileSync(join(ROOT, 'docs/writing-tests.md'), 'utf8').matchAll(
      /```ts\n(.*?)```/gs,
    );
    const { report } = await runReport([folderOf({ 'own.ts': example }), ...POCL]);
    expect(report.results.map(({ status }) => status)).to.eql(['PASS', 'PASS']);
    const broken = await runReport([folderOf({ 'own.ts': example.replace('*n =', '*m =') }), ...POCL]);
    expect(broken.report.results).to.have.length(2);
    for (const { status, message, failures } of broken.report.results) {
      expect([status, failures]).to.eql(['UNRESOLVED', undefined]);
      expect(message).to.match(/own.ts:6: the kernel dims does not build: .*undeclared identifier 'm'/);
    }
  });

  it('in the manual asks a query inside a callback', async () => {
    const examples = readFileSync(join(ROOT, 'docs/writing-tests.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs);
    const { report } = await runReport([folderOf({ 'own.ts': [...examples][2]![1]! }), ...POCL]);
    expect(report.results.map(({ status }) => status)).to.eql(['PASS']);
  });

  it('in the manual checks every query of its own buffers', async () => {
    const examples = [
      ...readFileSync(join(ROOT, 'docs/writing-tests.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs),
    ];
    const { report, status } = await runReport([folderOf({ 'own.ts': examples[3]![1]! }), ...POCL]);
    const passed = report.results.filter((result) => result.status === 'PASS').map(({ id }) => id);
    const due = [
      'create/buffer-of-4097-bytes',
      'value/CL_MEM_SIZE',
      'protocol/CL_MEM_SIZE',
      'error/unknown-name',
    ];
    expect(passed).to.include.members(due.map((title) => `opencl/memory/own/${title}`));
    expect(status).to.equal(0);
  });

  it('has hooks, skips, TypeScript, imports of its own and parameters', async () => {
    const folder = folderOf({
      'support/limits.ts': 'export enum Limit { Units = 1 }',
      'a.test.ts': suite(`import { Limit } from './support/limits.ts';
        import { basename } from 'node:path';
        eachDevice('opencl/device', (device) => describe('my checks, all', () => {
          let units: number;
          before(async () => { units = (await device.ask('CL_DEVICE_MAX_COMPUTE_UNITS')).value; });
          it('units', () => expect(units).to.be.at.least(Limit.Units));
          it('file', () => expect(basename(import.meta.filename) + param('x')).to.equal('a.test.ts7'));
          it.skip('later', () => {});
          it('skips itself', function () { this.skip(); });
        }));`),
    });
    const { report } = await runReport([folder, ...POCL, '--param', 'x=7']);
    expect(report.results.map(({ id, status }) => `${id} ${status}`)).to.eql([
      'opencl/device/a/my-checks-all/file PASS',
      'opencl/device/a/my-checks-all/later UNSUPPORTED',
      'opencl/device/a/my-checks-all/skips-itself UNSUPPORTED',
      'opencl/device/a/my-checks-all/units PASS',
    ]);
  });

  it('gives each kind of ending its status', async () => {
    const { statuses, messages } = await outcomeOf(`eachDevice('opencl/device', (device) => {
      const refused = device.call('clCreateBuffer', [device.context, 0, 0, null]);
      it('plain', () => expect(1).to.equal(2));
      it('fact', () => expect(device.reported('CL_DEVICE_ADDRESS_BITS')).to.equal(16));
      it('other', () => expect(device.reported('CL_DEVICE_NAME')).to.match(/^$/));
      it('warning', () => warn('odd'));
      it('mistake', () => device.ask('CL_DEVICE_NAEM'));
      it('arguments', () => device.call('clCreateBuffer', [device.context]));
      it('constant', () => device.makeQueue('q', 'CL_QUEUE_PROFILNG'));
      it('set-up', () => refused.ask('CL_MEM_SIZE'));
      check('advice', { rule: 'r', advisory: 'cpu' }, () => expect(1).to.equal(2));
      check('elsewhere', { rule: 'r', when: 'gpu' }, () => expect(1).to.equal(2));
      describe('hook', () => { before(() => { throw new Error('no'); }); it('behind-hook', () => {}); });
    });`);
    expect(statuses).to.eql({
      plain: 'FAIL',
      fact: 'FAIL',
      other: 'FAIL',
      warning: 'WARN',
      mistake: 'UNRESOLVED',
      arguments: 'UNRESOLVED',
      constant: 'UNRESOLVED',
      'set-up': 'UNRESOLVED',
      advice: 'WARN',
      elsewhere: 'UNSUPPORTED',
      'behind-hook': 'UNRESOLVED',
    });
    expect(messages).to.include('clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS) is 64; expected 16');
    expect(messages).to.include('gave CL_INVALID_BUFFER_SIZE');
  });

  for (const [name, body, message] of [
    ['declares nothing', '', 'declares no check'],
    ['has an empty factory', "eachDevice('opencl/device', () => {});", 'declares no check'],
    ['has a syntax error', 'const = 1;', 'own.ts:5'],
    ['calls it outside a factory', "it('a', () => {});", 'inside eachDevice'],
    ['misspells a backend', "eachDevice('opencI/device', () => {});", "such as 'opencl/queue'"],
    [
      'misspells a feature',
      "eachDevice('opencl/x', () => check('a', { rule: '', when: 'cl_khr_fp46' }, () => {}));",
      'did you mean',
    ],
    ['leaves an only behind', "eachDevice('opencl/x', () => it.only('a', () => {}));", 'only'],
    ['has an async factory', "eachDevice('opencl/x', async () => {});", 'must not be async'],
  ] as const) {
    it(`is UNRESOLVED when it ${name}`, async () => {
      const { statuses, messages, status, stderr } = await outcomeOf(body);
      expect([statuses, status, stderr]).to.eql([{ 'own.ts': 'UNRESOLVED' }, 1, '']);
      expect(messages).to.include(message);
    });
  }

  it('calls a function by its prototype', async () => {
    const { statuses, messages } = await outcomeOf(`eachDevice('opencl/x', (device) => {
      const call = (name, prototype) => device.call(name, [device.queue], { prototype }).result();
      it('there', async () => expect((await call('clFlush', 'status(ptr)')).status).to.equal('CL_SUCCESS'));
      it('absent', () => call('clTuneACME', 'status(ptr)'));
      it('miscounted', () => call('clTuneACME', 'status(ptr u32)'));
    });`);
    expect(statuses).to.eql({ there: 'PASS', absent: 'FAIL', miscounted: 'UNRESOLVED' });
    expect(messages).to.include('the driver has no clTuneACME').and.include('takes 2 arguments');
  });

  it('follows its REQUIRES and XFAIL lines', async () => {
    const failing =
      "eachDevice('opencl/x', () => { it('bad', () => expect(1).to.equal(2)); it('good', () => {}); });";
    const passing = "eachPlatform('opencl/x', () => it('good', () => {}));";
    expect((await outcomeOf(failing, '// REQUIRES: gpu')).statuses).to.eql({ 'own.ts': 'UNSUPPORTED' });
    expect((await outcomeOf(failing, '// XFAIL: cpu')).statuses).to.eql({ bad: 'XFAIL', good: 'PASS' });
    expect((await outcomeOf(passing, '// XFAIL: *')).statuses).to.eql({ good: 'PASS', 'own.ts': 'XPASS' });
  });

  it('cannot hang the run, or pass by exiting', async () => {
    const hanging = "eachDevice('opencl/x', () => it('waits', () => new Promise(() => {})));";
    expect((await outcomeOf(hanging, '', ['--timeout', '1'])).statuses).to.eql({ waits: 'TIMEOUT' });
    const exiting = "eachDevice('opencl/x', () => it('exits', () => process.exit(0)));";
    expect((await outcomeOf(exiting)).statuses).to.eql({ exits: 'UNRESOLVED' });
  });

  it('is refused when two of its cases have one id', async () => {
    const { status, stderr } = await outcomeOf(
      "eachDevice('opencl/x', () => { it('a', () => {}); it('a', () => {}); });",
    );
    expect([status, stderr.includes('two tests have the id opencl/x/own/a')]).to.eql([2, true]);
  });
});
