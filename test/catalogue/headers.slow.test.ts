import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'chai';
import { ANY_ABI, answerType } from '../../runner/opencl/catalogue/c-types.ts';
import types from '../../runner/generated/opencl-types.ts';
import { queries } from '../../runner/opencl/catalogue/queries.ts';
import { need } from '../support/drivers.ts';
import { scratchDir } from '../support/paths.ts';

const INCLUDES = ['#include <stdio.h>', '#include <CL/opencl.h>', '#include <CL/cl_egl.h>'];

const cc = (lines: string[], ...flags: string[]) =>
  execFileSync('cc', ['-w', '-x', 'c', '-', ...flags], {
    input: [...INCLUDES, ...lines, ''].join('\n'),
    stdio: 'pipe',
  }).toString();

/** The values of C expressions, by their text. */
function evaluated(expressions: string[], guard: (expression: string) => string) {
  const program = join(scratchDir(), 'values');
  const prints = expressions.map(
    (one) => `#if ${guard(one)}\nprintf("%s %lld\\n", "${one}", (long long)(${one}));\n#endif`,
  );
  cc(['int main(void) {', ...prints, '}'], '-o', program);
  const lines = execFileSync(program).toString().trim().split('\n');
  return new Map(lines.map((line) => line.split(' ')).map(([name, value]) => [name!, BigInt(value!)]));
}

function disagreements(catalogued: (readonly [string, bigint])[], actual: Map<string, bigint>) {
  return catalogued
    .filter(([name, value]) => actual.has(name) && actual.get(name) !== value)
    .map(([name, value]) => `${name} is ${value}, but ${actual.get(name)} in the headers`);
}

describe('the catalogue against the installed OpenCL headers', () => {
  before(function () {
    need(this, 'cc', 'headers');
  });
  const defined = (pairs: (readonly [string, bigint])[]) =>
    evaluated(
      pairs.map(([name]) => name),
      (name) => `defined ${name}`,
    );

  it("has each query's value", () => {
    const pairs = queries.flatMap(({ name, aliases, value }) =>
      [name, ...aliases].map((one) => [one, BigInt(value)] as const),
    );
    const actual = defined(pairs);
    expect(disagreements(pairs, actual)).to.eql([]);
    const core = queries.filter(({ when }) => /^opencl-([12]|3\.0)/.test(when));
    expect(core.map(({ name }) => name).filter((name) => !actual.has(name))).to.eql([]);
  });

  it("has each enum member's and bit's value", () => {
    const members = Object.values(types).flatMap((type) => Object.entries(type.members ?? {}));
    const pairs = members.map(([name, value]) => [name, BigInt(value)] as const);
    const actual = defined(pairs);
    expect(disagreements(pairs, actual)).to.eql([]);
    // The headers may be older than some extensions, but not than a name without a suffix.
    const core = pairs
      .map(([name]) => name)
      .filter((name) => !/_(KHR|EXT|INTEL|ARM|IMG|QCOM)$|DOT_PRODUCT/.test(name));
    expect(core.filter((name) => !actual.has(name))).to.eql([]);
  });

  it("has each type's size", () => {
    const source = cc([], '-E');
    const declared = Object.keys(types).filter(
      (name) => name.startsWith('cl_') && new RegExp(`\\b${name}\\s*(;|__attribute__)`).test(source),
    );
    expect(declared).to.include.members([
      'cl_bool',
      'cl_device_type',
      'cl_name_version',
      'cl_context_properties',
    ]);
    const pairs = declared.map(
      (name) => [`sizeof(${name})`, BigInt(answerType(name, ANY_ABI).element.width)] as const,
    );
    expect(
      disagreements(
        pairs,
        evaluated(
          pairs.map(([size]) => size),
          () => '1',
        ),
      ),
    ).to.eql([]);
  });
});
