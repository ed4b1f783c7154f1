import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { loadRecording } from '../../runner/cli/recording.ts';
import { commentLines, cString, wrapped } from '../../runner/core/repro/c-text.ts';
import { neededSource } from '../../runner/opencl/repro/kernels.ts';
import { claimsBehind } from '../../runner/core/repro/claims.ts';
import type { Evidence } from '../../runner/opencl/recipe.ts';
import { renderBugReport } from '../../runner/report/bug-report.ts';
import { findingsInFull } from '../../runner/report/findings/index.ts';
import type { Report } from '../../runner/report/model.ts';
import { isFault, ownStatus } from '../../runner/report/results.ts';
import { resultOf, ROOT } from '../support/cli.ts';
import { sourceFor } from '../support/repro.ts';

const WRONG_SIZE = 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';
const lineCount = (source: string) => source.trimEnd().split('\n').length;

describe("a reproducer's text", () => {
  let report: Report;

  before(async () => {
    report = await loadRecording(join(ROOT, 'fixtures/recordings/nvidia-h100.json.gz'));
  });

  it('shows a wrong size in 100 lines, even for a driver that --icd named', () => {
    const devices = report.devices.map((record) => ({ ...record, library: 'libmydriver.so' }));
    const { title, results } = findingsInFull(report).find((one) => one.results[0].id === WRONG_SIZE)!;
    expect(lineCount(sourceFor({ ...report, devices }, results.slice(0, 1), title))).to.be.at.most(100);
  });

  it('is short and narrow for every finding, and gives queries by name', () => {
    const lengths = [];
    for (const { title, results } of findingsInFull(report)) {
      const shown = results.filter((result) => isFault(ownStatus(result)) && result.citations);
      if (shown.length === 0) continue;
      const source = sourceFor(report, shown, title);
      lengths.push(lineCount(source));
      expect(lineCount(source), title).to.be.below(650);
      expect(source).not.to.match(/^(?!\/\/ http).{125}/m);
      expect(source).not.to.match(/Info\w*\(\w+, \d{4}/);
    }
    expect(lengths.filter((length) => length >= 300).length).to.be.below(lengths.length / 10);
  });

  it('never compares with a digest', () => {
    const query = 'CL_DEVICE_NAME';
    const devices = report.devices.map((record) => ({ ...record, digested: [query] }));
    const result = resultOf(report, `opencl/device/value/${query}`);
    const citations = [{ step: `device/${query}`, facet: 'value' as const }];
    const source = sourceFor({ ...report, devices }, [{ ...result, citations }]);
    expect(source)
      .to.include('can be shown, but not compared')
      .and.not.match(/strcmp|return (GONE|PRESENT)/);
  });

  it('keeps any bytes as they are in a string, and in one comment', () => {
    const escapes: Record<string, string> = { n: '\n', t: '\t' };
    const awkward = fc.array(fc.constantFrom(...Buffer.from('"\\?n 7,/*\n\r\0é')), {
      maxLength: 400,
      size: 'max',
    });
    const property = fc.property(awkward, (numbers) => {
      const bytes = Buffer.from(numbers);
      const code = wrapped(`  puts(${cString(bytes)});`);
      const read = code
        .match(/"(?:[^"\\\n]|\\.)*"/g)!
        .map((piece) => piece.slice(1, -1))
        .join('')
        .replace(/\\([0-7]{3}|.)/g, (_, one) =>
          one.length > 1 ? String.fromCharCode(parseInt(one, 8)) : (escapes[one] ?? one),
        );
      expect(Buffer.from(read, 'latin1')).to.eql(bytes);
      expect(code).not.to.include('??');
      for (const line of commentLines(bytes.toString()))
        expect(line)
          .to.match(/^\/\/[ -~]*$/)
          .and.not.match(/\\ *$|\?\?/);
    });
    fc.assert(property, { seed: 1 });
  });

  it('rests on no more claims than make its rule apply', () => {
    const present = ['a', 'b', 'cl_x'];
    const subject = {
      has: (name: string) => present.includes(name),
      vocabulary: () => [...present, 'c', 'd'],
    };
    const behind = (when: string) => Object.fromEntries(claimsBehind(when, subject).features);
    expect(behind('true')).to.eql({});
    expect(behind('(c || a || b) && !d')).to.eql({ a: true, d: false });
    expect(behind('(a && c) || {{cl_.*}}')).to.eql({ cl_x: true });
  });

  it('leaves out other kernels only when nothing can depend on them', () => {
    const unused = Array.from({ length: 12 }, (_, index) => `kernel void unused${index}(int n) {}\n`).join(
      '',
    );
    const needed = 'kernel void callee(int n) {}\nkernel void wanted(int n) {\n  callee(n);\n}\n';
    const program = { ref: 'program' };
    const steps: Evidence[] = [
      { call: 'clBuildProgram', args: [program], status: 0 },
      { call: 'clCreateKernel', args: [program, { text: 'wanted' }], status: 0 },
    ];
    expect(neededSource(unused + needed, 'program', steps)).to.equal(needed);
    for (const other of [{ call: 'clGetProgramInfo' }, { call: 'clBuildProgram', status: -11 }] as const)
      expect(neededSource(unused + needed, 'program', [...steps, { ...other, args: [program] }])).to.equal(
        unused + needed,
      );
  });

  it("goes into a bug report in which a driver's text stays text", () => {
    const hostile = '``` @all <b>[x](y)\x1b\n# no';
    const [platform, device] = report.devices;
    const markdown = renderBugReport({
      title: hostile,
      results: [{ ...resultOf(report, WRONG_SIZE), message: hostile }],
      record: { ...device!, name: hostile },
      platform: platform!,
      rule: 'CL_DEVICE_NAME has a size.',
      version: '1.0.0',
      reproducer: { language: 'c', source: 'int main(void) {}\n', command: 'cc repro.c' },
    });
    const outsideCode = markdown.replace(/(`+)[^]*?\1/g, '');
    expect(outsideCode)
      .to.include('\nCL_DEVICE_NAME has a size.\n')
      .and.include('<https://')
      .and.not.match(/@|<b>|# no/);
    expect(markdown).to.include('```c\nint main(void) {}\n```').and.not.include('\x1b');
  });
});
