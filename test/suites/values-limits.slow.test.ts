import { expect } from 'chai';
import { readReport } from '../../runner/cli/recording.ts';
import { ANY_ABI, answerType } from '../../runner/opencl/catalogue/c-types.ts';
import { OpenclFeatures } from '../../runner/opencl/features.ts';
import type { Limit, Query } from '../../runner/opencl/catalogue/model.ts';
import { extensions, queriesOf, satisfies } from '../../runner/opencl/catalogue/queries.ts';
import type { Report, Value } from '../../runner/report/model.ts';
import { resultOf } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { replay, replayOne, type Editable } from '../support/replay.ts';
import { change, set } from './values/breakages.ts';
import {
  minimumsFor,
  OWN_CHECKS,
  poclRecording,
  reshape,
  SHAPES,
  titleOf,
  type Shape,
} from './values/shapes.ts';
import { jsonOf } from '../support/reports.ts';

const VALUE_CHECKS = '^opencl/(platform|device)/value/';

const complaints = ({ results }: Report) =>
  results
    .filter(({ status }) => !['PASS', 'UNSUPPORTED'].includes(status))
    .map(({ id, message }) => `${id}: ${message}`);

describe('the limits on platform and device values', () => {
  let recording: Report;
  before(async function () {
    need(this, 'pocl-3.1');
    recording = await poclRecording();
  });

  const edited = (...edits: ((records: Editable) => void)[]) => {
    const devices = structuredClone(recording.devices);
    const records = { platform: devices[0]!, device: devices[1]! };
    for (const edit of edits) edit(records);
    return { ...records, saved: () => readReport(jsonOf({ ...recording, devices }), 'edited.json') };
  };
  const as = (shape: Shape) => (records: Editable) => reshape(records, shape);

  for (const shape of SHAPES) {
    it(`passes ${titleOf(shape)} at its minimums, and objects one below each, after saving and reloading`, async () => {
      const least = await replay(await edited(as(shape)).saved(), undefined, OWN_CHECKS);
      expect(complaints(least)).to.eql([]);
      const { values } = least.devices[1]!;
      const floors = Object.entries(minimumsFor(shape)).filter(
        ([query, floor]) => floor > 0 && query in values,
      );
      const lowered = edited(as(shape), ...floors.map(([query, floor]) => set(query, floor - 1)));
      const below = await replay(await lowered.saved(), undefined, VALUE_CHECKS);
      // Devices made for OpenCL 1.2 move to 3.0 with the image limits that they had.
      const carriedOver = shape.isEmbedded ? /MAX_WRITE_IMAGE/ : /MAX_WRITE_IMAGE|IMAGE2D/;
      const version = Number(shape.version);
      const isAdvice = (query: string) =>
        (version >= 3 && carriedOver.test(query)) ||
        // The embedded profile makes 3D images optional, whatever its table says.
        (shape.isEmbedded && /IMAGE3D/.test(query)) ||
        (version >= 1.2 && version < 3 && /MIN_DATA_TYPE/.test(query));
      for (const [query, floor] of floors) {
        const { status, message } = resultOf(below, `opencl/device/value/${query}`);
        expect(status, query).to.equal(isAdvice(query) ? 'WARN' : 'FAIL');
        expect(message).to.include(`is ${floor - 1}; expected at least ${floor}`);
      }
    });
  }

  it('holds a custom device to no minimum', async () => {
    const shape = { version: '3.0', isRich: true };
    const zeroes = Object.keys(minimumsFor(shape)).map((query) => set(query, 0));
    const custom = edited(
      as(shape),
      ...zeroes,
      set('TYPE', ['CL_DEVICE_TYPE_CUSTOM']),
      set('MAX_WORK_ITEM_SIZES', []),
      set('LOCAL_MEM_TYPE', 'CL_NONE'),
      set('COMPILER_AVAILABLE', false),
      set('OPENCL_C_VERSION', ''),
      set('SINGLE_FP_CONFIG', []),
      set('EXECUTION_CAPABILITIES', []),
    );
    expect(complaints(await replay(await custom.saved(), undefined, OWN_CHECKS))).to.eql([]);
  });

  it('takes a decimal string as more than any minimum, and as not 0', async () => {
    const huge = ['LOCAL_MEM_SIZE', 'IMAGE2D_MAX_WIDTH'].map((query) => set(query, '9007199254740993'));
    const report = await replay(
      await edited(as({ version: '3.0' }), ...huge).saved(),
      undefined,
      VALUE_CHECKS,
    );
    const [width, local] = ['IMAGE2D_MAX_WIDTH', 'LOCAL_MEM_SIZE'].map((name) =>
      resultOf(report, `opencl/device/value/CL_DEVICE_${name}`),
    );
    expect([width!.status, local!.status]).to.eql(['FAIL', 'WARN']);
    expect(width!.message).to.include('is 9007199254740993; expected 0');
    expect(local!.message).to.include('expected at most');
  });

  it('does not judge in a dump what a paste can alter', async () => {
    const pasted = [
      as({ version: '3.0', isRich: true }),
      ...['VERSION', 'OPENCL_C_VERSION', 'CL_PLATFORM_VERSION'].map((query) =>
        change(query, (text: string) => text.trim()),
      ),
      change('EXTENSIONS', (text: string) => text.replace(' ', '\r\n\t')),
      change('BUILT_IN_KERNELS', (text: string) => text.replace(';', '; ')),
    ];
    const imported = ({ platform, device }: Editable) =>
      (platform.importedFrom = device.importedFrom = 'clinfo');
    expect(complaints(await replay(await edited(...pasted, imported).saved(), undefined, OWN_CHECKS))).to.eql(
      [],
    );
    expect(complaints(await replay(await edited(...pasted).saved(), undefined, OWN_CHECKS))).to.have.length(
      4,
    );
  });

  describe('every limit in the catalogue', () => {
    const EVERY_EXTENSION = extensions.map((name) => `${name}@2.0.0`);
    const TWEAKS = [
      () => undefined,
      set('LUID_VALID', true),
      set('TYPE', ['CL_DEVICE_TYPE_GPU']),
      set('SCHEDULING_CONTROLS_CAPABILITIES_ARM', ['CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM']),
      set('GLOBAL_MEM_CACHE_TYPE', 'CL_NONE'),
      set('CL_PLATFORM_PROFILE', 'EMBEDDED_PROFILE'),
      set('SVM_CAPABILITIES', ['CL_DEVICE_SVM_ATOMICS']),
      set('PARTITION_PROPERTIES', ['CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN']),
    ];
    const TEXTS = [
      '',
      'a\tb',
      'FULL_PROFILE',
      'OpenCL 3.0',
      'OpenCL 3.7 x',
      'OpenCL C 1.2',
      'OpenCL C 1.0 x',
      'SPIR-V_1.4',
    ];
    const SCALARS = [0, 2, 3, 0x20000, 2 ** 32 - 1, 2 ** 52, true, false, ...TEXTS];
    const LISTS = [[], [0], [1, 1], [2 ** 32], [{ name: 'C', version: '3.0.0' }]];

    /** Values of the query's type, among which some break each of its limits. */
    const candidatesFor = ({ type, schema }: Query, own: Value, { expected }: Limit) => {
      const minimum = expected?.atLeast;
      const members = [...answerType(type, ANY_ABI).element.members.values(), '0x1000000'];
      const list = Array.isArray(own) ? own : [];
      const values = [
        ...(minimum ? [minimum - 1] : []),
        ...members.map((one) => [...list, one]),
        ...list.map((one) => list.filter((other) => other !== one)),
        ...members.flatMap((one) => [one, [one]]),
        ...SCALARS,
        ...LISTS,
      ];
      return (values as Value[]).filter((value) => satisfies(schema.validator, value));
    };

    for (const query of [...queriesOf('platform'), ...queriesOf('device')].filter(
      ({ limits }) => limits.length,
    )) {
      it(`of ${query.name} can be broken`, async () => {
        for (const limit of query.limits) {
          const gate = [query.when, query.definedWhen, limit.when]
            .map((part) => `(${part ?? 'true'})`)
            .join('&&');
          const setting = settings().find(({ features }) => features[query.object]!.holds(gate));
          expect(setting, `a device with ${gate}`).not.to.equal(undefined);
          const { records, features } = setting!;
          const own = records[query.object as 'device'].values[query.name]!;
          const bad = candidatesFor(query, own, limit).find((value) => !satisfies(limit.validator, value));
          expect(bad, `a value that is not ${limit.allowed}`).not.to.equal(undefined);
          const devices = [records.platform, records.device];
          const id = `opencl/${query.object}/value/${query.name}`;
          const { status, citations } = await replayOne({ ...recording, devices }, id, set(query.name, bad!));
          const isAdvice = features[query.object]!.holds(
            `${limit.advisory ?? false} || ${query.advisory ?? false}`,
          );
          expect(status, `${JSON.stringify(bad)} against ${limit.allowed}`).to.be.oneOf(
            isAdvice ? ['WARN', 'FAIL'] : ['FAIL'],
          );
          expect(citations?.[0]?.step).to.equal(`${query.object}/${query.name}`);
        }
      });
    }

    let made: { records: Editable; features: Record<string, OpenclFeatures> }[] | undefined;
    function settings() {
      if (made) return made;
      const shapes = [...SHAPES, { version: '3.0', isRich: true, extensions: EVERY_EXTENSION }].reverse();
      const tweaked = TWEAKS.flatMap((tweak, index) =>
        (index ? shapes.slice(0, 1) : shapes).map((shape) => edited(as(shape), tweak)),
      );
      return (made = tweaked.map((records) => {
        const platform = new OpenclFeatures(records.platform);
        return { records, features: { platform, device: new OpenclFeatures(records.device, platform) } };
      }));
    }
  });
});
