import { expect } from 'chai';
import { queries } from '../../runner/opencl/catalogue/queries.ts';
import { faultsIn, idsMatching, runReport } from '../support/cli.ts';
import { driver, need, type Driver, type DriverName } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { idsDeclaredIn, replayOne } from '../support/replay.ts';
import { BUFFERS } from './memory/buffers.ts';
import { IMAGES } from './memory/images.ts';
import { PIPES_AND_SVM } from './memory/pipes-and-svm.ts';

const FOLDERS = ['memory', 'image', 'pipe', 'sampler', 'svm'];
const EVERYTHING = `(${FOLDERS.join('|')}|image-requirements|device-image|usm-allocation)/.*`;

const OF_POCL = [
  'image/error/buffer-handle',
  'image/error/too-large',
  'memory/inherited/CL_MEM_USES_SVM_POINTER',
  'sampler/create/with-null-properties',
];
const REAL_FAULTS: Partial<Record<DriverName, string[]>> = {
  'pocl-3.1': OF_POCL,
  rusticl: [
    'image/error/buffer-handle',
    ...['ARRAY_SIZE', 'DEPTH', 'HEIGHT'].map((name) => `image/unused/CL_IMAGE_${name}`),
    'image/value/CL_IMAGE_SLICE_PITCH',
    'memory/claim/CL_DEVICE_MEM_BASE_ADDR_ALIGN/misaligned',
    'memory/value/CL_MEM_MAP_COUNT',
  ],
};

const version = (number: string): Fault => ({ query: 'CL_DEVICE_VERSION', answer: `OpenCL ${number} legal` });
const LEGAL: Record<string, Fault[]> = {
  'OpenCL 1.0': [version('1.0')],
  'OpenCL 1.1': [version('1.1')],
  'the embedded profile without 3D images': [
    version('1.2'),
    { query: 'CL_DEVICE_PROFILE', answer: 'EMBEDDED_PROFILE' },
    ...['WIDTH', 'HEIGHT', 'DEPTH'].map((name) => ({ query: `CL_DEVICE_IMAGE3D_MAX_${name}`, answer: 0 })),
    { call: 'clCreateImage3D', status: 'CL_INVALID_OPERATION' },
  ],
  'a custom device with its own errors and no format': [
    { query: 'CL_DEVICE_TYPE', answer: ['CL_DEVICE_TYPE_CUSTOM'] },
    { call: 'clCreate[BIP]*', when: 'refused', status: 'CL_INVALID_DEVICE' },
    { call: 'clGetSupportedImageFormats', answer: 0 },
  ],
  'a device without images': [
    { query: 'CL_DEVICE_IMAGE_SUPPORT', answer: false },
    { query: 'CL_DEVICE_EXTENSIONS', without: 'cl_khr_3d_image_writes' },
    { query: 'CL_DEVICE_OPENCL_C_FEATURES', without: '__opencl_c_3d_image_writes' },
    { call: 'clCreateImage*', status: 'CL_INVALID_OPERATION' },
    { call: 'clCreateSampler*', status: 'CL_INVALID_OPERATION' },
    { call: 'clGetSupportedImageFormats', answer: 0 },
  ],
};

async function run({ icd, env }: Driver, pattern: string, args: string[] = []) {
  return (await runReport(['--icd', icd, '--filter', idsMatching(pattern), ...args], { env })).report;
}

describe('the suites for buffers, images, pipes, samplers and SVM', () => {
  const seenToBreak = new Set<string>();

  for (const { title, wraps = 'pocl-3.1', faults, args, ...wanted } of [
    ...BUFFERS,
    ...IMAGES,
    ...PIPES_AND_SVM,
  ]) {
    const expectations = [
      ...Object.entries(wanted.fails).map(([pattern, message]) => ({ pattern, message, status: 'FAIL' })),
      ...Object.entries(wanted.warns ?? {}).map(([pattern, message]) => ({
        pattern,
        message,
        status: 'WARN',
      })),
      ...(wanted.passes ?? []).map((pattern) => ({ pattern, message: /^/, status: 'PASS' })),
    ];
    it(`finds ${title}`, async function () {
      need(this, 'faulty-driver', wraps);
      const patterns = expectations.map(({ pattern }) => pattern).join('|');
      const { results } = await run(faultyDriver(faults, { wraps }), patterns, args);
      for (const { pattern, message, status } of expectations) {
        const judged = results.filter(
          (one) => one.status !== 'UNSUPPORTED' && one.id.match(idsMatching(pattern)),
        );
        expect(judged, pattern).not.to.have.length(0);
        for (const result of judged) {
          expect(result.status, `${result.id}: ${result.message}`).to.equal(status);
          if (status === 'PASS') continue;
          expect(result.message, result.id).to.match(message);
          expect(result.citations ?? [], result.id).not.to.have.length(0);
          seenToBreak.add(result.id);
        }
      }
    });
  }

  // The loader gives these errors, so only an edited recording can lack them.
  it('finds a NULL handle that is not refused', async function () {
    need(this, 'intel-2026');
    const recording = await run(driver('intel-2026'), '(memory|image|pipe|sampler)/error/null-handle');
    for (const { id, status } of recording.results) {
      expect(status, id).to.equal('PASS');
      const edited = await replayOne(recording, id, ({ device }) => {
        const refusals = Object.entries(device.evidence).filter(([key]) => key.startsWith('NULL/'));
        for (const [, { calls }] of refusals as [string, { calls: Record<string, { status: number }> }][])
          for (const call of Object.values(calls)) call.status = 0;
      });
      expect(edited.message, id).to.match(/is CL_SUCCESS; expected CL_INVALID_(MEM_OBJECT|SAMPLER)/);
      seenToBreak.add(id);
    }
  });

  for (const [name, faults] of Object.entries(REAL_FAULTS) as [DriverName, string[]][]) {
    it(`finds the real faults of ${name} and no others, with no object over 256 MiB`, async function () {
      need(this, name);
      const report = await run(driver(name), EVERYTHING);
      expect(faultsIn(report)).to.have.members(faults);
      const steps = Object.values(report.devices.at(-1)!.evidence) as {
        call: string;
        status: number;
        args: [];
      }[];
      const buffers = steps.filter(({ call, status }) => call === 'clCreateBuffer' && status === 0);
      expect(Math.max(...buffers.map(({ args }) => Number(args.at(2))))).to.be.within(2 ** 27, 2 ** 28);
    });
  }

  for (const [title, faults] of Object.entries(LEGAL)) {
    it(`raises no alarm on ${title}`, async function () {
      need(this, 'faulty-driver');
      const report = await run(faultyDriver(faults), EVERYTHING);
      expect(report.results.filter(({ status }) => status === 'PASS')).to.have.length.above(20);
      expect(OF_POCL).to.include.members(faultsIn(report));
    });
  }

  it('has seen every check break, but for the queries that need Direct3D or VA-API', async function () {
    need(this, 'faulty-driver', 'pocl-7.1', 'rusticl', 'intel-2026');
    const unaskable = queries.filter((query) => query.unaskable).map(({ name }) => `/${name}`);
    const declared = await idsDeclaredIn(...FOLDERS.map((folder) => `opencl/${folder}/`));
    expect(declared).to.have.length.above(200);
    const askable = declared.filter((id) => !unaskable.some((name) => id.endsWith(name)));
    expect(askable.filter((id) => !seenToBreak.has(id))).to.deep.equal([]);
  });
});
