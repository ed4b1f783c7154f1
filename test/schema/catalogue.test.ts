import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { UserError } from '../../runner/errors.ts';
import { ANY_ABI, answerType } from '../../runner/opencl/catalogue/c-types.ts';
import { decode } from '../../runner/opencl/catalogue/decode.ts';
import { extensions, findQuery, queryNamed, satisfies } from '../../runner/opencl/catalogue/queries.ts';
import type { Report } from '../../runner/report/model.ts';
import { refusePartialLimits, useSchemas } from '../../runner/run/schemas.ts';
import { readSchemas } from '../../scripts/generate/schema-files.ts';
import { ROOT } from '../support/paths.ts';
import { ref, schemaOf, use, withQuery, withType } from './support.ts';

describe("a user's schema", () => {
  afterEach(() => useSchemas({}));

  it('has the published form, as do the bundled files and the example', () => {
    const read = (path: string) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
    const ajv = new Ajv2020({ strict: false });
    const validate = ajv.compile(read('schemas/catalogue.json'));
    const files = [
      ...Object.values(readSchemas('opencl')),
      ...Object.values(readSchemas('sycl')),
      read('examples/acme.json'),
    ];
    for (const file of files.filter(({ properties }) => properties))
      expect(
        validate({ 'x-entry-point': 'clAny', ...file }),
        `${file.$id}: ${JSON.stringify(validate.errors)}`,
      ).to.equal(true);
  });

  it('may be a copy of any bundled file', async () => {
    for (const file of [...Object.values(readSchemas('sycl')), ...Object.values(readSchemas('opencl'))])
      if (file['x-entry-point']) await use(file);
    await useSchemas({});
    const before = queryNamed('CL_DEVICE_LOCAL_MEM_SIZE').limits.length;
    await useSchemas({ schemaFiles: [join(ROOT, 'schemas/opencl/device.json')] });
    expect(queryNamed('CL_DEVICE_LOCAL_MEM_SIZE').limits).to.have.length(2 * before);
  });

  it('opens with its report, although this release would refuse the file', async () => {
    const schema = withQuery({ 'x-when': 'cl_khr_widgets', 'x-covers': ['MINE-1'] });
    await useSchemas({ recording: { schemas: [{ name: 'old.json', schema }] } as unknown as Report });
    expect(queryNamed('CL_X').when).to.equal('cl_khr_widgets');
  });

  it('may name a new extension that is like a known one, if it lists it', async () => {
    await use(withQuery({ 'x-when': 'cl_khr_fp8' }, { 'x-extensions': { cl_khr_fp8: {} } }));
    expect(extensions).to.include('cl_khr_fp8');
  });

  it('adds queries, limits and extension names, until other schemas are used', async () => {
    await useSchemas({ schemaFiles: [join(ROOT, 'examples/acme.json')] });
    const count = queryNamed('CL_DEVICE_WIDGET_COUNT_ACME');
    expect(count).to.include({ object: 'device', value: 0x4f00, type: 'cl_uint', when: 'cl_acme_widgets' });
    expect([3, 4].map((value) => satisfies(count.limits[0]!.validator, value))).to.eql([false, true]);
    expect(queryNamed('CL_DEVICE_LOCAL_MEM_SIZE').limits.at(-1)).to.deep.include({
      when: 'gpu',
      expected: { atLeast: 65536 },
      allowed: 'at least 65536, according to acme.json',
    });
    expect(extensions).to.include('cl_acme_widgets');
    await useSchemas({});
    expect(findQuery(count.name)).to.equal(undefined);
    expect(
      queryNamed('CL_DEVICE_LOCAL_MEM_SIZE').limits.filter(({ allowed }) => /acme/.test(allowed)),
    ).to.eql([]);
  });

  it('lays out a struct as C does', async () => {
    await use(
      withType({
        'x-form': 'struct',
        properties: { a: ref('cl_uint'), b: ref('cl_ulong'), c: ref('cl_bool') },
      }),
    );
    const type = answerType('t', ANY_ABI);
    expect(type.size).to.equal(24);
    expect(decode('01000000ffffffff020000000000000001000000ffffffff', type)).to.eql({ a: 1, b: 2, c: true });
  });

  it('adds a member to one of our types', async () => {
    await use(
      schemaOf(
        {},
        { $defs: { cl_device_local_mem_type: { anyOf: [{ const: 'CL_NEAR_ACME', 'x-value': '0x7' }] } } },
      ),
    );
    const { type, schema } = queryNamed('CL_DEVICE_LOCAL_MEM_TYPE');
    expect(decode('07000000', answerType(type, ANY_ABI))).to.equal('CL_NEAR_ACME');
    expect(['CL_NEAR_ACME', 'CL_LOCAL', '0x8'].map((value) => satisfies(schema.validator, value))).to.eql([
      true,
      true,
      false,
    ]);
  });

  it('does not rename a value that one of our types has', async () => {
    const items = { anyOf: [{ const: 'CL_FP_NAN_ACME', 'x-value': '0x2' }] };
    await use(schemaOf({}, { $defs: { cl_device_fp_config: { items } } }));
    expect(decode('0200000000000000', answerType('cl_device_fp_config', ANY_ABI))).to.eql(['CL_FP_INF_NAN']);
  });

  it('holds a maximum against an integer above 2^53', async () => {
    await use(withQuery({ ...ref('cl_ulong'), maximum: 10 }));
    expect(satisfies(queryNamed('CL_X').limits[0]!.validator, '18446744073709551615')).to.equal(false);
  });

  it('has the patterns of JSON Schema, as the bundled files do', async () => {
    await use(withQuery({ ...ref('string'), pattern: '^\\p{Lu}+$' }));
    expect(['ÄB', 'p'].map((text) => satisfies(queryNamed('CL_X').limits[0]!.validator, text))).to.eql([
      true,
      false,
    ]);
    for (const { validator } of queryNamed('CL_PLATFORM_NAME').limits)
      expect(satisfies(validator, 'Cpc {}')).to.equal(true);
  });

  it("takes the place of a report's copy, which is checked like a file", async () => {
    const recording = {
      schemas: [{ name: 'acme.json', schema: withQuery({ minimun: 1 }) }],
    } as unknown as Report;
    const error = await useSchemas({ recording }).catch((thrown) => thrown);
    expect(error.message).to.match(/^the report's copy of acme.json: properties\/CL_X\/minimun/);
    expect(await useSchemas({ recording, schemaFiles: [join(ROOT, 'examples/acme.json')] })).to.have.length(
      1,
    );
  });

  it("does not hold a merged report's devices to limits that only some of them had", () => {
    const partial = (schema: Record<string, unknown>) => () =>
      refusePartialLimits([{ name: 'a.json', schema, partial: true }]);
    expect(partial(withQuery({ minimum: 1 }))).not.to.throw();
    expect(partial(schemaOf({ CL_DEVICE_LOCAL_MEM_SIZE: { minimum: 1 } }))).to.throw(UserError, /only some/);
  });
});
