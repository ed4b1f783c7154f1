import { expect } from 'chai';
import { queries } from '../../runner/opencl/catalogue/queries.ts';
import type { Report } from '../../runner/report/model.ts';
import { faultsIn, idsMatching, runReport, unexpected } from '../support/cli.ts';
import { driver, need, type DriverName } from '../support/drivers.ts';
import { faultyDriver, REPAIRS } from '../support/faulty-driver.ts';
import { idsDeclaredIn, replay, replayOne } from '../support/replay.ts';
import { CONTEXTS_AND_QUEUES } from './objects/contexts-and-queues.ts';
import { EVENTS } from './objects/events.ts';
import type { Scenario } from './objects/scenario.ts';
import { SUB_DEVICES } from './objects/sub-devices.ts';

const FOLDERS = [
  'context',
  'queue',
  'device-queue',
  'sub-device',
  'event',
  'semaphore',
  'timer',
  'platform/enumeration',
];
const AREAS = '(context|queue|device-queue|sub-device|event|profiling|semaphore|timer|platform/enumeration)';
const QUERIED = '(context|queue|sub-device|event|profiling)';

const ALL_OBJECTS: Scenario[] = [
  {
    title: 'objects that accept a short buffer, and any name',
    faults: [
      { call: 'clGet[CDE]*Info', shortBuffer: 'untouched' },
      ...[0, 0x902].map((query) => ({ call: 'clGet[CDE]*Info', query, answer: 0 }) as const),
    ],
    fails: {
      [`${QUERIED}/protocol(-of-list)?/CL_.*`]: /expected CL_INVALID_VALUE/,
      [`${QUERIED}/error/(unknown|foreign)-name.*`]: /is CL_SUCCESS/,
    },
  },
  {
    title: 'objects that mind the size of a NULL buffer, once for each entry point',
    faults: [{ call: 'clGet[CDE]*Info', checksSizeWithoutBuffer: true }],
    fails: { [`${QUERIED}/protocol/size-without-buffer`]: /1, NULL, &size\) is CL_INVALID_VALUE/ },
    passes: [`${QUERIED}/protocol(-of-list)?/CL_.*`],
  },
  {
    title: 'objects that refuse two NULL outputs, once for each entry point',
    faults: [{ call: 'clGetC*Info', when: ['null-buffer', 'null-size-pointer'], status: 'CL_INVALID_VALUE' }],
    fails: { 'queue/protocol/size-without-buffer': /0, NULL, NULL\) is CL_INVALID_VALUE/ },
    passes: ['queue/protocol/CL_.*'],
  },
  {
    title: 'one query that refuses two NULL outputs, by its name',
    faults: [
      { query: 'CL_QUEUE_CONTEXT', when: ['null-buffer', 'null-size-pointer'], status: 'CL_INVALID_VALUE' },
    ],
    fails: { 'queue/protocol/CL_QUEUE_CONTEXT': /NULL, NULL\) is CL_INVALID_VALUE/ },
  },
  {
    title: 'a crash at every unknown name, at the cost of one result',
    faults: [{ call: 'clGetEventInfo', when: 'refused', crash: 'abort' }],
    fails: {},
    crashes: { 'event/error/unknown-name': /SIGABRT/ },
    passes: ['event/error/null-handle', 'queue/(value|error)/.*'],
  },
  {
    title: 'one query that minds the size of a NULL buffer, by its name',
    faults: [{ query: 'CL_QUEUE_CONTEXT', checksSizeWithoutBuffer: true }],
    fails: { 'queue/protocol/CL_QUEUE_CONTEXT': /1, NULL, &size\) is CL_INVALID_VALUE/ },
    passes: ['queue/protocol/size-without-buffer'],
  },
  {
    title: 'a reference count that never moves, but only a warning in one that starts higher',
    faults: [
      { query: 'CL_CONTEXT_REFERENCE_COUNT', answer: 2 },
      { query: 'CL_QUEUE_REFERENCE_COUNT', add: 1 },
    ],
    fails: { 'context/history/.*_COUNT': /is 2; expected not 2/ },
    warns: { 'queue/history/.*_COUNT': /is 2; expected 1/ },
  },
  {
    title: 'objects with no references, and times that cannot be read',
    faults: [
      ...['CONTEXT', 'QUEUE', 'EVENT'].map((object) => ({
        query: `CL_${object}_REFERENCE_COUNT`,
        answer: 0,
      })),
      { call: 'clGetEventProfilingInfo', status: 'CL_PROFILING_INFO_NOT_AVAILABLE' },
    ],
    fails: {
      '(context|queue|event)/value/.*_COUNT': /is 0; expected at least 1/,
      'profiling/value/.*': /expected CL_SUCCESS/,
    },
  },
];

/** The loader answers these, so only an edited recording can break them. */
const LOADER_ERRORS = [
  'platform/enumeration/error/platform-outputs',
  ...['context', 'queue', 'event', 'profiling'].map((object) => `${object}/error/null-handle`),
];

const NEVER_FAILING = [
  // A driver may refuse it.
  'opencl/sub-device/create/whole',
  // The faulty driver cannot count the references to a semaphore that it made up.
  'opencl/semaphore/history/CL_SEMAPHORE_REFERENCE_COUNT_KHR',
];

function judged(report: Report, pattern: string) {
  const found = report.results.filter(
    ({ id, status }) => id.match(idsMatching(pattern)) && status !== 'UNSUPPORTED',
  );
  expect(found, pattern).not.to.have.length(0);
  return found;
}

