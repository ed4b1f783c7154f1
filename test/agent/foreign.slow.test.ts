import { constants } from 'node:os';
import { expect } from 'chai';

import { loadRecording } from '../../runner/cli/recording.ts';
import type { Report } from '../../runner/report/model.ts';
import { recordedDrivers } from '../../scripts/recordings/drivers.ts';
import { BIN, mustRun, run, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { RUNS_EMULATED } from '../support/prerequisites.ts';
import { eventually, processesNaming } from '../survival/support.ts';
import {
  agentCommand,
  EMULATED_DEADLINE,
  FOREIGN_NEEDS,
  FOREIGN_TARGETS,
  nativeOf,
  type ForeignName,
  type ForeignTarget,
} from './targets.ts';

const recorded = (name: string) => recordedDrivers().find((driver) => driver.name === name);
const faultsOf = ({ results }: Report) =>
  results
    .filter(({ status, actual, lostFeature }) => !lostFeature && ['FAIL', 'CRASH'].includes(actual ?? status))
    .map(({ id }) => id);

/** Each with what its record must say, and the features of its baseline that it lacks. */
const TARGETS: [ForeignName, machine: string, lacks?: string[]][] = [
  ['ssh-pocl-3.1', 'linux x64 8 little'],
  ['i386-pocl-3.1', 'linux ia32 4 little'],
  ['windows-pocl-3.1', 'win32 x64 8 little'],
];
if (RUNS_EMULATED) {
  TARGETS.push(
    ['arm64-pocl-3.1', 'linux arm64 8 little', ['built-in-kernels']],
    ['s390x-clover', 'linux s390x 8 big'],
  );
}

for (const [name, machine, lacks = []] of TARGETS) {
  describe(`the foreign target ${name}`, function () {
    this.timeout(1_800_000);
    const native = recorded(nativeOf(name));
    // A target with no fault of its own has no recording, and is held to the native driver's baseline.
    const { baseline } = recorded(name) ?? native;
    let target: ForeignTarget;
    let agent: string;
    let outcome: Awaited<ReturnType<typeof runReport>>;

    before(async function () {
      need(this, 'headers', ...FOREIGN_NEEDS[name]);
      target = await FOREIGN_TARGETS[name]();
      agent = await agentCommand(target);
      outcome = await runReport(['--agent', agent, ...EMULATED_DEADLINE, '--baseline', baseline]);
    });
    after(() => target?.close?.());

    it('has the faults of its baseline and no other', () => {
      expect(unexpected(outcome.report).map((result) => result.lostFeature ?? result)).to.eql(lacks);
      expect(outcome.status).to.equal(lacks.length > 0 ? 1 : 0);
    });

    it('is what the report describes, and is left with no process', async () => {
      const { host, abi } = outcome.report.devices[1]!;
      expect([host!.os, abi!.arch, abi!.pointerBytes, abi!.byteOrder].join(' ')).to.equal(machine);
      await eventually(
        'no agent is left',
        () => processesNaming(/dir-\w+\/program/.exec(agent)![0]).length === 0,
      );
    });

    it('confirms, with a reproducer built for it, each fault that the native driver lacks', async () => {
      const known = faultsOf(await loadRecording(native.recording));
      const own = faultsOf(outcome.report).filter((id) => !known.includes(id));
      const unconfirmed = [];
      // One fault that they share shows that a reproducer works here at all.
      for (const id of new Set([faultsOf(outcome.report)[0]!, ...own])) {
        const source = await mustRun(process.execPath, [BIN, 'repro', id, '--from', outcome.reportFile]);
        const program = await target.compile(source, ...target.opencl);
        const { status, stdout, stderr } = await run('sh', ['-c', target.command(program)]);
        // Wine lets no Windows program catch an abort in the host's driver.
        const isAborted = name.startsWith('windows') && status === 128 + constants.signals.SIGABRT;
        if (status !== 1 && !isAborted) unconfirmed.push(`${id}: exit status ${status}: ${stdout}${stderr}`);
      }
      expect(unconfirmed).to.deep.equal([]);
    });
  });
}
