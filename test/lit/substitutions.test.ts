import { expect } from 'chai';
import { parseDirectives } from '../../runner/lit/directives.ts';
import { expandCommands } from '../../runner/lit/substitutions.ts';

function expanded(text: string, substitutions: Record<string, string> = {}) {
  const expansion = {
    source: '/a/b.cpp',
    temporary: '/t/b.tmp',
    substitutions,
    words: {},
    holds: () => true,
  };
  return expandCommands([{ keyword: 'RUN', line: 1, text }], expansion)[0]?.text;
}

describe('substitutions', () => {
  const unknown = [
    '%sycl_options',
    '%threads_lib',
    '%clangxx',
    '%Source',
    '%path',
    '%s_x',
    '%O0',
    '%{run-aux}',
    '%{a.b}',
    '%{open',
    '%(column)',
    '%:q',
    '%/q',
    '%^s',
    '%basename_s',
  ];
  for (const name of unknown)
    it(`refuse ${name}`, () =>
      expect(() => expanded(`cc ${name} x`)).to.throw(`unknown substitution ${name}`));

  const known = [
    ['%t.out %t1.out %t_copy %t-1 %t', '/t/b.tmp.out /t/b.tmp1.out /t/b.tmp_copy /t/b.tmp-1 /t/b.tmp'],
    ['%:s %:t %:S %/s %/t.dir', 'a/b.cpp t/b.tmp a /a/b.cpp /t/b.tmp.dir'],
    ['%{s:basename} %{t:stem} %{fs-sep}', 'b.cpp b.cpp /'],
    ['printf %d%zu%5.2f 100% %%name', 'printf %d%zu%5.2f 100% %name'],
  ];
  for (const [text, result] of known) it(`expand ${text}`, () => expect(expanded(text!)).to.equal(result));

  it('take a whole name, unless its value is meant to run on', () => {
    expect(expanded('%clang %stdc++17', { '%clang': 'cc', '%std': '-std=' })).to.equal('cc -std=c++17');
    expect(() => expanded('%clangxx', { '%clang': 'cc' })).to.throw('unknown substitution %clangxx');
  });
});

describe('directives', () => {
  it("turn DPC++'s driver versions into features", () => {
    const { requires } = parseDirectives(
      'REQUIRES-INTEL-DRIVER: lin: 26370, win: 101.4502, cpu: 2026\nRUN: true',
    );
    expect(requires).to.eql(['intel-gpu-driver-26370+', 'intel-cpu-driver-2026+']);
    expect(() => parseDirectives('REQUIRES-INTEL-DRIVER: new\nRUN: true')).to.throw('wants lin:');
  });

  it('refuse retries that would never end', () =>
    expect(() => parseDirectives('ALLOW_RETRIES: 101\nRUN: true')).to.throw('from 0 to 100'));
});
