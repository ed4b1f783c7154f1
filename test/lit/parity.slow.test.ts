import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ROOT, run, runReport } from '../support/cli.ts';
import { locate, need } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';

/** Files on which lit and infocheck agree, with the verdict. */
const SAME: Record<string, [verdict: string, ...lines: string[]]> = {
  pass: ['PASS', 'RUN: true'],
  fail: ['FAIL', 'RUN: false'],
  'stops-at-first-failure': ['FAIL', 'RUN: false', 'RUN: true'],
  'second-line-fails': ['FAIL', 'RUN: true', 'RUN: false'],
  pipefail: ['FAIL', 'RUN: false | true'],
  'or-list': ['PASS', 'RUN: false || true'],
  continuation: ['PASS', 'RUN: test a = \\', 'RUN:   a'],
  'unterminated-continuation': ['UNRESOLVED', 'RUN: true \\'],
  'no-run-line': ['UNRESOLVED', 'nothing here'],
  'state-lasts': ['PASS', 'RUN: export A=1; cd /', 'RUN: test "$A$PWD" = 1/'],
  'source-path': ['PASS', 'RUN: grep -q needle %s', 'RUN: test -f %S/source-path.test', 'RUN: test %p = %S'],
  temporary: ['PASS', 'RUN: echo x > %t', 'RUN: grep -q x %t', 'RUN: mkdir -p %t.d/e'],
  'colon-path': ['PASS', 'RUN: test /%:s = %s', 'RUN: test /%:t = %t'],
  'temporary-suffix': ['PASS', 'RUN: touch %t1.out %t_copy', 'RUN: test -f %t1.out -a -f %t_copy'],
  conversions: ['PASS', "RUN: test $(printf '%d%lu' 1 2) = 12"],
  'retries-run-out': ['FAIL', 'ALLOW_RETRIES: 2', 'RUN: false'],
  'bad-retries': ['UNRESOLVED', 'ALLOW_RETRIES: some', 'RUN: true'],
  percent: ['PASS', "RUN: test $(printf '%%s' ab) = ab"],
  'line-number': ['PASS', 'RUN: test %(line) = 1', 'RUN: test %(line+2) = 4'],
  'not-inverts': ['PASS', 'RUN: not false'],
  'not-fails': ['FAIL', 'RUN: not true'],
  'not-in-pipe': ['PASS', 'RUN: echo a | not grep b'],
  'not-crash': ['PASS', "RUN: not --crash sh -c 'kill -TERM $$'"],
  'not-refuses-crash': ['FAIL', "RUN: not sh -c 'kill -TERM $$'"],
  'requires-met': ['PASS', 'REQUIRES: red, !blue', 'RUN: true'],
  'requires-unmet': ['UNSUPPORTED', 'REQUIRES: red, blue', 'RUN: false'],
  'requires-twice': ['UNSUPPORTED', 'REQUIRES: red', 'REQUIRES: blue', 'RUN: false'],
  'requires-continued': ['PASS', 'REQUIRES: blue || \\', 'REQUIRES: red', 'RUN: true'],
  precedence: ['PASS', 'REQUIRES: red || blue && blue', 'RUN: true'],
  parentheses: ['UNSUPPORTED', 'REQUIRES: (red || blue) && !red', 'RUN: true'],
  pattern: ['PASS', 'REQUIRES: r{{.*}}', 'RUN: true'],
  'bad-expression': ['UNRESOLVED', 'REQUIRES: red &&', 'RUN: true'],
  'unsupported-any': ['UNSUPPORTED', 'UNSUPPORTED: blue, red', 'RUN: false'],
  'unsupported-none': ['PASS', 'UNSUPPORTED: blue', 'RUN: true'],
  'xfail-star': ['XFAIL', 'XFAIL: *', 'RUN: false'],
  'xfail-passes': ['XPASS', 'XFAIL: red', 'RUN: true'],
  'xfail-other-feature': ['FAIL', 'XFAIL: blue', 'RUN: false'],
  'unsupported-beats-xfail': ['UNSUPPORTED', 'XFAIL: *', 'UNSUPPORTED: red', 'RUN: true'],
  end: ['PASS', 'RUN: true', 'END.', 'RUN: false'],
  'config-substitution': ['PASS', 'RUN: test %{greeting} = hello'],
  define: [
    'PASS',
    'DEFINE: %{a} = 1',
    'DEFINE: %{b} = %{a}2',
    'RUN: test %{b} = 12',
    'REDEFINE: %{a} = 3',
    'RUN: test %{b} = 32',
  ],
  'define-continued': ['PASS', 'DEFINE: %{t} = test a \\', 'DEFINE: = a', 'RUN: %{t}'],
  'define-empty': ['PASS', 'DEFINE: %{e} =', 'RUN: test "x%{e}" = x'],
  'define-twice': ['UNRESOLVED', 'DEFINE: %{a} = 1', 'DEFINE: %{a} = 2', 'RUN: true'],
  'redefine-unknown': ['UNRESOLVED', 'REDEFINE: %{a} = 1', 'RUN: true'],
  'if-true': ['PASS', 'RUN: %if red %{ true %} %else %{ false %}'],
  'if-false': ['FAIL', 'RUN: %if blue %{ true %} %else %{ false %}'],
  'if-nested': ['PASS', 'RUN: test %if red %{%if blue %{a%} %else %{%{greeting}%}%} = hello'],
  'if-leaves-nothing': ['PASS', 'RUN: %if blue %{ false %}', 'RUN: true'],
  'if-unclosed': ['UNRESOLVED', 'RUN: %if red %{ true'],
  'command-not-found': ['FAIL', 'RUN: no-such-command'],
};

