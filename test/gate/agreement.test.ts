import { expect } from 'chai';
import fc from 'fast-check';
import { readReport } from '../../runner/cli/recording.ts';
import { runOptions } from '../../runner/cli/run-options.ts';
import { parseBaseline } from '../../runner/report/baseline/file.ts';
import { updatedBaseline } from '../../runner/report/baseline/index.ts';
import { replayProblems } from '../../runner/report/gate/coverage.ts';
import { judge } from '../../runner/report/gate/judge.ts';
import { exitStatusOf, gateResultOf } from '../../runner/report/gate/verdict.ts';
import { mergeReports } from '../../runner/report/merge.ts';
import { runTests } from '../../runner/run/run.ts';
import { savedRecording } from '../support/replay.ts';
import { editedBaselines } from './baselines.ts';
import { jsonOf } from '../support/reports.ts';

const FILTER = '^opencl/(context/protocol|device/value/CL_DEVICE_(DEVICE_E|MAX_S|HALF))';

const run = async (recording, flags) => (await runTests(runOptions([], flags, recording))).report;
const merge = (reports) => mergeReports(reports.map((report) => ({ name: 'part.json', report })));

describe('a run, its merged shards and its replay', () => {
  it('agree on the exit status with any baseline, whichever baseline judged them before', async () => {
    const driver = await savedRecording('pocl-3.1');
    const flags = { filter: FILTER, type: ['cpu'] };
    const whole = await run(driver, flags);
    const shards = [];
    for (const runShard of [1, 2, 3]) shards.push(await run(driver, { ...flags, numShards: 3, runShard }));
    const saved = await readReport(jsonOf(whole), 'whole.json');
    const replay = await run(saved, {});
    replay.problems.push(...replayProblems({ name: 'whole.json', report: saved }, replay, undefined));

    const baselines = editedBaselines(updatedBaseline(parseBaseline('', ''), whole), whole);
    const seen = new Set();
    const property = fc.property(baselines, baselines, fc.boolean(), (text, earlier, allowFixes) => {
      const judged = (report, by = text) =>
        judge(report, parseBaseline(by, 'known.txt'), { allowFixes }).report;
      const judgedBefore = shards.map((shard) => ({ ...judged(shard, earlier), problems: [] }));
      const reports = [
        whole,
        replay,
        merge(shards),
        merge(shards.map((shard) => judged(shard))),
        merge(judgedBefore),
      ];
      const statuses = reports.map((report) => exitStatusOf(gateResultOf(judged(report))));
      expect(new Set(statuses).size, String(statuses)).to.equal(1);
      seen.add(statuses[0]);
    });
    fc.assert(property, { seed: 11, numRuns: 60 });
    expect([...seen].sort()).to.deep.equal([0, 1, 2]);
  });
});
