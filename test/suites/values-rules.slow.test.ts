import { expect } from 'chai';
import { extensions, queriesOf } from '../../runner/opencl/catalogue/queries.ts';
import type { Report, Result } from '../../runner/report/model.ts';
import { resultOf, runReport } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { addsExtensions, withholdsFunction } from '../support/faulty-driver/shorthand.ts';
import { idsDeclaredIn, replay, replayOne, type Editable } from '../support/replay.ts';
import { BREAKAGES, set } from './values/breakages.ts';
import { OWN_CHECKS, poclRecording, reshape, setExtensions } from './values/shapes.ts';

describe("the rules on a platform's and a device's own answers", () => {
  let recording: Report;
  before(async function () {
    need(this, 'pocl-3.1', 'faulty-driver');
    recording = await poclRecording();
  });

  const broken = new Set<string>();
  const expectBroken = ({ id, status, message, citations }: Result, wanted = 'FAIL') => {
    expect(status, `${id}: ${message}`).to.equal(wanted);
    if (wanted === 'PASS') return;
    // A platform's result cites devices by asking again, which an edited recording cannot do.
    if (!id.includes('/some-device/')) expect(citations, id).to.have.length.above(0);
    broken.add(id);
  };

  for (const [id, shape, edits, status] of BREAKAGES) {
    it(`gives ${status ?? 'FAIL'} for ${id}`, async () => {
      const edit = (records: Editable) => {
        reshape(records, shape);
        for (const one of edits) one(records);
      };
      expectBroken(await replayOne(recording, `opencl/${id}`, edit), status);
    });
  }

  it('fails each extension that stands alone on OpenCL 1.1, and passes it among all the others', async () => {
    const filter = '^opencl/device/dependency/';
    const { results } = await replay(
      recording,
      (records) => reshape(records, { version: '3.0', isRich: true, extensions }),
      filter,
    );
    expect(results.filter(({ status }) => status !== 'PASS')).to.eql([]);
    for (const { id } of results) {
      const alone = (records: Editable) =>
        reshape(records, { version: '1.1', extensions: [id.split('/').at(-1)!] });
      expectBroken(await replayOne(recording, id, alone), id.endsWith('/cl_khr_gl_event') ? 'WARN' : 'FAIL');
    }
  });

  it("finds a prerequisite in the platform's list too", async () => {
    const { status } = await replayOne(
      recording,
      'opencl/device/dependency/cl_khr_gl_event',
      ({ platform, device }) => {
        setExtensions(device, ['cl_khr_gl_event']);
        setExtensions(platform, ['cl_khr_gl_sharing']);
      },
    );
    expect(status).to.equal('PASS');
  });

  it('leaves a rule unsupported when an answer that it needs is missing', async () => {
    const result = await replayOne(recording, 'opencl/device/listed/__opencl_c_pipes', ({ device }) => {
      delete device.values.CL_DEVICE_PIPE_SUPPORT;
    });
    expect(result).to.include({ status: 'UNSUPPORTED', message: 'cannot tell whether pipes holds' });
  });

  it('fails each query that gives an error, but only warns of an undocumented one', async () => {
    const everything = (records: Editable) => {
      reshape(records, {
        version: '3.1',
        isRich: true,
        extensions: extensions.map((name) => `${name}@2.0.0`),
      });
      set('TYPE', ['CL_DEVICE_TYPE_GPU'])(records);
      set('SCHEDULING_CONTROLS_CAPABILITIES_ARM', [
        'CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM',
        'CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM',
      ])(records);
    };
    const askable = [...queriesOf('platform'), ...queriesOf('device')].filter(({ unaskable }) => !unaskable);
    // Others apply only while these answer, so each of these fails in a run of its own.
    const gates = askable.filter(({ name }) =>
      /^CL_(PLATFORM|DEVICE)_(VERSION|EXTENSIONS\w*|TYPE|SCHEDULING_\w+_ARM)$/.test(name),
    );
    for (const batch of [
      askable.filter((query) => !gates.includes(query)),
      ...gates.map((query) => [query]),
    ]) {
      const report = await replay(
        recording,
        (records) => {
          everything(records);
          for (const { object, name } of batch) {
            delete records[object as 'device'].values[name];
            records[object as 'device'].errors[name] = 'CL_INVALID_VALUE';
          }
        },
        '^opencl/(platform|device)/value/',
      );
      for (const { object, name, advisory } of batch) {
        expectBroken(resultOf(report, `opencl/${object}/value/${name}`), advisory ? 'WARN' : 'FAIL');
      }
    }
  });

  it('finds faults that show only among threads, over time, between devices or in queries that do not apply', async () => {
    const uuid = 'CL_DEVICE_UUID';
    const withUuid = { query: 'CL_DEVICE_EXTENSIONS', append: ' cl_khr_device_uuid' };
    const run = async (faults: Parameters<typeof faultyDriver>[0], more = {}) => {
      const { icd, env } = faultyDriver(faults);
      return (await runReport(['--icd', icd, '--filter', OWN_CHECKS], { env: { ...env, ...more } })).report;
    };
    const report = await run([
      withUuid,
      { query: 'CL_DEVICE_NAME', when: 'other-thread', xor: 1 },
      { query: 'CL_DEVICE_EXTENSIONS', when: 'other-thread', status: 'CL_INVALID_DEVICE' },
      { query: 'CL_PLATFORM_EXTENSIONS', when: 'other-thread', xor: 1 },
      { query: 'CL_DEVICE_PCI_BUS_INFO_KHR', status: 'CL_INVALID_DEVICE' },
      { query: 'CL_PLATFORM_UNLOADABLE_KHR', status: 'CL_INVALID_PLATFORM' },
      { query: uuid, answer: new Uint8Array(16).fill(1) },
      { query: uuid, after: 2, answer: new Uint8Array(16).fill(2) },
      { query: 'CL_DEVICE_MAX_SAMPLERS', after: 2, answer: 32 },
    ]);
    for (const id of [
      'device/concurrent/CL_DEVICE_NAME',
      'device/concurrent/CL_DEVICE_EXTENSIONS',
      'platform/concurrent/CL_PLATFORM_EXTENSIONS',
      'device/error/inapplicable-name',
      'platform/error/inapplicable-name',
      `device/repeats/${uuid}`,
    ]) {
      expectBroken(resultOf(report, `opencl/${id}`));
    }
    expect(resultOf(report, 'opencl/device/protocol/CL_DEVICE_MAX_SAMPLERS').message).to.match(
      /was 16, and later 32$/,
    );
    const twins = await run([withUuid, { query: uuid, answer: new Uint8Array(16).fill(1) }], {
      POCL_DEVICES: 'pthread basic',
    });
    expectBroken(resultOf(twins, `opencl/platform/distinct/${uuid}`), 'WARN');
  });

  it('fails each listed extension whose functions are missing', async () => {
    const ids = (await idsDeclaredIn('opencl/device/extensions')).filter((id) => id.includes('/functions/'));
    const names = ids.map((id) => id.split('/').at(-1)!);
    const { icd, env } = faultyDriver([
      ...addsExtensions(...names, 'cl_khr_gl_sharing'),
      withholdsFunction('cl*'),
    ]);
    const { report } = await runReport(['--icd', icd, '--filter', '/functions/'], { env });
    for (const id of ids) expectBroken(resultOf(report, id));
  });

  it('has seen every rule broken', async () => {
    const files = await idsDeclaredIn(
      'opencl/device/',
      'opencl/platform/agreement',
      'opencl/platform/queries',
    );
    // test/suites/protocol.slow.test.ts breaks the call protocol and the errors, which all objects share.
    const shared = /\/protocol\/|\/error\/(unknown-name.*|foreign-name|null-handle)/;
    expect(files.filter((id) => !broken.has(id) && !shared.test(id))).to.eql([]);
  });
});
