import { chmodSync, readdirSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { parseDirectives } from '../../runner/lit/directives.ts';
import { evaluate } from '../../runner/lit/expression.ts';
import { MalformedTest } from '../../runner/errors.ts';
import { expandCommands } from '../../runner/lit/substitutions.ts';
import { infocheck, resultOf, runReport, scratchDir } from '../support/cli.ts';
import { DRIVERS, need } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';

const statuses = (report) =>
  Object.fromEntries(report.results.map(({ id, status }) => [id.replace('host/file/', ''), status]));

describe('RUN files', () => {
  it('keep a hostile path and parameter as text, however they are quoted', async () => {
    const value = `it's "$(touch pwned)" \`id\` %s`;
    const run = ['%s', '"%s"', "'%s'"].map((path) => `RUN: test -f ${path}`);
    const folder = folderOf(
      { 'a.test': [...run, 'RUN: test %{p} = "$P"', 'RUN: test "<%{p}>" = "<$P>"'].join('\n') },
      value,
    );
    const { report } = await runReport([folder, '--param', `p=${value}`], { env: { P: value } });
    expect(statuses(report)).to.eql({ 'a.test': 'PASS' });
  });

  it('read the same when saved on Windows', async () => {
    const windows = (text: string) => `\ufeff${text.replaceAll('\n', ' \r\n')}`;
    const folder = folderOf({
      'lit.cfg.json': windows('{\n// a comment\n"features": { "red": true, },\n}'),
      'a.test': windows('REQUIRES: red\nRUN: test a = \\\nRUN: a\n'),
    });
    expect(statuses((await runReport([folder])).report)).to.eql({ 'a.test': 'PASS' });
  });

  it('take nested configs, and leave nothing beside the tests or in the temporary folder', async () => {
    const folder = folderOf({
      'lit.cfg.json':
        '{ "name": "mine", "suffixes": [".sh"], "environment": { "A": "1" }, "excludes": ["old"] }',
      'inner/lit.cfg.json': '{ "environment": { "B": "2" } }',
      'inner/a.sh': 'RUN: test $A$B = 12 && touch here %t\nRUN: sleep 600 &',
      'old/b.sh': 'RUN: false',
      'c.test': 'RUN: false',
    });
    const TMPDIR = scratchDir();
    const { report } = await runReport([folder], { env: { TMPDIR } });
    expect(statuses(report)).to.eql({ 'mine/inner/a.sh': 'PASS' });
    expect([readdirSync(`${folder}/inner`), readdirSync(TMPDIR)]).to.eql([['a.sh', 'lit.cfg.json'], []]);
  });

  it('end at their deadline, and show what a failing command printed', async () => {
    const folder = folderOf({
      'hang.test': 'RUN: sleep 600',
      'fail.test': 'RUN: true\nRUN: seq 100000; false',
      'not.test': 'RUN: not nosuch',
    });
    const { report, stdout, stderr, status } = await runReport([folder, '--timeout', '2']);
    expect(statuses(report)).to.eql({ 'fail.test': 'FAIL', 'hang.test': 'TIMEOUT', 'not.test': 'FAIL' });
    expect(stdout).to.include('RUN at line 2 ended with exit status 1').and.include('more lines');
    expect([status, stderr]).to.eql([1, '']);
  });

  it('name the line that failed and keep its last words, however much was printed', async () => {
    const folder = folderOf({
      'a.test': 'RUN: seq 100000\nRUN: seq 100000; echo last "words"; false\nRUN: true',
    });
    const { message, output } = resultOf((await runReport([folder])).report, 'host/file/a.test');
    expect(message).to.equal('RUN at line 2 ended with exit status 1');
    expect(output).to.match(/^RUN: at line 1: seq 100000\n1\n[^]+\n100000\nlast words\n$/);
    expect(output).to.have.length.below(100_000);
  });

  it('run once for each device, which they can see', async function () {
    need(this, 'pocl-3.1', 'oclgrind', 'clinfo');
    const folder = folderOf({
      'a.test': 'RUN: %{run} clinfo -l | grep -q %if opencl-3.0+ %{ Portable %} %else %{ Oclgrind %}',
      'b.test': 'REQUIRES: cl_khr_fp64 && opencl-1.2\nRUN: true',
    });
    const { report } = await runReport([
      folder,
      '--icd',
      DRIVERS['pocl-3.1'].icd,
      '--icd',
      DRIVERS.oclgrind.icd,
    ]);
    expect(report.results.map(({ status }) => status)).to.eql(['PASS', 'UNSUPPORTED', 'PASS', 'PASS']);
    expect(resultOf(report, 'opencl/file/b.test', report.devices[1]!.id).message).to.include('opencl-1.2');
  });

  for (const [config, message] of [
    ['{ "sufixes": [] }', 'did you mean suffixes'],
    ['{\n"suffixes": ".c" }', 'must be a list of strings'],
    ['{\n\n"suffixes" [] }', 'lit.cfg.json:3: not valid JSON'],
    ['[]', 'expected an object'],
  ] as const) {
    it(`refuse the config ${JSON.stringify(config)}`, async () => {
      const { status, stderr } = await infocheck([
        folderOf({ 'lit.cfg.json': config, 'a.test': 'RUN: true' }),
      ]);
      expect([status, stderr.includes(message)], stderr).to.eql([2, true]);
    });
  }

  it('give their input to the FileCheck on PATH', async () => {
    const folder = folderOf({
      'a.test': 'RUN: echo needle | FileCheck needle',
      'tools/FileCheck': '#!/bin/sh\ngrep "$1"',
    });
    chmodSync(`${folder}/tools/FileCheck`, 0o755);
    const { report } = await runReport([folder], { env: { PATH: `${folder}/tools:${process.env.PATH}` } });
    expect(statuses(report)).to.eql({ 'a.test': 'PASS' });
  });

  it('are never green when there are none', async () => {
    for (const path of [folderOf({ 'notes.txt': '' }), '/no/such/folder'])
      expect((await infocheck([path])).status).to.equal(2);
  });

  it('give a verdict or a named mistake for any text', () => {
    const pieces = [
      'RUN:',
      'DEFINE:',
      'REDEFINE:',
      'REQUIRES:',
      '%{a}',
      '=',
      '%if ',
      '%else',
      '%{',
      '%}',
      '%s',
      '%%',
      '\\',
      '\n',
      ' ',
      'a',
      '!',
      '(',
      ')',
      '&&',
      '{{',
      '}}',
      '[',
    ];
    const features = { has: () => true, vocabulary: () => ['a'] };
    const holds = (expression: string) => evaluate(expression, features) === true;
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }), (text) => {
      try {
        const { commands, requires } = parseDirectives(`${text}\nRUN: %{a}`);
        requires.forEach(holds);
        expandCommands(commands, { source: '/s', temporary: '/t', substitutions: {}, words: {}, holds });
      } catch (error) {
        expect(error).to.be.instanceOf(MalformedTest);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
