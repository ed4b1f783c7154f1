import { expect } from 'chai';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../runner/report/model.ts';
import { recordedDrivers } from '../../scripts/recordings/drivers.ts';
import { BIN, infocheck, mustRun, runReport, scratchDir } from '../support/cli.ts';
import { driver, DRIVER_NAMES, need, registered } from '../support/drivers.ts';
import { liveRecording } from '../support/replay.ts';
import { statuses } from '../survival/support.ts';
import { compiler, localAgent, WARNINGS } from './targets.ts';

/** The agent may be surer about callbacks, and no two runs need agree on what a driver's baseline calls a Flake. */
function verdicts(report: Report, name: string) {
  const { faults } = recordedDrivers().find((recorded) => recorded.name === name)!;
  const flakes = faults.filter(({ listing }) => listing === 'FLAKE').map(({ id }) => id);
  const results = report.results.filter(({ id }) => !id.includes('callback') && !flakes.includes(id));
  return Object.entries(statuses({ ...report, results })).map(String);
}

describe('the agent and koffi', function () {
  this.timeout(600_000);
  let agent: string;

  before(async function () {
    need(this, 'cc');
    agent = await localAgent();
  });

  // The other versions of PoCL and of Intel's runtime take no other orders.
  for (const name of DRIVER_NAMES.filter((one) => !['pocl-5.0', 'pocl-6.0', 'intel-2025'].includes(one))) {
    it(`give the same verdicts on ${name}`, async function () {
      need(this, name);
      const { icd, env } = driver(name);
      const local = await liveRecording(name);
      const { report } = await runReport(['--icd', icd, '--agent', agent], { env });
      const [ours, theirs] = [new Set(verdicts(report, name)), new Set(verdicts(local, name))];
      const differences = [...ours, ...theirs].filter((one) => !ours.has(one) || !theirs.has(one));
      expect([report.problems, differences]).to.deep.equal([local.problems, []]);
      expect(report.devices.map(({ abi, host }) => [abi, host])).to.deep.equal(
        local.devices.map(({ abi, host }) => [abi, host]),
      );
    });
  }

  for (const args of [
    ['list'],
    ['select', '--type', 'cpu'],
    ['dump', '--platform', 'rusticl'],
    ['repro', 'opencl/context/protocol/CL_CONTEXT_PROPERTIES'],
  ]) {
    it(`give the same output of \`${args.join(' ')}\` on registered drivers`, async function () {
      need(this, 'pocl-3.1', 'rusticl');
      const env = registered(driver('pocl-3.1'), driver('rusticl'));
      const local = await infocheck(args, { env });
      expect(local.status).to.equal(0);
      expect(await infocheck([...args, '--agent', agent], { env })).to.deep.equal(local);
    });
  }

  it('both measure and verify `stream`', async function () {
    need(this, 'pocl-3.1');
    const args = [
      'stream',
      '--plain',
      '--array-size',
      '100000',
      '--agent',
      agent,
      '--icd',
      driver('pocl-3.1').icd,
    ];
    const { status, report } = await runReport(args);
    expect([status, report.devices[1]!.measurements!.length]).to.deep.equal([0, 4]);
  });

  it('differ on a shell test, which cannot reach the target', async function () {
    need(this, 'pocl-3.1');
    const file = join(scratchDir(), 'shell.test');
    writeFileSync(file, '// RUN: %{run} true\n');
    const { report } = await runReport([file, '--agent', agent, '--icd', driver('pocl-3.1').icd]);
    expect(report.results[0]).to.include({ status: 'UNSUPPORTED' });
    expect(report.results[0]!.message).to.include('agent');
  });

  it('the sanitizers find nothing in the agent', async function () {
    need(this, 'oclgrind');
    const source = await mustRun(process.execPath, [BIN, 'agent']);
    const flags = [
      '-O1',
      '-std=c99',
      '-fsanitize=address,undefined',
      '-fno-sanitize-recover=all',
      ...WARNINGS,
    ];
    const sanitized = await compiler('cc')(source, ...flags);
    const { icd } = driver('oclgrind');
    const log = join(scratchDir(), 'log');
    // The drivers' own leaks and crashes are not the agent's.
    const env = { ASAN_OPTIONS: 'detect_leaks=0:allocator_may_return_null=1' };
    const { report } = await runReport(['--icd', icd, '--agent', `${sanitized} 2>${log}`], { env });
    expect(report.problems).to.deep.equal([]);
    expect(await mustRun('cat', [log])).to.equal('');
    expect(report.devices[0]!.output ?? '').not.to.match(/runtime error|SUMMARY: .*program/);
    expect(report.results.filter(({ status }) => status === 'PASS')).to.have.length.above(400);
  });
});
