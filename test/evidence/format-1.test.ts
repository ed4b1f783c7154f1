import { join } from 'node:path';
import { expect } from 'chai';
import { readReport } from '../../runner/cli/recording.ts';
import { withOthers } from '../../runner/report/citation.ts';
import { REPORT_FORMAT } from '../../runner/report/model.ts';
import { byDevice } from '../../runner/report/results.ts';
import { keyOf } from '../../runner/opencl/keys.ts';
import { prerequisitesOf } from '../../runner/opencl/recipe.ts';
import { infocheck, resultOf, ROOT, runReport } from '../support/cli.ts';
import { fileOf, frozenText } from './saved.ts';
import { jsonOf } from '../support/reports.ts';

const verdicts = ({ results }) =>
  results.map(({ id, device, status, message }) => [id, device, status, message]);
const WRONG_SIZE = 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';

describe('a report of format 1', () => {
  for (const backend of ['opencl', 'sycl'] as const) {
    const text = frozenText(backend);

    it(`of ${backend} opens whole, and is the same once saved in today's format`, async () => {
      const [old, migrated] = [JSON.parse(text), await readReport(text, 'old.json')];
      expect(verdicts(migrated)).to.eql(verdicts(old));
      migrated.devices.forEach((record, index) => {
        expect(record.values).to.eql(old.devices[index].values);
        expect(Object.keys(record.evidence)).to.have.length(Object.keys(old.devices[index].evidence).length);
        expect(record.abi).to.eql({ arch: 'x64', pointerBytes: 8, byteOrder: 'little' });
      });
      for (const { record, results } of byDevice(migrated))
        for (const { step } of results.flatMap(({ citations = [] }) => citations.flatMap(withOthers)))
          expect(record.evidence).to.have.property(step);
      const saved = await readReport(jsonOf(migrated), 'new.json');
      expect(saved.devices).to.eql(JSON.parse(JSON.stringify(migrated.devices)));
    });

    it(`of ${backend} merges, passes the baseline of its release, and does not differ from itself`, async () => {
      const file = fileOf(text);
      const baseline = join(ROOT, `fixtures/formats/1-${backend}.txt`);
      const merged = await runReport(['merge', file, '--baseline', baseline]);
      expect(merged.report.results).to.have.length(JSON.parse(text).results.length);
      expect([merged.status, merged.report.format]).to.eql([0, REPORT_FORMAT]);
      expect((await infocheck(['diff', file, merged.reportFile])).stdout).to.include('No differences');
    });

    it(`of ${backend} is judged again, and loses no verdict for lack of evidence`, async () => {
      const { report, status } = await runReport(['--from', fileOf(text)]);
      const fresh = new Map(report.results.map((result) => [`${result.device} ${result.id}`, result]));
      const judged = JSON.parse(text).results.filter((result) => result.status !== 'UNSUPPORTED');
      const now = judged.map(
        ({ device, id }) => fresh.get(`${device} ${id}`) ?? { id, message: 'not captured' },
      );
      expect(now.filter(({ message }) => message?.includes('not captured'))).to.eql([]);
      // Other checks may have changed their calls since.
      const ofValues = now.filter(({ id }) => id.includes('/device/value/'));
      expect(ofValues.filter(({ notJudgedAgain }) => !notJudgedAgain).length).to.be.above(
        ofValues.length / 2,
      );
      expect(status).to.equal(1);
    });
  }

  it("has today's key for each step, and for each step that it names", async () => {
    for (const { evidence } of (await readReport(frozenText('opencl'), 'old.json')).devices) {
      const steps = Object.entries(evidence).filter(([key]) => key !== 'start-up');
      expect(steps.filter(([key, step]) => keyOf(step) !== key)).to.eql([]);
      expect(steps.flatMap(([, step]) => prerequisitesOf(step)).filter((key) => !evidence[key])).to.eql([]);
    }
  });

  it('gets its failures as data, and no marks', async () => {
    const result = resultOf(await readReport(frozenText('opencl'), 'old.json'), WRONG_SIZE);
    expect(result.failures).to.eql([
      {
        fault: 'wrong-size',
        call: 'clGetDeviceInfo',
        query: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES',
        status: 'FAIL',
        message: result.message,
        citations: result.citations,
      },
    ]);
    expect(result).to.not.have.property('mark');
  });

  it("states a query's number and type once when it is saved", async () => {
    const saved = JSON.parse(jsonOf(await readReport(frozenText('opencl'), 'old.json')));
    expect(saved.queries.CL_MEM_SIZE).to.include({
      call: 'clGetMemObjectInfo',
      paramName: 0x1102,
      type: 'size_t',
    });
    const entries = Object.values(saved.devices[1].evidence).filter(({ query }) => query === 'CL_MEM_SIZE');
    expect(entries).to.have.length.above(10);
    for (const entry of entries) expect(entry).to.not.have.any.keys('call', 'paramName', 'type');
  });

  it('gives a reproducer', async () => {
    const { stdout, status } = await infocheck(['repro', WRONG_SIZE, '--from', fileOf(frozenText('opencl'))]);
    expect(stdout).to.include('clGetDeviceInfo(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES');
    expect(status).to.equal(0);
  });
});
