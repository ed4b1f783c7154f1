import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import * as api from '../../runner/api.ts';
import { ROOT, runReport } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';

const inCheck = (body: string) => `check('c', { rule: '' }, async () => { ${body}; })`;
const ruled = (fields: string) => `check('c', { rule: '', ${fields} }, () => fail('broken'))`;
const calling = (name: string, args: string) => inCheck(`await device.call('${name}', [${args}]).result()`);
const objects = (settings: string, made = 'handle: device.context', fields = '') =>
  `checkObjects(device, { object: 'context', specimens: [{ name: 'a', make: () => ({ ${made} }), ${fields} }], ${settings} })`;

/** Each line of a test file, with what its message must say. */
const MISTAKES: [line: string, words: string][] = [
  [ruled("mustSince: 'opencl-2.O'"), 'did you mean opencl-2.0+'],
  [ruled("mustsince: 'opencl-2.0'"), 'did you mean mustSince'],
  [ruled("mustSince: '2.0'"), 'unknown feature 2.0+'],
  [ruled("advisory: 'imagse'"), 'did you mean images'],
  [ruled("when: 'aspect-fp64'"), 'unknown feature aspect-fp64'],
  [ruled("when: 'CL_DEVICE_MAX_SAMPLER > 1'"), 'did you mean CL_DEVICE_MAX_SAMPLERS'],
  [ruled("titles: { wrongValue: 'x' }"), 'did you mean wrong-value'],
  ["check('c', () => {})", 'takes a title'],
  [inCheck("device.has('imagse')"), 'did you mean images'],
  [inCheck("device.platform.has('cl_khr_idc')"), 'did you mean cl_khr_icd'],
  [inCheck("device.reported('CL_MEM_SIZE')"), 'not a device query'],
  [inCheck("device.reported('CL_DEVICE_NAEM', '')"), 'CL_DEVICE_NAEM'],
  [inCheck("await device.ask('CL_DEVICE_NAEM').catch(() => {})"), 'CL_DEVICE_NAEM'],
  [inCheck("await device.ask('CL_DEVICE_NAME', 'protocl')"), 'did you mean protocol'],
  [inCheck("await device.ask({ value: 1, type: 'cl_uint', entrypoint: 'x' })"), 'did you mean entryPoint'],
  [inCheck("await device.ask('CL_MEM_SIZE')"), 'clGetMemObjectInfo must be a memory'],
  [inCheck("await device.makeKernel('k', 'k').ask('CL_KERNEL_WORK_GROUP_SIZE')"), 'kernel.with(device)'],
  [inCheck("device.makeKernel('kernel void k() {}', 'k')"), "a kernel's name, and then"],
  [inCheck("await expectStatus(device.context, 'CL_SUCESS')"), 'did you mean CL_SUCCESS'],
  [inCheck("await expectStatus(device, 'CL_SUCCESS')"), 'takes a call'],
  [inCheck('await expectStatus(device.context, ANY_EROR)'), 'did you mean ANY_ERROR'],
  [inCheck("param('ful-size')"), 'did you mean full-size'],
  [inCheck("return device.has('gpu')"), 'returned false'],
  [inCheck('await forEvery([1], (one) => one === 2)'), 'returned false'],
  [inCheck("await advise(() => readFileSync('/no/such/file'))"), 'ENOENT'],
  [inCheck("await forEvery([() => fail('x'), () => device.has('imagse')], (one) => one())"), 'imagse'],
  [inCheck("device.call('clFlush', [device.queue], { mayfail: true })"), 'did you mean mayFail'],
  [inCheck("device.call('clFlush', [device.queue], { after: [device] })"), 'can come before'],
  [inCheck("device.call('clFlush', [device.queue], { callback: [] })"), 'takes no callback'],
  [calling('clFlsh', 'device.queue'), 'did you mean clFlush'],
  [calling('clFlush', 'device.context'), 'argument 1 of clFlush must be a queue'],
  [calling('clFlush', '7'), 'must be a pointer'],
  [calling('clCreateProgramWithSource', "device.context, 1, text('x'), null"), "array('pointer', [text"],
  [calling('clCreateProgramWithSource', "device.context, 2, array('pointer', [text('x')]), null"), 'least 2'],
  [calling('clCreateProgramWithSource', "device.context, 1, array('pointer', [1]), null"), 'argument 3'],
  [calling('clCreateContext', 'null, 1, device, null, null'), 'device handles'],
  [calling('clCreateContext', "array('cl_context_properties', [1, 2]), 0, null, null, null"), 'ends in 0'],
  [calling('clCreateContext', "null, 0, null, text('f'), null"), 'the setting `callback`'],
  [calling('clCreateBuffer', "device.context, 0, 64, text('x')"), 'at least 64 bytes'],
  [calling('clCreateBuffer', 'device.context, 0, sizes(4), null'), 'must be a number'],
  [calling('clGetDeviceIDs', "device.platformHandle, 1, 4, out('cl_device_id[2]'), null"), 'at least 4'],
  [calling('clGetHostTimer', "device, out('cl_uint')"), 'cl_ulong'],
  [objects('mustbe: {}'), 'did you mean mustBe'],
  [objects("object: 'contxt'"), 'did you mean context'],
  [objects("except: ['CL_CONTEXT_DEVICE']"), 'did you mean CL_CONTEXT_DEVICES'],
  [objects("nullHandle: ['CL_INVALID_CONTEX']"), 'did you mean CL_INVALID_CONTEXT'],
  [objects('', undefined, "wen: 'gpu'"), 'did you mean when'],
  [objects('', undefined, "when: 'imagse'"), 'did you mean images'],
  [objects('', 'handle: device.context, answer: {}'), 'did you mean answers'],
  [objects('', 'handle: device.context, answers: { CL_MEM_SIZE: 1 }'), 'CL_MEM_SIZE is no query'],
  [objects('', "handle: device.context, answers: { CL_CONTEXT_DEVICES: refused('CL_NO') }"), 'CL_NO is no'],
  [
    objects(
      "object: 'device', queries: [catalogue.query('CL_DEVICE_NAME')]",
      'handle: device, answers: { CL_DEVICE_NAME: () => false }',
    ),
    'returned false',
  ],
  ['checkRoot(device, { concurent: [] })', 'did you mean concurrent'],
];

