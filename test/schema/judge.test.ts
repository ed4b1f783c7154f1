import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { Fact } from '../../runner/core/suite/fact.ts';
import { endingsOf, worstOf } from '../../runner/core/suite/verdict.ts';
import { queryNamed } from '../../runner/opencl/catalogue/queries.ts';
import type { Value } from '../../runner/report/model.ts';
import { useSchemas } from '../../runner/run/schemas.ts';
import { judgeEntry } from '../../runner/schemas/judge.ts';
import { readSchemas } from '../../scripts/generate/schema-files.ts';
import { bits, ref, use, withQuery, withType } from './support.ts';

async function judged(value: Value, query = 'CL_X') {
  const fact = new Fact('it', value, [{ step: 'key', facet: 'value' }]);
  try {
    await judgeEntry(fact, queryNamed(query), { has: (expression) => expression !== 'false' });
    return { status: 'PASS', citations: [] };
  } catch (error) {
    return worstOf(endingsOf(error));
  }
}

describe('the schemas as judges', () => {
  afterEach(() => useSchemas({}));

  it('refuse a value with no name in every enum and bit field, which warns where extensions may add to it', async () => {
    const { types } = readSchemas('opencl');
    const ajv = new Ajv2020({ strict: false, schemas: [types!] });
    const named = Object.entries<Record<string, unknown>>(types!.$defs).filter(([, type]) =>
      /enum|flags/.test(String(type['x-form'])),
    );
    expect(named.length).to.be.at.least(52);
    for (const [name, type] of named) {
      const value = type['x-form'] === 'flags' ? ['0x40000000'] : '0x40000000';
      expect(ajv.validate(ref(name), value), name).to.equal(false);
      await use(withQuery(ref(name)));
      expect((await judged(value)).status, name).to.equal(type['x-extensible'] ? 'WARN' : 'FAIL');
    }
  });

  const spin = { const: 'CL_SPIN_ACME', 'x-value': 1 };
  for (const [title, type, status] of [
    ['closed', bits(spin), 'FAIL'],
    ['extensible', { ...bits(spin), 'x-extensible': true }, 'WARN'],
    ['extensible by a reference to unnamed', bits(spin, ref('unnamed')), 'WARN'],
  ] as const) {
    it(`give ${status} for an unknown bit of a user's type that is ${title}`, async () => {
      await use(withType(type));
      expect((await judged(['CL_SPIN_ACME'])).status).to.equal('PASS');
      const { status: given, citations } = await judged(['CL_SPIN_ACME', '0x4']);
      expect([given, citations?.[0]?.expected]).to.eql([status, { excludes: ['0x4'] }]);
    });
  }

  const has = (bit: string) => ({ contains: { const: bit } });
  const [READ, WRITE] = ['CL_MAP_READ', 'CL_MAP_WRITE'];
  const EXPECTATIONS: [type: string, limit: object, value: Value, expected: object | undefined][] = [
    ['cl_uint', { minimum: 2, maximum: 8 }, 9, { atLeast: 2, atMost: 8 }],
    ['cl_uint', { exclusiveMinimum: 0 }, 0, { atLeast: 1 }],
    ['cl_uint', ref('count_below_2147483648'), 2 ** 31, { atMost: 2 ** 31 - 1 }],
    ['cl_uint', { enum: [32, 64] }, 8, { oneOf: [32, 64] }],
    ['cl_uint', { not: { const: 0 } }, 0, { noneOf: [0] }],
    ['cl_bool', { const: true }, false, { oneOf: [true] }],
    ['cl_map_flags', { allOf: [has(READ), has(WRITE)] }, [READ], { includes: [READ, WRITE] }],
    ['cl_map_flags', { not: has(READ) }, [READ], { excludes: [READ] }],
    ['cl_map_flags', { maxItems: 0 }, [READ], { members: [] }],
    // To cite a part would let a reproducer say that the fault is gone.
    ['cl_uint', { minimum: 2, multipleOf: 2 }, 3, undefined],
    ['cl_map_flags', { ...has(READ), maxItems: 1 }, [READ, WRITE], undefined],
    ['cl_map_flags', { contains: { enum: [READ, WRITE] } }, [], undefined],
  ];
  for (const [type, limit, value, expected] of EXPECTATIONS) {
    it(`cite ${JSON.stringify(expected)} for ${JSON.stringify(limit)}, and its condition`, async () => {
      await use(withQuery({ ...ref(type), 'x-limits': [{ ...limit, 'x-when': 'gpu' }] }));
      expect((await judged(value)).citations).to.eql([
        { step: 'key', facet: 'value', when: 'gpu', ...(expected && { expected }) },
      ]);
    });
  }
});
