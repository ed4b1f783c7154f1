import { expect } from 'chai';
import fc from 'fast-check';
import { loadRecording, readReport } from '../../runner/cli/recording.ts';
import { failsTheRun } from '../../runner/report/model.ts';
import { infocheck, resultOf, runReport } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';
import { fileOf, frozenText, judgedAgain, recording } from './saved.ts';
import { jsonOf } from '../support/reports.ts';

const CRASH = 'opencl/context/protocol/CL_CONTEXT_PROPERTIES';

const OF_OBJECTS = '^opencl/(context|memory|sampler|kernel[a-z-]*)/(value|protocol)/';

const filterFor = (results) => `^(${results.map(({ id }) => id.replace(/\W/g, '\\$&')).join('|')})$`;

describe('evidence that was not captured', () => {
  it('leaves the recorded verdict standing when a specimen has been renamed', async () => {
    const renamed = fileOf(frozenText('opencl').replaceAll('without-properties', 'plain'));
    const { report, status } = await runReport(['--from', renamed, '--filter', '^opencl/context/']);
    expect(resultOf(report, CRASH)).to.include({ status: 'CRASH', notJudgedAgain: true });
    expect(resultOf(report, 'opencl/context/create/plain')).to.include({
      status: 'PASS',
      notJudgedAgain: true,
    });
    expect(status).to.equal(1);
  });

  it('does not pass a replay in which every other check lacks a feature', async () => {
    const folder = folderOf({
      'own.ts': `// RUN: %{run} %s
        import { check, eachDevice } from 'infocheck';
        eachDevice('opencl/queue', (device) => {
          check('own', { rule: 'It can be made.' }, () => device.makeQueue('never-recorded').result());
          check('on-a-gpu', { rule: 'It holds.', when: 'gpu' }, () => undefined);
        });`,
    });
    const { status, stderr } = await infocheck([folder, '--from', recordingFile('pocl-3.1')]);
    expect(stderr).to.include('cannot run opencl/queue/own/own: its evidence was not captured');
    expect(status).to.equal(2);
  });

  it('leaves the failures of a report with no evidence standing, and only repro refuses it', async () => {
    const saved = JSON.parse(frozenText('opencl', 2));
    for (const record of saved.devices) delete record.evidence;
    const file = fileOf(JSON.stringify(saved));
    const { report, status } = await runReport(['--from', file]);
    for (const { id, device, status } of saved.results.filter(({ status }) => failsTheRun(status)))
      expect(resultOf(report, id, device).status, id).to.equal(status);
    expect(status).to.equal(1);
    expect((await infocheck(['diff', file, file])).status).to.equal(0);
    const repro = await infocheck(['repro', CRASH, '--from', file]);
    expect(repro.stderr).to.include('the report lacks the evidence');
    expect(repro.status).to.equal(2);
  });

  it('leaves every recorded verdict standing, with all its cases, where a record has no evidence', async () => {
    const { reportFile } = await runReport(['--from', recordingFile('oclgrind'), '--filter', OF_OBJECTS]);
    const saved = await loadRecording(reportFile);
    const devices = saved.devices.map((record) => ({ ...record, evidence: {} }));
    const again = await judgedAgain({ ...saved, devices }, OF_OBJECTS);
    const judged = saved.results.filter(({ status }) => status !== 'UNSUPPORTED');
    expect(judged.some(({ failures = [] }) => failures.length > 1)).to.equal(true);
    for (const result of judged)
      expect(resultOf(again, result.id, result.device)).to.eql({ ...result, notJudgedAgain: true });
  });

  it('leaves standing the verdict of a check that no suite declares any more', async () => {
    const saved = await recording('pocl-3.1');
    const retired = { id: 'opencl/device/retired', device: saved.devices[1].id, status: 'FAIL' };
    const again = await judgedAgain({ ...saved, results: [...saved.results, retired] }, 'device/retired');
    expect(resultOf(again, retired.id)).to.eql({ ...retired, notJudgedAgain: true });
  });

  it('cannot be caught by a suite and taken for an answer', async () => {
    const folder = folderOf({
      'own.ts': `// RUN: %{run} %s
        import { check, eachDevice, expect, forEvery } from 'infocheck';
        eachDevice('opencl/own', (device) => {
          const missing = () => device.ask({ value: 0x4abc, type: 'cl_uint' });
          const shared = missing().catch(() => 'swallowed');
          it('caught', () => missing().catch(() => {}));
          it('shared', () => shared);
          it('with a callback', (done) => void missing().then(() => done(), () => done()));
          it('captured', async () => expect((await device.ask('CL_DEVICE_NAME')).status).to.equal('CL_SUCCESS'));
          check('one of two', { rule: '' }, () => forEvery([missing, () => {}], (ask) => ask()));
          describe('hooked', () => {
            before(missing);
            it('after the hook', () => {});
          });
        });`,
    });
    const { report } = await runReport([folder, '--from', fileOf(frozenText('opencl'))]);
    const passed = report.results.filter(({ status }) => status !== 'UNSUPPORTED').map(({ id }) => id);
    expect(report.results).to.have.length(6);
    expect(passed).to.eql(['opencl/own/own/captured']);
  });

  for (const name of ['pocl-3.1', 'nvidia-h100', 'sycl-2025.3.2']) {
    it(`never turns a failure of ${name} into anything better, whatever is taken away`, async () => {
      const whole = await recording(name);
      const recorded = whole.results.filter(({ status }) => failsTheRun(status));
      // A check may have been relaxed since.
      const today = await judgedAgain(whole, filterFor(recorded));
      const failures = recorded.filter(
        ({ id, device, status }) => resultOf(today, id, device).status === status,
      );
      expect(failures).to.not.eql([]);
      async function expectFailuresOf(devices, kept = failures) {
        const again = await judgedAgain({ ...whole, devices }, filterFor(kept));
        for (const { id, device, status } of kept)
          expect(resultOf(again, id, device).status, id).to.equal(status);
      }
      const without = (maps, isLost) =>
        whole.devices.map((record) => {
          const thinned = (map) => Object.entries(record[map]).filter(([key], at) => !isLost(key, at));
          return {
            ...record,
            ...Object.fromEntries(maps.map((map) => [map, Object.fromEntries(thinned(map))])),
          };
        });
      const MAPS = ['evidence', 'values', 'errors'];

      await expectFailuresOf(without(MAPS, (key) => key === 'start-up'));
      // Features then become unknown.
      await expectFailuresOf(without(MAPS, (key) => /_VERSION|_EXTENSIONS|aspect/.test(key)));
      const devices = whole.devices.filter(({ kind }) => kind === 'device');
      await expectFailuresOf(
        devices.map((record) => ({ ...record, platform: undefined })),
        failures.filter(({ device }) => devices.some(({ id }) => id === device)),
      );
      const loss = fc.record({
        salt: fc.nat(),
        oneIn: fc.constantFrom(1, 3, 20, 200),
        maps: fc.subarray(MAPS, { minLength: 1 }),
      });
      const property = fc.asyncProperty(loss, ({ salt, oneIn, maps }) =>
        expectFailuresOf(without(maps, (_, at) => (at * 7919 + salt) % oneIn === 0)),
      );
      await fc.assert(property, { seed: 3, numRuns: 10 });
    });
  }

  it('does not keep a failure that a whole record no longer shows', async () => {
    const saved = await recording('pocl-3.1');
    const id = 'opencl/device/value/CL_DEVICE_NAME';
    resultOf(saved, id).status = 'FAIL';
    expect(resultOf(await judgedAgain(saved, id), id).status).to.equal('PASS');
  });

  it('is still missed after the report has been saved again', async () => {
    const saved = await recording('pocl-3.1');
    const id = 'opencl/device/value/CL_DEVICE_NAME';
    resultOf(saved, id).status = 'FAIL';
    delete saved.devices[1].values.CL_DEVICE_VENDOR;
    const again = await readReport(jsonOf(await judgedAgain(saved, id)), 'again.json');
    expect(resultOf(await judgedAgain(again, id), id)).to.include({ status: 'FAIL', notJudgedAgain: true });
  });
});