const fileOf = (line: string) => `// RUN: %{run} %s
  import { readFileSync } from 'node:fs';
  import { ${Object.keys(api)}, ANY_EROR } from 'infocheck';
  eachDevice('opencl/own', (device) => {
    ${line};
  });`;

describe('a mistake in a test file', () => {
  let results;

  before(async () => {
    const folder = folderOf(Object.fromEntries(MISTAKES.map(([line], at) => [`m${at}.ts`, fileOf(line)])));
    const args = [folder, '--from', recordingFile('pocl-3.1'), '--param', 'full-size=true'];
    ({ results } = (await runReport(args)).report);
  });

  MISTAKES.forEach(([line, words], at) =>
    it(`is UNRESOLVED, with its place: ${line}`, () => {
      const own = results.filter(({ id }) => new RegExp(`/m${at}[/.]`).test(id));
      const mistaken = own.find(({ status }) => status === 'UNRESOLVED');
      expect(mistaken?.message, JSON.stringify(own)).to.include(`m${at}.ts:5: `).and.include(words);
      expect(own.map(({ status }) => status))
        .to.not.include('FAIL')
        .and.not.include('WARN');
    }),
  );

  it("is not made of a vendor's extension that its config declares", async () => {
    const folder = folderOf({
      'own.ts': fileOf(inCheck("expect(device.has('cl_acme_thing')).to.equal(false)")),
      'lit.cfg.json': '{ "features": { "cl_acme_thing": false } }',
    });
    expect((await runReport([folder, '--from', recordingFile('pocl-3.1')])).status).to.equal(0);
  });
});

describe('the public module', () => {
  it('exports nothing that the manual leaves out', () => {
    const pages = ['writing-tests', 'sycl-suites'].map((page) => readFileSync(join(ROOT, `docs/${page}.md`)));
    const isShown = (name: string) => new RegExp(`\`(await )?${name}\\b`).test(pages.join(''));
    expect(Object.keys(api).filter((name) => !isShown(name))).to.eql([]);
  });
});
