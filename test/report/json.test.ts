import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { baselineText, parseBaseline } from '../../runner/report/baseline/file.ts';
import { updatedBaseline } from '../../runner/report/baseline/update.ts';
import { diffReports } from '../../runner/report/diff/compare.ts';
import { renderDiffMarkdown } from '../../runner/report/diff/markdown.ts';
import { UserError } from '../../runner/errors.ts';
import { renderHtml } from '../../runner/report/html/index.tsx';
import { MAX_FILE_MIB, readInputFile } from '../../runner/report/input-file.ts';
import { readReport } from '../../runner/cli/recording.ts';
import { FAULTS } from '../../runner/report/failure.ts';
import { looksLikeReport } from '../../runner/report/json.ts';
import { renderJunit } from '../../runner/report/junit.ts';
import { mergeReports } from '../../runner/report/merge.ts';
import { DEVICE_TYPES, LISTINGS, STATUSES } from '../../runner/report/model.ts';
import { renderTap } from '../../runner/report/tap.ts';
import schema from '../../schemas/report.json' with { type: 'json' };
import { scratchDir } from '../support/paths.ts';
import { damaged, fullSample, HOSTILE, mistyped, SEEDED } from './samples.ts';
import { jsonOf } from '../support/reports.ts';

const renderBaseline = (report) => baselineText(updatedBaseline(parseBaseline('', 'new.txt'), report));

function refusalOf(text) {
  try {
    readReport(text, 'a.json');
  } catch (error) {
    expect(error).to.be.instanceOf(UserError);
    return error.message;
  }
  expect.fail('it was not refused');
}

describe('the JSON report', () => {
  const text = jsonOf(fullSample());
  const edited = (edit) => {
    const report = fullSample();
    edit(report);
    return JSON.stringify(report);
  };

  it('reads back as it was written, whatever text it holds', async () => {
    expect(await readReport(jsonOf(fullSample(HOSTILE)), 'a.json')).to.deep.equal(fullSample(HOSTILE));
  });

  it('changes one line for one changed value, whatever order the values came in', () => {
    const report = fullSample();
    const device = report.devices[1];
    device.values = {
      ...Object.fromEntries(Object.entries(device.values).reverse()),
      CL_DEVICE_MAX_SAMPLERS: 8,
    };
    const lines = text.split('\n');
    const changed = jsonOf(report)
      .split('\n')
      .filter((line, index) => line !== lines[index]);
    expect(changed).to.deep.equal(['    "CL_DEVICE_MAX_SAMPLERS": 8,']);
  });

  it('takes a report with only the required fields', async () => {
    const report = await readReport(
      '{"format":1,"devices":[{"id":"a","backend":"sycl","name":"A","values":{}}],"results":[]}',
      'a.json',
    );
    expect(report).to.deep.include({ complete: true, problems: [], selection: { params: {} } });
    expect(report.devices[0]).to.deep.include({ kind: 'device', errors: {}, evidence: {} });
  });

  it('has the same names in its schema as in its type', () => {
    expect(schema.$defs.status.enum).to.deep.equal(STATUSES);
    expect(schema.$defs.deviceType.enum).to.deep.equal(DEVICE_TYPES);
    expect(schema.$defs.failure.properties.fault.enum).to.deep.equal(FAULTS);
    expect(schema.$defs.result.properties.listed.enum).to.deep.equal(LISTINGS);
  });

  it('is told from a clinfo dump, even when cut short', () => {
    expect([text, text.slice(0, 20)].map(looksLikeReport)).to.deep.equal([true, true]);
    expect(['{"platforms": [], "devices": []}', 'Number of platforms 1'].map(looksLikeReport)).to.deep.equal([
      false,
      false,
    ]);
  });

  for (const [cause, input] of [
    ['the file is empty', ' \n'],
    ['not a JSON object', '<testsuites/>'],
    ['no "format" number', '{"name": "a package"}'],
    ['format 4 is newer', '{"format": 4}'],
    ['not valid JSON on line 3', text.replace('"version"', 'version')],
    ["required property 'devices'", '{"format": 1}'],
    ['/results/0/status must be equal to one of the allowed values (PASS,', text.replace('CRASH', 'BROKEN')],
    ['unknown device nowhere', edited((report) => (report.results[0].device = 'nowhere'))],
    ['unknown platform nowhere', edited((report) => (report.devices[1].platform = 'nowhere'))],
    ['two devices have the id', edited((report) => report.devices.push(report.devices[1]))],
    ['two results for', edited((report) => report.results.push(report.results[0]))],
    ['shard 3 of 2', edited((report) => (report.selection.shard = { index: 3, count: 2 }))],
    ['nested too deeply', text.replace('"18446744073709551615"', '['.repeat(1e5) + ']'.repeat(1e5))],
  ]) {
    it(`names the file and says: ${cause}`, async () => {
      expect(refusalOf(input))
        .to.match(/^a\.json: /)
        .and.include(cause);
    });
  }

  it('is called truncated wherever it is cut', async () => {
    for (let length = 1; length < text.trimEnd().length; length++) {
      expect(refusalOf(text.slice(0, length))).to.include('truncated');
    }
  });

  it('is either refused with a message or usable by every reader, however it is damaged', async () => {
    const property = fc.asyncProperty(fc.oneof(damaged(text), mistyped(fullSample())), async (input) => {
      let report;
      try {
        report = await readReport(input, 'a.json');
      } catch (error) {
        expect(error)
          .to.be.instanceOf(UserError)
          .with.property('message')
          .that.does.not.match(/undefined|is not a function/);
        return;
      }
      const [a, b] = [
        { name: 'a', report },
        { name: 'b', report: fullSample() },
      ];
      const merged = mergeReports([a, b]);
      expect((await readReport(jsonOf(merged), 'merged')).results).to.have.length(
        report.results.length + b.report.results.length,
      );
      for (const render of [renderHtml, renderJunit, renderTap, renderBaseline])
        expect(render(report)).to.be.a('string');
      const diff = diffReports(a, b, { failOn: [], pairs: [] });
      expect(renderDiffMarkdown(diff)).to.include('infocheck');
    });
    await fc.assert(property, SEEDED);
  });
});

describe('an input file', () => {
  const fileWith = (content) => {
    const path = join(scratchDir(), 'input');
    writeFileSync(path, content);
    return path;
  };

  it('loses its byte order mark', () => {
    expect(readInputFile(fileWith('\ufeffé'))).to.equal('é');
    expect(readInputFile(fileWith(Buffer.from('\ufeffé', 'utf16le')))).to.equal('é');
  });

  it('is refused by name when it is missing or a folder', () => {
    expect(() => readInputFile('no-such.json')).to.throw(UserError, 'no-such.json: there is no such file');
    expect(() => readInputFile(scratchDir())).to.throw(UserError, 'it is a folder');
  });

  it('is refused past the size limit', () => {
    const path = fileWith('');
    truncateSync(path, MAX_FILE_MIB * 2 ** 20 + 1);
    expect(() => readInputFile(path)).to.throw(UserError, `limit of ${MAX_FILE_MIB} MiB`);
  });
});
