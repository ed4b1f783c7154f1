import { expect } from 'chai';
import { loadReplayable, readReport } from '../../runner/cli/recording.ts';
import { failsTheRun } from '../../runner/report/model.ts';
import { resultOf } from '../support/cli.ts';
import { fileOf, frozenText, judgedAgain } from './saved.ts';

describe('a report of format 3', () => {
  for (const backend of ['opencl', 'sycl'] as const) {
    const text = frozenText(backend, 3);
    const saved = JSON.parse(text);

    it(`of ${backend} opens whole`, () => {
      const { results, devices } = readReport(text, 'saved.json');
      expect(results).to.eql(saved.results);
      saved.devices.forEach(({ evidence, ...fields }, index) => {
        expect(devices[index]).to.deep.include(fields);
        for (const [key, entry] of Object.entries(evidence))
          expect(devices[index].evidence[key]).to.deep.include(entry);
      });
    });

    it(`of ${backend} is judged again on its evidence, and keeps the id of every failure`, async () => {
      const again = await judgedAgain(await loadReplayable(fileOf(text)));
      const failed = saved.results.filter(({ status }) => failsTheRun(status));
      expect(failed).to.not.eql([]);
      for (const { id, device } of failed)
        expect(resultOf(again, id, device).status, id).to.not.equal('UNSUPPORTED');
      // Other checks may have changed their calls since.
      const ofValues = again.results.filter(({ id }) => id.includes('/device/value/'));
      expect(ofValues.filter(({ notJudgedAgain }) => !notJudgedAgain).length).to.be.above(
        ofValues.length / 2,
      );
    });
  }
});
