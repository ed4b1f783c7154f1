import { expect } from 'chai';
import { explainCheck } from '../../runner/cli/explain-check.ts';
import { conditionInWords } from '../../runner/report/wording/conditions.ts';
import { bundledDeclarations } from '../../runner/run/declarations.ts';
import { infocheck, runReport } from '../support/cli.ts';
import { recordingFile } from '../support/replay.ts';

describe('explain', () => {
  for (const [expression, words] of [
    ['(opencl-1.0+) && (true)', ''],
    ['(images) && (images && opencl-3.0+)', 'images, and OpenCL 3.0 or later'],
    ['pipes && !custom', 'pipes, but not the custom device type'],
    ['!opencl-2.0+ && images', 'a version before OpenCL 2.0 and images'],
    ['compiler && (spirv || cl_khr_spir)', 'a compiler, and either SPIR-V or cl_khr_spir'],
    ['(images && pipes) || sub-groups', '(images and pipes), or sub-groups'],
    ['!(images || pipes)', 'the lack of either images or pipes'],
  ]) {
    it(`reads ${expression} as "${words}"`, () => expect(conditionInWords(expression)).to.equal(words));
  }

  it('says of every check what it does, when it binds and why it matters, with no feature expression', async () => {
    const texts = (await bundledDeclarations()).map(explainCheck);
    const shape = /Rule: [^]*Check: [^]*Applies: [^]*If broken: [^]*Impact: /;
    expect(
      texts
        .filter((text) => !shape.test(text) || /&&|\|\|| opencl-\d|object's history/.test(text))
        .slice(0, 3),
    ).to.eql([]);
  });

  it('gives the version from which a rule is a must', () => {
    const text = explainCheck({ id: 'opencl/a/b', rule: 'It holds.', mustSince: 'opencl-3.0', file: 'a.ts' });
    expect(text).to.include('FAIL from OpenCL 3.0, where it became a must; WARN before that.');
  });

  it('is short about a requirement that hundreds of checks cover', async () => {
    const { stdout } = await infocheck(['explain', 'CALL-08']);
    expect(stdout)
      .to.include('A call without a buffer gives the size')
      .and.match(/\d{3} checks/);
    expect(stdout.split('\n').length).to.be.below(40);
  });

  it("takes a finding's id", async () => {
    const run = ['--from', recordingFile('pocl-3.1'), '--filter', 'context/protocol/CL_CONTEXT_PROPERTIES'];
    const [{ id, title }] = (await runReport(run)).report.findings;
    expect((await infocheck(['explain', id, ...run])).stdout)
      .to.include(title)
      .and.include('-> crash: SIGSEGV')
      .and.include('Impact:');
    expect(await infocheck(['explain', 'F-00000000', ...run])).to.include({ status: 2 });
  });
});
