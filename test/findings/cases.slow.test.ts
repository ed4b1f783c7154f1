import { expect } from 'chai';
import { resultOf, runReport } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { folderOf } from '../support/files.ts';

const IS_SUB_BUFFER = { query: 'CL_MEM_ASSOCIATED_MEMOBJECT', atLeast: 1 };
const IS_IMAGE = { query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_IMAGE2D' };
const ID = 'opencl/memory/value/CL_MEM_MAP_COUNT';
const spoils = (fault: Fault): Fault => ({ query: 'CL_MEM_MAP_COUNT', ...fault });

/** PoCL cannot make some of the objects, which are findings of their own. */
async function reportOf(faults: Fault[], filter = `^${ID}$`) {
  const { report } = await runReport(['--icd', faultyDriver(faults).icd, '--filter', filter]);
  return { ...report, findings: report.findings.filter(({ results }) => results[0].includes('/value/')) };
}

describe('the failing cases of a real check', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  it('are all listed, under names that do not depend on the run or on the wrong value', async () => {
    const namesWith = async (add) =>
      resultOf(await reportOf([spoils({ add })]), ID).failures!.map((failure) => failure.case);
    const names = await namesWith(7);
    expect(new Set(names).size).to.equal(names.length).and.be.above(10);
    expect(await namesWith(1000)).to.eql(names);
  });

  it('are one finding where they show one bug', async () => {
    const { findings } = await reportOf([spoils({ add: 7 })]);
    expect(findings.map(({ results }) => results)).to.eql([[ID]]);
  });

  it('are two findings where they show two bugs, each with the id that it has alone', async () => {
    const bugs = [
      spoils({ crash: 'segfault', argument: IS_SUB_BUFFER }),
      spoils({ status: 'CL_INVALID_VALUE', argument: IS_IMAGE }),
    ];
    const { findings } = await reportOf(bugs);
    expect(findings.map(({ severity, results }) => [severity, results[0]])).to.eql([
      ['crash', ID],
      ['wrong-answer', ID],
    ]);
    for (const [at, bug] of bugs.entries()) {
      const alone = (await reportOf([bug])).findings.filter(({ severity }) => severity !== 'warning');
      expect(alone.map(({ id }) => id)).to.eql([findings[at].id]);
    }
  });

  it('are two findings where unrelated things set off different wrong values of one query', async () => {
    const filter = '^opencl/memory/value/CL_MEM_OFFSET$';
    const offset = (answer, argument): Fault => ({ query: 'CL_MEM_OFFSET', answer, argument });
    const isBuffer = { query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_BUFFER' };
    const isMapped = { query: 'CL_MEM_MAP_COUNT', atLeast: 1 };
    const isOneByte = { query: 'CL_MEM_SIZE', equals: 1 };
    const titlesOf = async (...faults) => (await reportOf(faults, filter)).findings.map(({ title }) => title);
    expect(await titlesOf(offset(7, [isBuffer, isMapped]), offset(9, isOneByte))).to.have.members([
      'clGetMemObjectInfo gives a wrong CL_MEM_OFFSET for a buffer (of one byte)',
      'clGetMemObjectInfo gives a wrong CL_MEM_OFFSET for a buffer after "map"',
    ]);
    // One wrong value in both is more likely to be one bug.
    expect(await titlesOf(offset(7, [isBuffer, isMapped]), offset(7, isOneByte))).to.have.length(1);
  });

  it('are one finding where one history spoils several queries', async () => {
    const isMapped = { query: 'CL_MEM_MAP_COUNT', atLeast: 1 };
    const queries = ['CL_MEM_OFFSET', 'CL_MEM_TYPE', 'CL_MEM_CONTEXT'];
    const faults = queries.map((query): Fault => ({ query, add: 8, argument: isMapped }));
    const { findings } = await reportOf(faults, `^opencl/memory/value/(${queries.join('|')})$`);
    expect(findings.filter(({ severity }) => severity !== 'warning').map(({ title }) => title)).to.eql([
      'clGetMemObjectInfo gives wrong answers for a buffer after "map" (3 queries)',
    ]);
  });

  it('are all listed however many crash, and are tried with each value of each dimension', async () => {
    const failuresOf = async (fault) => resultOf(await reportOf([spoils(fault)]), ID).failures!;
    const [crashing, refused] = [
      await failuresOf({ crash: 'segfault' }),
      await failuresOf({ status: 'CL_INVALID_VALUE' }),
    ];
    const namesIn = (failures) => failures.map((one) => one.case).filter((name) => !name.includes('queries'));
    const valuesIn = (failures) => new Set(namesIn(failures).flatMap((name) => name.split('.')));
    expect(namesIn(crashing)).to.have.members(namesIn(refused));
    expect(valuesIn(crashing.filter(({ status }) => status === 'CRASH'))).to.eql(valuesIn(refused));
  });

  it('are blocked by the crash, and part of its finding, past the cap', async () => {
    const folder = folderOf({
      'own.ts': `// RUN: %{run} %s
        import { check, eachDevice, expectStatus, forEvery } from 'infocheck';
        eachDevice('opencl/own', (device) => {
          const make = (flags, size) => device.call('clCreateBuffer', [device.context, flags, size, null]);
          check('buffers', { rule: '' }, () =>
            forEvery(['CL_MEM_READ_WRITE', 'CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY'], (flags) =>
              forEvery([1, 2, 3, 4, 5, 6], (size) => expectStatus(make(flags, size).result(), 'CL_SUCCESS')),
            ),
          );
        });`,
    });
    const { icd } = faultyDriver([{ call: 'clCreateBuffer', crash: 'segfault' }]);
    const { report } = await runReport([folder, '--icd', icd]);
    const { failures } = resultOf(report, 'opencl/own/own/buffers');
    const [crashed, capped] = ['CRASH', 'UNRESOLVED'].map((status) =>
      failures.filter((one) => one.status === status),
    );
    expect([crashed.length, capped.length]).to.eql([13, 5]);
    expect(crashed.at(-1).case).to.equal('MEM_WRITE_ONLY.1');
    for (const one of capped)
      expect(one).to.include({ fault: 'blocked', cause: 'crash', call: 'clCreateBuffer' });
    expect(report.findings.map(({ severity, state }) => [severity, state])).to.eql([['crash', undefined]]);
  });
});
