import { expect } from 'chai';
import { loadReplayable, readReport } from '../../runner/cli/recording.ts';
import { jsonOf } from '../support/reports.ts';
import { fileOf, frozenText, judgedAgain } from './saved.ts';

describe('a report of format 2', () => {
  for (const backend of ['opencl', 'sycl'] as const) {
    const text = frozenText(backend, 2);
    const saved = JSON.parse(text);

    it(`of ${backend} opens whole`, async () => {
      const { results, devices } = await readReport(text, 'saved.json');
      expect(results).to.have.length(saved.results.length);
      saved.results.forEach(({ failures = [], mark, ...fields }, index) => {
        const now = results[index];
        expect(now).to.deep.include(fields);
        expect(now.failures ?? []).to.have.length(failures.length);
        failures.forEach((failure, at) => expect(now.failures[at]).to.deep.include(failure));
        expect(Boolean(now.mark), now.id).to.equal(Boolean(mark) && now.status !== 'WARN');
        expect(Boolean(now.notJudged), now.id).to.equal(now.status === 'UNSUPPORTED');
      });
      expect(devices.map(({ values }) => values)).to.eql(saved.devices.map(({ values }) => values));
      devices.forEach(({ errors, evidence }, index) => {
        expect(errors).to.eql(saved.devices[index].errors);
        expect(Object.keys(evidence)).to.eql(Object.keys(saved.devices[index].evidence));
      });
    });

    it(`of ${backend} reads the same in any layout, and is saved without its checksums and counts`, async () => {
      const report = await readReport(text, 'saved.json');
      expect(await readReport(JSON.stringify(saved, null, '\t'), 'saved.json')).to.eql(report);
      expect(text).to.include('"evidenceChecksum"').and.include('"entryCount"');
      expect(jsonOf(report)).to.not.match(/evidenceChecksum|entryCount/);
      expect(await readReport(jsonOf(report), 'again.json')).to.eql(JSON.parse(JSON.stringify(report)));
    });

    it(`of ${backend} is judged again on its evidence, and keeps every verdict's id`, async () => {
      const { results } = await judgedAgain(await loadReplayable(fileOf(text)));
      const judged = (all) => all.filter(({ status }) => status !== 'UNSUPPORTED');
      const ids = new Set(judged(results).map(({ device, id }) => `${device} ${id}`));
      expect(judged(saved.results).filter(({ device, id }) => !ids.has(`${device} ${id}`))).to.eql([]);
      // Other checks may have changed their calls since.
      const ofValues = judged(results).filter(({ id }) => id.includes('/device/value/'));
      expect(ofValues.filter(({ notJudgedAgain }) => !notJudgedAgain).length).to.be.above(
        ofValues.length / 2,
      );
    });
  }
});
