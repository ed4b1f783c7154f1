import { expect } from 'chai';
import { loadRecording } from '../../runner/cli/recording.ts';
import { findingsInFull } from '../../runner/report/findings/index.ts';
import { isFault } from '../../runner/report/results.ts';
import { agentCommand, EMULATED_DEADLINE, FOREIGN_TARGETS, WARNINGS } from '../agent/targets.ts';
import { run, runReport } from '../support/cli.ts';
import { sourceFor } from '../support/repro.ts';

/** Sizes, handles and lists of every width, with no kernel to build. */
const CHECKS = '^opencl/(device|context|queue|memory|image|sampler)/(value|protocol|error|create)/';

describe('the reproducers of faults that were found through the agent', () => {
  for (const name of ['i386-pocl-3.1', 's390x-clover', 'windows-pocl-3.1'] as const) {
    it(`build for ${name}, and show their faults there`, async function () {
      this.timeout(900_000);
      const target = await FOREIGN_TARGETS[name]();
      const args = ['--agent', await agentCommand(target), ...EMULATED_DEADLINE, '--filter', CHECKS];
      const report = await loadRecording((await runReport(args)).reportFile);
      const faults = findingsInFull(report)
        .map(({ results }) => results.filter(({ status }) => isFault(status)))
        .filter((results) => results.length > 0);
      expect(faults).not.to.eql([]);
      for (const results of faults) {
        const program = await target.compile(sourceFor(report, results), ...WARNINGS, ...target.opencl);
        const { status, stdout } = await run('sh', ['-c', target.command(program)]);
        // Under Wine, an abort in the host's driver ends the process before a Windows program can catch it.
        const isAborted = name.startsWith('windows') && status === 134;
        if (!isAborted) expect(status, `${results[0]!.id}\n${stdout}`).to.equal(1);
      }
    });
  }
});
