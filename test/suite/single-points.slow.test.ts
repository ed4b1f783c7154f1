import { join } from 'node:path';
import { expect } from 'chai';
import { withoutHash } from '../../runner/core/evidence.ts';
import type { Evidence } from '../../runner/opencl/recipe.ts';
import type { Report } from '../../runner/report/model.ts';
import { faultsIn, idsMatching, infocheck, resultOf, runReport, scratchDir } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';

const OBJECTS = idsMatching(
  '(context|queue|memory|event|sampler|kernel[a-z-]*|compiler|program)/(create|value|macro)/.*',
);
const statusesOf = ({ results }: Report) => Object.fromEntries(results.map(({ id, status }) => [id, status]));
const callsOf = ({ devices }: Report, name: string) =>
  devices
    .flatMap(({ evidence }) => Object.values(evidence) as Evidence[])
    .filter(({ call }) => call === name);

describe('what many checks share', () => {
  let sound: Report;
  const run = (faults: Fault[]) => {
    const { icd, env } = faultyDriver(faults);
    return runReport(['--icd', icd, '--filter', OBJECTS], { env });
  };
  /** The ids whose status is not that of the sound driver. */
  const changedIn = (report: Report) =>
    report.results.filter(({ id, status }) => status !== statusesOf(sound)[id]).map(({ id }) => id.slice(7));

  before(async function () {
    need(this, 'faulty-driver');
    sound = (await run([])).report;
  });

  it('costs a sound driver no build of a part', () => {
    const built = callsOf(sound, 'clBuildProgram').map(({ args }) => withoutHash(args[0].ref));
    expect(built).to.include('showcase');
    expect(built.filter((name) => /^(program-of-|macro-tests|defines_)/.test(name))).to.eql([]);
  });

  it('blames only the making of its objects when one kernel does not compile', async () => {
    const { report } = await run([
      { call: 'clCreateProgramWithSource', replace: ['Pair pair)', 'Nothing pair)'] },
    ]);
    expect(changedIn(report).filter((id) => !/^kernel.*create.every-way/.test(id))).to.eql([
      'program/create/with-many-kernels',
    ]);
  });

  it('blames only the making of queues when clCreateCommandQueue is refused, also in a replay', async () => {
    const { report, reportFile } = await run([
      { call: 'clCreateCommandQueue', status: 'CL_INVALID_OPERATION' },
    ]);
    expect(changedIn(report).filter((id) => !id.startsWith('queue/create/'))).to.eql([]);
    expect(faultsIn(report)).to.include('queue/create/plain');
    const replayed = (await runReport(['--from', reportFile, '--filter', OBJECTS])).report;
    expect(statusesOf(replayed)).to.eql(statusesOf(report));
    expect(replayed.results.filter(({ notJudgedAgain }) => notJudgedAgain)).to.eql([]);
  });

  it('blames only checks of contexts when a list of properties is refused', async () => {
    const { report } = await run([
      { call: 'clCreateContext', argument: { index: 0, atLeast: 1 }, status: 'CL_INVALID_PROPERTY' },
    ]);
    expect(changedIn(report).filter((id) => !id.startsWith('context/'))).to.eql([]);
    expect(faultsIn(report)).to.include('context/create/with-platform');
  });

  it('names no 3D image in a source for a device without them', async () => {
    const { report } = await run([
      { query: 'CL_DEVICE_IMAGE3D_MAX_DEPTH', answer: 0 },
      { call: 'clCreateProgramWithSource', replace: ['image3d_t', 'no_such_type'] },
    ]);
    expect(resultOf(report, 'opencl/program/create/with-many-kernels').status).to.equal('PASS');
  });
});

describe("Clover's device, which aborts on the shared program", () => {
  it('has nothing UNRESOLVED, and can be gated', async function () {
    need(this, 'clover-llvmpipe');
    const { icd, env } = driver('clover-llvmpipe');
    const gate = ['--icd', icd, '--baseline', join(scratchDir(), 'baseline.txt')];
    const { report } = await runReport([...gate, '--update-baseline'], { env });
    expect(report.results.filter(({ status }) => status === 'UNRESOLVED')).to.eql([]);
    expect(resultOf(report, 'opencl/kernel/claim/CL_DEVICE_ADDRESS_BITS').status).to.equal('PASS');
    expect((await infocheck(gate, { env })).status).to.equal(0);
  });
});
