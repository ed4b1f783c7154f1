import { expect } from 'chai';
import { join } from 'node:path';
import { loadRecording } from '../../runner/cli/recording.ts';
import { scratchDir } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { startStuckRun, VICTIM } from './support.ts';

describe('a run that is stopped', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  const moments = [
    ['SIGINT', { query: VICTIM }],
    ['SIGTERM', { query: VICTIM }],
    ['SIGINT', { call: 'load' }],
  ] as const;
  for (const [signal, where] of moments) {
    it(`writes a valid report, marked incomplete, after ${signal} in ${Object.values(where)}`, async () => {
      const file = join(scratchDir(), 'report.json');
      const { child, outcome, expectNothingLeft } = await startStuckRun(['--json', file], where);
      child.kill(signal);
      const { status, stderr } = await outcome;
      expect(status).to.equal(2);
      expect(stderr).to.include(`interrupted by ${signal}`);
      const report = await loadRecording(file);
      expect(report.complete).to.equal(false);
      expect(report.results.filter((result) => ['CRASH', 'FAIL'].includes(result.status))).to.deep.equal([]);
      await expectNothingLeft();
    });
  }

  const launchers = { 'no launcher': [], 'a launcher that forks': ['--launcher', `sh -c '"$@"; exit' sh`] };
  for (const [name, args] of Object.entries(launchers)) {
    it(`leaves no child after SIGKILL, with ${name}`, async () => {
      const { child, outcome, expectNothingLeft } = await startStuckRun(args);
      child.kill('SIGKILL');
      await outcome;
      await expectNothingLeft();
    });
  }
});
