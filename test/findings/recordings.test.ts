import { expect } from 'chai';
import { inWords } from '../../runner/opencl/in-words.ts';
import { renderConsole } from '../../runner/report/console.ts';
import { findingsOf } from '../../runner/report/findings/index.ts';
import { SEVERITIES } from '../../runner/report/findings/model.ts';
import { resultOf } from '../support/cli.ts';
import { replay, savedRecording } from '../support/replay.ts';
import { wasJudged } from '../support/skips.ts';

// Grouping is tested on the results as they were recorded, which no change to a check can alter.
describe('the findings of real drivers', () => {
  const reports = {};
  const findingWith = (name: string, id: string) =>
    findingsOf(reports[name]).find(({ results }) => results.includes(`opencl/${id}`));

  before(async () => {
    for (const name of ['nvidia-h100', 'pocl-3.1']) reports[name] = await savedRecording(name);
  });

  it('come worst first, and hold each result that is no pass', () => {
    for (const report of Object.values(reports)) {
      const findings = findingsOf(report);
      const ranks = findings.map(({ severity }) => SEVERITIES.indexOf(severity));
      expect(ranks).to.eql(ranks.toSorted());
      expect(findings[0].severity).to.equal('crash');
      expect([...new Set(findings.flatMap(({ results }) => results))]).to.have.members(
        report.results.filter(({ status }) => !['PASS', 'UNSUPPORTED'].includes(status)).map(({ id }) => id),
      );
    }
  });

  it("join PoCL's five queries that accept a short buffer, and leave its wrong values apart", () => {
    const { title, results } = findingWith('pocl-3.1', 'command-buffer/protocol/CL_COMMAND_BUFFER_STATE_KHR');
    expect(title).to.equal('clGetCommandBufferInfoKHR accepts a buffer that is too short (5 queries)');
    expect(results.filter((id) => !id.includes('/protocol/'))).to.eql([]);
  });

  it("join NVIDIA's unenforced image limits, and nothing else with them", () => {
    const { results } = findingWith('nvidia-h100', 'image/claim/CL_DEVICE_IMAGE2D_MAX_WIDTH/exceeded');
    expect(results).to.have.length.at.least(6);
    expect(results.filter((id) => !id.startsWith('opencl/image/'))).to.eql([]);
  });

  it('have one id for one bug on two drivers', () => {
    const id = 'device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';
    expect(findingWith('nvidia-h100', id).id).to.equal(findingWith('pocl-3.1', id).id);
  });

  it('keep their ids and titles under another name of the driver', () => {
    const report = reports['pocl-3.1'];
    const devices = report.devices.map((record) => ({ ...record, name: 'Other', version: '9' }));
    expect(findingsOf({ ...report, devices })).to.eql(findingsOf(report));
  });

  it('are told with no hash, no number for a name, and no raw assertion', async () => {
    for (const saved of Object.values(reports)) {
      const report = await replay(saved);
      const text = renderConsole({ ...report, results: report.results.filter(wasJudged) }, { verbose: true });
      expect(text.replace(/\[F-\w+\]/g, '')).not.to.match(
        /-[\da-f]{10}\b|\b0x1114\b|\b4454\b|unknown-address|to have the same members|…/,
      );
    }
  });

  it('name objects as variables, and say how each was made', () => {
    const report = reports['pocl-3.1'];
    const { message, citations } = resultOf(report, 'opencl/context/protocol/CL_CONTEXT_PROPERTIES');
    const { calls } = inWords({ message, citations }, report.devices[1]);
    const [, context] = /clGetContextInfo\((\w+),/.exec(calls.at(-1).call);
    expect(calls.find(({ makes }) => makes === context).call).to.include(
      `${context} = clCreateContext(NULL, 1,`,
    );
    expect(calls.at(-1).answer).to.equal('crash: SIGSEGV');
  });
});
