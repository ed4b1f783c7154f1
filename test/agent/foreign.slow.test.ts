import { expect } from 'chai';

import { loadRecording } from '../../runner/cli/recording.ts';
import type { Report } from '../../runner/report/model.ts';
import { recordedDrivers } from '../../scripts/docs/known-faults.ts';
import { BIN, mustRun, run, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import type { Prerequisite } from '../support/prerequisites.ts';
import { eventually, processesNaming } from '../survival/support.ts';
import {
  agentCommand,
  EMULATED_DEADLINE,
  FOREIGN_TARGETS,
  nativeOf,
  type ForeignName,
  type ForeignTarget,
} from './targets.ts';

const recorded = (name: string) => recordedDrivers().find((driver) => driver.name === name)!;
const faultsOf = ({ results }: Report) =>
  results.filter(({ status, actual }) => ['FAIL', 'CRASH'].includes(actual ?? status)).map(({ id }) => id);

/** Each with what it needs, and what its record must say. */
const TARGETS: [ForeignName, needs: Prerequisite[], machine: string][] = [
  ['ssh-pocl-3.1', ['ssh', 'sshd'], 'linux x64 8 little'],
  ['i386-pocl-3.1', ['i686-gcc', 'i686-libc'], 'linux ia32 4 little'],
  ['windows-pocl-3.1', ['mingw', 'wine', 'wine64'], 'win32 x64 8 little'],
];
// These take minutes, and need qemu-user, gcc-aarch64-linux-gnu and gcc-s390x-linux-gnu.
if (process.env.INFOCHECK_TEST_EMULATED) {
  TARGETS.push(['arm64-pocl-3.1', [], 'linux arm64 8 little'], ['s390x-clover', [], 'linux s390x 8 big']);
}

for (const [name, needs, machine] of TARGETS) {
  describe(`the foreign target ${name}`, function () {
    this.timeout(1_800_000);
    let target: ForeignTarget;
    let agent: string;
    let outcome: Awaited<ReturnType<typeof runReport>>;

    before(async function () {
      need(this, 'cc', 'headers', 'pocl-3.1', ...needs);
      target = await FOREIGN_TARGETS[name]();
      agent = await agentCommand(target);
      outcome = await runReport([
        '--agent',
        agent,
        ...EMULATED_DEADLINE,
        '--baseline',
        recorded(name).baseline,
      ]);
    });
    after(() => target?.close?.());

    it('has the faults of its baseline and no other', () => {
      expect([unexpected(outcome.report), outcome.status]).to.deep.equal([[], 0]);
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
      const known = faultsOf(await loadRecording(recorded(nativeOf(name)).recording));
      const own = faultsOf(outcome.report).filter((id) => !known.includes(id));
      const unconfirmed = [];
      // One fault that they share shows that a reproducer works here at all.
      for (const id of new Set([faultsOf(outcome.report)[0]!, ...own])) {
        const source = await mustRun(process.execPath, [BIN, 'repro', id, '--from', outcome.reportFile]);
        const program = await target.compile(source, ...target.opencl);
        const { status, stdout, stderr } = await run('sh', ['-c', target.command(program)]);
        if (status !== 1) unconfirmed.push(`${id}: exit status ${status}: ${stdout}${stderr}`);
      }
      expect(unconfirmed).to.deep.equal([]);
    });
  });
}
