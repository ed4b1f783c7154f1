import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { blankSubjects } from '../../runner/run/saved.ts';
import { features, knownExtensions, queries } from '../../runner/opencl/catalogue/queries.ts';
import { featuresIn } from '../../runner/lit/expression.ts';
import { BACKEND_NAMES } from '../../runner/backends.ts';
import { loadRecording } from '../../runner/cli/recording.ts';
import { bundledDeclarations } from '../../runner/run/declarations.ts';
import { readSchemas } from '../../scripts/generate/schema-files.ts';
import { ROOT } from '../support/paths.ts';

describe('the schemas', () => {
  const ajv = new Ajv2020({ strict: false, schemas: Object.values(readSchemas('opencl')) });

  it('load in a plain validator, which refuses values of the wrong type', () => {
    for (const { $id } of Object.values(readSchemas('opencl')))
      expect(ajv.getSchema($id), $id).to.be.a('function');
    for (const values of [
      { CL_DEVICE_IMAGE_SUPPORT: 2 },
      { CL_DEVICE_LOCAL_MEM_TYPE: '0x7' },
      { CL_DEVICE_GLOBAL_MEM_SIZE: '12' },
    ]) {
      expect(ajv.validate('device.json', values), JSON.stringify(values)).to.equal(false);
    }
  });

  for (const name of ['pocl-3.1', 'pocl-7.1', 'rusticl', 'oclgrind', 'intel-2026', 'nvidia-h100']) {
    it(`validate the values that ${name} reported`, async () => {
      const { devices } = await loadRecording(join(ROOT, `fixtures/recordings/${name}.json.gz`));
      const records = devices.filter(({ backend }) => backend === 'opencl');
      expect(records[0]?.values).to.include.keys('CL_PLATFORM_PROFILE');
      for (const { kind, values } of records)
        expect(ajv.validate(`${kind}.json`, values), ajv.errorsText()).to.equal(true);
    });
  }

  it("give no two of an entry point's queries one value", () => {
    const keys = queries.map(({ entryPoint, value }) => `${entryPoint} ${value}`);
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).to.eql([]);
  });

  const unknownIn = (backend: string, expressions: unknown[]) => {
    const names = new Set(expressions.flatMap((one) => (typeof one === 'string' ? featuresIn(one) : [])));
    const blank = blankSubjects().find(({ record }) => record.backend === backend)!;
    return [...names].filter((name) => !blank.features.knows(name));
  };

  it('name only known features', () => {
    const expressions = [
      ...queries.flatMap(({ when, advisory, definedWhen }) => [when, advisory, definedWhen]),
      ...queries.flatMap(({ limits }) => limits).flatMap(({ when, advisory }) => [when, advisory]),
      ...knownExtensions.flatMap(({ needs = [], functions = {}, needsAdvisory, macroAdvisory }) => [
        ...needs,
        ...Object.keys(functions),
        needsAdvisory,
        macroAdvisory,
      ]),
      ...Object.values(features).flatMap(({ otherwise, absentFromDumps }) => [otherwise, absentFromDumps]),
    ];
    expect(unknownIn('opencl', expressions)).to.eql([]);
  });

  for (const backend of BACKEND_NAMES) {
    it(`know every feature that a bundled ${backend} check names`, async () => {
      const checks = (await bundledDeclarations()).filter(({ id }) => id.startsWith(`${backend}/`));
      expect(
        unknownIn(
          backend,
          checks.flatMap(({ when, advisory }) => [when, advisory]),
        ),
      ).to.eql([]);
    });
  }
});
