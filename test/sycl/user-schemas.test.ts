import { join } from 'node:path';
import { expect } from 'chai';
import { evaluate } from '../../runner/lit/expression.ts';
import type { Value } from '../../runner/report/model.ts';
import { useSchemas } from '../../runner/run/schemas.ts';
import { satisfies } from '../../runner/schemas/validators.ts';
import { descriptorNamed } from '../../runner/sycl/catalogue/descriptors.ts';
import { SyclSubject } from '../../runner/sycl/subject.ts';
import { resultOf, runReport } from '../support/cli.ts';
import { folderWith, recording, recordingPath } from './support.ts';

const FLOAT = 'ext_oneapi_mipmap_max_anisotropy';

function schemaFile(properties: object) {
  const schema = JSON.stringify({ 'x-entry-point': 'sycl::info::device', properties });
  return join(folderWith({ 'mine.json': schema }), 'mine.json');
}

describe("a user's demands on SYCL's descriptors", () => {
  afterEach(() => useSchemas({}));

  it('hold a maximum against a value with a fraction', async () => {
    await useSchemas({ schemaFiles: [schemaFile({ [FLOAT]: { maximum: 16 } })] });
    const limit = descriptorNamed('device', FLOAT).limits.at(-1)!;
    expect([2.5, 16.5].map((value) => satisfies(limit.validator, value))).to.eql([true, false]);
  });

  it('compare a value with a fraction', async () => {
    const record = (await recording('icpx-2025.3')).devices.find(({ kind }) => kind === 'device')!;
    const holds = (value: Value, comparison: string) =>
      evaluate(`${FLOAT} ${comparison}`, new SyclSubject({ ...record, values: { [FLOAT]: value } }).features);
    await useSchemas({});
    expect(['>= 2', '> 2.5', '== 2.5', '< 3'].map((one) => holds(2.5, one))).to.eql([
      true,
      false,
      true,
      true,
    ]);
    expect(holds(1.1, '== 1.1')).to.equal(true);
  });

  it('keep a condition with || apart from the others of its check', async () => {
    const file = schemaFile({
      ext_acme_units: {
        $ref: 'types.json#/$defs/uint32_t',
        'x-extension': 'SYCL_EXT_ACME_UNITS',
        'x-opencl': { query: 'CL_DEVICE_MAX_COMPUTE_UNITS', when: 'cpu || gpu' },
      },
    });
    const id = 'sycl/device/opencl/ext_acme_units';
    const from = ['--from', recordingPath('icpx-2025.3')];
    const { report } = await runReport([...from, '--schema', file, '--filter', id]);
    expect(resultOf(report, id).message).to.match(/^needs .*SYCL_EXT_ACME_UNITS/);
  });
});