describe('the suites for contexts, queues, sub-devices, events and timers', () => {
  const seenToFail = new Set<string>();
  const run = async ({ icd, env }: { icd: string; env: object }, pattern: string, args: string[] = []) =>
    (await runReport(['--icd', icd, '--filter', idsMatching(pattern), ...args], { env: { ...env } })).report;

  for (const scenario of [...CONTEXTS_AND_QUEUES, ...SUB_DEVICES, ...EVENTS, ...ALL_OBJECTS]) {
    const { title, wraps = 'pocl-3.1', faults, fails, crashes = {}, warns = {}, passes = [] } = scenario;
    it(`finds ${title}`, async function () {
      need(this, 'faulty-driver', wraps);
      const { icd, env } = faultyDriver([...REPAIRS, ...faults], { wraps });
      const patterns = [...Object.keys({ ...fails, ...crashes, ...warns }), ...passes];
      const report = await run({ icd, env: { ...env, ...scenario.env } }, patterns.join('|'), scenario.args);
      for (const [status, expected] of Object.entries({ FAIL: fails, CRASH: crashes, WARN: warns })) {
        for (const [pattern, message] of Object.entries(expected)) {
          const results = judged(report, pattern);
          // With two devices, a fault may show on one alone.
          for (const id of new Set(results.map(({ id }) => id))) {
            const own = results.filter((result) => result.id === id);
            const result = own.find((one) => one.status === status) ?? own[0]!;
            expect(`${result.status} ${result.message}`, id)
              .to.match(message)
              .and.match(RegExp(`^${status}`));
            expect(result.citations ?? [], id).not.to.have.length(0);
            seenToFail.add(id);
          }
        }
      }
      for (const result of passes.flatMap((pattern) => judged(report, pattern)))
        expect(result.status, `${result.id}: ${result.message}`).to.equal('PASS');
    });
  }

  it('finds errors that the loader does not give', async function () {
    need(this, 'pocl-3.1');
    const recording = await run(driver('pocl-3.1'), LOADER_ERRORS.join('|'));
    for (const id of LOADER_ERRORS.map((name) => `opencl/${name}`)) {
      expect((await replayOne(recording, id)).status, id).to.equal('PASS');
      const { status } = await replayOne(recording, id, (records) => {
        for (const record of Object.values(records))
          record.evidence = JSON.parse(
            JSON.stringify(record.evidence).replace(/"status":-\d+/g, '"status":-59'),
          );
      });
      expect(status, id).to.equal('FAIL');
      seenToFail.add(id);
    }
  });

  const REAL_FAULTS: Partial<Record<DriverName, string[]>> = {
    'pocl-7.1': [
      'platform/enumeration/error/device-type',
      'profiling/error/unknown-name-without-buffer',
      'sub-device/context/CL_CONTEXT_DEVICES',
    ],
    'intel-2026': ['device-queue/default/per-context', 'queue/value/CL_QUEUE_DEVICE_DEFAULT'],
    clover: [],
  };
  for (const [name, faults] of Object.entries(REAL_FAULTS) as [DriverName, string[]][]) {
    it(`finds the real faults of ${name}, and no others`, async function () {
      need(this, name);
      const report = await run(driver(name), `${AREAS}/.*`);
      expect(report.results.some(({ status }) => status === 'PASS')).to.equal(true);
      expect(faultsIn(report)).to.have.members(faults);
    });
  }

  it('finds nothing new in a recording that is edited to another version, profile or type', async function () {
    need(this, 'pocl-7.1');
    const recording = await run(driver('pocl-7.1'), `${AREAS}/.*`);
    const known = unexpected(recording).map(({ id }) => id);
    const edits = [
      ...['1.0', '1.1', '1.2', '2.0', '2.2'].map((version) => ({
        CL_DEVICE_VERSION: `OpenCL ${version} edited`,
      })),
      { CL_DEVICE_PROFILE: 'EMBEDDED_PROFILE' },
      { CL_DEVICE_TYPE: ['CL_DEVICE_TYPE_CUSTOM'] },
    ];
    for (const values of edits) {
      const report = await replay(
        recording,
        ({ device }) => Object.assign(device.values, values),
        idsMatching(`${AREAS}/.*`),
      );
      expect(report.results.some(({ status }) => status === 'PASS')).to.equal(true);
      expect(
        unexpected(report).filter(({ id }) => !known.includes(id)),
        JSON.stringify(values),
      ).to.deep.equal([]);
    }
  });

  it("says why it cannot ask about another API's objects", async function () {
    need(this, 'faulty-driver');
    const faulty = faultyDriver([
      { query: 'CL_DEVICE_EXTENSIONS', append: ' cl_khr_gl_sharing cl_khr_d3d11_sharing' },
    ]);
    const { results } = await run(faulty, '.*/value/CL_(GL_MIPMAP_LEVEL|CONTEXT_D3D11_.*)');
    expect(results.map(({ status }) => status)).to.deep.equal(['UNSUPPORTED', 'UNSUPPORTED']);
    for (const { message } of results) expect(message).to.match(/OpenGL texture|Direct3D device/);
  });

  it('has seen every check fail', async function () {
    need(this, 'faulty-driver', 'pocl-7.1', 'intel-2026');
    const unaskable = queries.filter(({ unaskable }) => unaskable).map(({ name }) => name);
    const declared = await idsDeclaredIn(...FOLDERS.map((folder) => `opencl/${folder}`));
    const unseen = declared.filter((id) => !seenToFail.has(id) && !unaskable.includes(id.split('/').at(-1)!));
    expect(unseen).to.have.members(NEVER_FAILING);
  });
});
