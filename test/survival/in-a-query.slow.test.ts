import { expect } from 'chai';
import { resultOf, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver, REPAIRS, type Fault } from '../support/faulty-driver.ts';
import {
  checkDriver,
  processesNaming,
  QUERIES_ONLY,
  SHORT_DEADLINE,
  spoilt,
  statuses,
  VICTIM,
} from './support.ts';

const PROTOCOL = `opencl/device/protocol/${VICTIM}`;

describe('a driver that misbehaves in one query', () => {
  let clean: Record<string, string>;

  before(async function () {
    need(this, 'faulty-driver');
    const { status, report } = await checkDriver(spoilt());
    expect(status).to.equal(0);
    clean = statuses(report);
  });

  /** Runs with the fault, and checks that no other query's result has changed. */
  async function withFault(fault: Fault, args: string[] = []) {
    const outcome = await checkDriver(spoilt({ query: VICTIM, ...fault }), args);
    const others = (all: Record<string, string>) =>
      Object.entries(all).filter(([id]) => !id.includes(VICTIM));
    expect(others(statuses(outcome.report))).to.deep.equal(others(clean));
    expect(outcome.report.complete).to.equal(true);
    return { ...outcome, result: resultOf(outcome.report, PROTOCOL) };
  }

  const cases: [what: string, fault: Fault, status: string, message: RegExp][] = [
    ['a segfault', { crash: 'segfault' }, 'CRASH', /SIGSEGV/],
    ['an abort', { crash: 'abort' }, 'CRASH', /SIGABRT/],
    ['exit(0)', { crash: 'exit' }, 'CRASH', /exit status 0/],
    [
      'a crash in one shape of call',
      { crash: 'segfault', when: 'null-size-pointer' },
      'CRASH',
      /buffer, NULL\)/,
    ],
    ['an overrun of one byte', { overrun: 1 }, 'FAIL', /wrote/],
    ['an overrun far past the guard bytes', { overrun: 64 << 20 }, 'CRASH', /SIGSEGV/],
    ['a crash after starting a process', { fork: 'child', crash: 'abort' }, 'CRASH', /SIGABRT/],
  ];
  for (const [what, fault, status, message] of cases) {
    it(`loses only that query to ${what}`, async () => {
      const outcome = await withFault(fault);
      expect(outcome.status).to.equal(1);
      expect(outcome.result.status).to.equal(status);
      expect(outcome.result.message).to.match(message);
    });
  }

  it('loses only that query to a hang', async () => {
    const { status, result } = await withFault({ crash: 'hang' }, SHORT_DEADLINE);
    expect([status, result.status]).to.deep.equal([1, 'TIMEOUT']);
  });

  it('loses nothing to a flood of output, and keeps its start and end in the report', async () => {
    const { status, stdout, report } = await checkDriver(
      spoilt(
        { query: VICTIM, times: 1, print: { text: 'first words\n' }, flood: { megabytes: 100 } },
        { query: VICTIM, times: 1, flood: { megabytes: 100, to: 'stderr' } },
        { call: 'unload', print: { text: 'last words\n', to: 'stderr' } },
      ),
    );
    expect(status).to.equal(0);
    expect(statuses(report)).to.deep.equal(clean);
    expect(stdout).not.to.include('flood');
    expect(report.devices[0]!.output).to.match(/^first words\n[^]*last words\n$/);
    // Each lane of probes keeps 32 KiB.
    expect(report.devices[0]!.output).to.have.length.below(200_000);
  });

  it('may use 6 MiB of stack', async () => {
    expect((await withFault({ stackBytes: 6 << 20 })).status).to.equal(0);
  });

  it('could not be tested if something else kills it', async () => {
    const { status, stderr, result } = await withFault({ crash: 'sigkill' });
    expect([status, result.status]).to.deep.equal([2, 'UNRESOLVED']);
    expect(stderr).to.include('SIGKILL');
  });

  it('never passes a crash that does not happen again', async () => {
    const { status, report } = await withFault({ crash: 'segfault', times: 1, acrossProcesses: true });
    expect(status).to.equal(1);
    expect(unexpected(report)[0]!.message).to.include('SIGSEGV');
  });

  it('is not waited for when its daemon holds the pipes open', async () => {
    const { icd } = spoilt(
      { query: VICTIM, fork: 'daemon' },
      { query: VICTIM, delayMs: 200, crash: 'abort' },
    );
    try {
      const { report } = await runReport(['--icd', icd, ...QUERIES_ONLY]);
      expect(resultOf(report, PROTOCOL).status).to.equal('CRASH');
    } finally {
      for (const pid of processesNaming(icd)) process.kill(pid);
    }
  });

  const onManyObjects = [
    ['segfault', 'CRASH', []],
    ['hang', 'TIMEOUT', SHORT_DEADLINE],
  ] as const;
  for (const [crash, expected, args] of onManyObjects) {
    it(`loses only that query to a ${crash} on each of many objects`, async () => {
      const query = 'CL_CONTEXT_REFERENCE_COUNT';
      const { report } = await checkDriver(spoilt({ query, crash }), [...args]);
      expect(unexpected(report).filter(({ id }) => !id.includes(query))).to.deep.equal([]);
      expect(resultOf(report, `opencl/context/value/${query}`).status).to.equal(expected);
    });
  }

  it('is given up, with a whole report, when every query crashes', async () => {
    const { status, report } = await checkDriver(spoilt({ call: 'clGetContextInfo', crash: 'segfault' }));
    expect(status).to.be.oneOf([1, 2]);
    expect(Object.keys(statuses(report))).to.include.members(Object.keys(clean));
    const context = report.results.filter(({ id }) => id.startsWith('opencl/context/'));
    expect(context.map((result) => result.status))
      .to.include('CRASH')
      .and.not.include('PASS');
  });

  describe('built with AddressSanitizer', () => {
    it('gets the same results as without it', async () => {
      const { status, report } = await checkDriver(faultyDriver(REPAIRS, { sanitize: true }));
      expect(status).to.equal(0);
      expect(statuses(report)).to.deep.equal(clean);
    });

    it("has the sanitizer's finding in the report", async () => {
      const faults: Fault[] = [...REPAIRS, { query: VICTIM, crash: 'heap-overflow' }];
      const { status, report } = await checkDriver(faultyDriver(faults, { sanitize: true }));
      expect(status).to.equal(1);
      expect(resultOf(report, PROTOCOL).status).to.equal('CRASH');
      expect(unexpected(report).filter(({ id }) => !id.includes(VICTIM))).to.deep.equal([]);
      expect(report.devices[0]!.output).to.include('AddressSanitizer: heap-buffer-overflow');
    });
  });
});