/** Where lit would let a mistake pass, or has a status of its own. */
const STRICTER: Record<string, [lit: string, infocheck: string, ...lines: string[]]> = {
  'misspelt-feature': ['UNSUPPORTED', 'UNRESOLVED', 'REQUIRES: redd', 'RUN: true'],
  'unknown-substitution': ['PASS', 'UNRESOLVED', 'RUN: echo %{greting}'],
  'starts-like-the-source': ['PASS', 'UNRESOLVED', 'RUN: echo %sycl_option'],
  retried: ['FLAKYPASS', 'PASS', 'ALLOW_RETRIES: 1', 'RUN: test -f %t || { touch %t; false; }'],
  'xfail-without-command': ['XFAIL', 'FAIL', 'XFAIL: *', 'RUN: no-such-command'],
};

describe('RUN files under infocheck and the real lit', () => {
  const verdicts: Record<string, { lit?: string; infocheck?: string }> = {};

  before(async function () {
    need(this, 'lit');
    const lines = [
      ...Object.entries(SAME).map(([name, [, ...rest]]) => [name, rest] as const),
      ...Object.entries(STRICTER).map(([name, [, , ...rest]]) => [name, rest] as const),
    ];
    const folder = folderOf({
      ...Object.fromEntries(
        lines.map(([name, rest]) => [`${name}.test`, rest.map((line) => `// ${line}\n`).join('')]),
      ),
      'lit.cfg.json':
        '{ "features": { "red": true, "blue": false }, "substitutions": { "%{greeting}": "hello" } }',
      'lit.cfg': [
        'import lit.formats',
        'config.name = "parity"',
        'config.suffixes = [".test"]',
        'config.test_format = lit.formats.ShTest(True)',
        'config.available_features.add("red")',
        'config.substitutions.append(("%{greeting}", "hello"))',
        // lit leaves `not` to LLVM's tools.
        `config.environment["PATH"] += ":${join(ROOT, 'bin/lit')}"`,
      ].join('\n'),
    });
    const { report } = await runReport([folder]);
    for (const { id, status } of report.results)
      verdicts[/([^/]+)\.test$/.exec(id)![1]!] = { infocheck: status };
    await run(locate('lit')!, [folder, '-o', join(folder, 'lit.json')]);
    for (const { name, code } of JSON.parse(readFileSync(join(folder, 'lit.json'), 'utf8')).tests) {
      verdicts[/:: (.*)\.test$/.exec(name)![1]!]!.lit = code;
    }
  });

  for (const [name, [verdict]] of Object.entries(SAME)) {
    it(`agree on ${name}`, () => expect(verdicts[name]).to.eql({ infocheck: verdict, lit: verdict }));
  }
  for (const [name, [lit, infocheck]] of Object.entries(STRICTER)) {
    it(`differ on ${name}`, () => expect(verdicts[name]).to.eql({ infocheck, lit }));
  }
});
