import { join } from 'node:path';
import { expect } from 'chai';
import { localAgent } from '../agent/targets.ts';
import { faultsIn, runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';

const POCL = ['--icd', driver('pocl-3.1').icd];
const reasonsIn = ({ results }, prefix = '') => [
  ...new Set(results.filter(({ id }) => id.startsWith(prefix)).map(({ notJudged }) => notJudged)),
];
const suite = (body) => `// RUN: %{run} %s
  import { blocked, check, eachDevice, untested } from 'infocheck';
  eachDevice('opencl/own', (device) => { check('sound', { rule: '' }, () => {}); ${body} });`;
const fileOf = (name, text) => join(folderOf({ [name]: text }), name);

describe('a check that is not judged', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  it('leaves the exit status alone if the device does not claim its feature', async () => {
    const { report, status } = await runReport([...POCL, '--filter', 'opencl/pipe/value/|CL_DEVICE_NAME']);
    expect([reasonsIn(report, 'opencl/pipe/'), status]).to.eql([['unclaimed'], 0]);
  });

  it('leaves the exit status alone if it was left out, and is counted', async () => {
    const file = fileOf('own.ts', suite("check('large', { rule: '' }, () => untested('needs 1 TiB'));"));
    const { report, status, stdout } = await runReport([file, ...POCL]);
    expect([reasonsIn(report), status]).to.eql([['left-out', undefined], 0]);
    expect(stdout).to.include('1 check left out');
  });

  const BLOCKER = 'device/value/CL_DEVICE_IMAGE_SUPPORT';
  for (const fault of [{ crash: 'segfault' }, { status: 'CL_INVALID_VALUE' }] as const) {
    for (const selection of [
      ['--filter', 'opencl/image/value/'],
      ['--filter', 'opencl/image/value/', '--filter-out', 'IMAGE_SUPPORT'],
    ]) {
      it(`brings the failure that blocks it, ${JSON.stringify(fault)}, past ${selection.join(' ')}`, async () => {
        const { icd } = faultyDriver([{ query: 'CL_DEVICE_IMAGE_SUPPORT', ...fault }]);
        const { report, reportFile, status } = await runReport(['--icd', icd, ...selection]);
        expect(reasonsIn(report, 'opencl/image/value/CL_IMAGE_WIDTH')).to.eql(['blocked']);
        expect(report.results.flatMap(({ blockedBy = [] }) => blockedBy)).to.include(`opencl/${BLOCKER}`);
        expect([faultsIn(report), status]).to.eql([[BLOCKER], 1]);
        const replay = await runReport(['--from', reportFile, ...selection]);
        expect([faultsIn(replay.report), replay.status]).to.eql([[BLOCKER], 1]);
      });
    }
  }

  it("brings the failure that blocks a user's check into a run of that file alone", async () => {
    const { icd } = faultyDriver([{ query: 'CL_DEVICE_IMAGE_SUPPORT', crash: 'segfault' }]);
    const file = fileOf('own.ts', suite("check('of-images', { rule: '', when: 'images' }, () => {});"));
    const { report, status } = await runReport([file, '--icd', icd]);
    expect([faultsIn(report), status]).to.eql([[BLOCKER], 1]);
  });

  it('brings the failure behind a feature that a file asks about before it declares a check', async () => {
    const { icd } = faultyDriver([{ query: 'CL_DEVICE_IMAGE_SUPPORT', crash: 'segfault' }]);
    const file = fileOf(
      'own.ts',
      suite("if (device.has('images')) check('of-images', { rule: '' }, () => {});"),
    );
    const { report, status } = await runReport([file, '--icd', icd]);
    expect([faultsIn(report), status]).to.eql([[BLOCKER], 1]);
  });

  it('brings no failure that the selection does not need, unless a baseline expects the feature', async () => {
    const selection = ['--filter', 'device/value/CL_DEVICE_NAME'];
    const baseline = ['--baseline', fileOf('baseline.txt', '')];
    await runReport([...POCL, ...selection, ...baseline, '--update-baseline']);
    const { icd } = faultyDriver([{ query: 'CL_DEVICE_IMAGE_SUPPORT', crash: 'segfault' }]);
    expect((await runReport(['--icd', icd, ...selection])).status).to.equal(0);
    const { report, status } = await runReport(['--icd', icd, ...selection, ...baseline]);
    expect([faultsIn(report), status]).to.eql([[BLOCKER], 1]);
  });

  it("brings a device's failure that blocks a check of its platform", async () => {
    const query = 'CL_DEVICE_SEMAPHORE_TYPES_KHR';
    const filter = `platform/some-device/${query}`;
    const { report, status } = await runReport(['--from', recordingFile('nvidia-h100'), '--filter', filter]);
    expect(reasonsIn(report, 'opencl/platform/some-device/')).to.eql(['blocked']);
    expect(faultsIn(report)).to.include(`device/value/${query}`);
    expect(status).to.equal(1);
  });

  it('is UNRESOLVED if what it calls its blocker passes', async () => {
    const body = `check('stuck', { rule: '' }, () => blocked('no images', 'opencl/${BLOCKER}'));`;
    const { report, status } = await runReport([fileOf('own.ts', suite(body)), ...POCL]);
    expect([faultsIn(report), status]).to.eql([['own/own/stuck'], 1]);
  });

  it('gives exit status 2 if it is a named shell test, and the driver is behind an agent', async () => {
    const folder = folderOf({ 'shell.test': 'RUN: %{run} false', 'own.ts': suite('') });
    expect((await runReport([folder, ...POCL])).status).to.equal(1);
    const { report, status, stderr } = await runReport([folder, ...POCL, '--agent', await localAgent()]);
    expect([reasonsIn(report), status]).to.eql([['impossible', undefined], 2]);
    expect(stderr).to.match(/cannot run opencl\/file\/shell\.test: .*--agent/);
  });

  it('gives exit status 2 if its file was named, and the saved report lacks its evidence', async () => {
    const body = "check('new', { rule: '' }, () => device.makeQueue('never-recorded').result());";
    const args = [fileOf('own.ts', suite(body)), '--from', recordingFile('pocl-3.1')];
    const { report, status } = await runReport(args);
    expect([reasonsIn(report), status]).to.eql([['impossible', undefined], 2]);
    expect((await runReport([...args, '--filter-out', 'new'])).status).to.equal(0);
  });
});
