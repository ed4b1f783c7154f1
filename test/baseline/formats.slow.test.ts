import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { baselineText } from '../../runner/report/baseline/file.ts';
import { parse } from '../gate/baselines.ts';
import { infocheck, ROOT, scratchDir } from '../support/cli.ts';

const fixture = (name) => readFileSync(join(ROOT, 'fixtures/formats', name));

describe('a baseline of an earlier release', () => {
  for (const name of ['1-opencl', '1-sycl', '2-opencl', '2-sycl']) {
    const text = fixture(`${name}.txt`).toString();

    it(`${name} keeps every header, comment, entry and feature`, () => {
      const wordsOf = (lines) => new Set(lines.replace(/@\S*|features:/g, '').split(/\s+/));
      expect(wordsOf(baselineText(parse(text)))).to.deep.equal(wordsOf(text));
    });

    it(`${name} passes its own report, before and after an update`, async () => {
      const [report, baseline] = ['report.json', 'known.txt'].map((file) => join(scratchDir(), file));
      writeFileSync(report, gunzipSync(fixture(`${name}.json.gz`)));
      writeFileSync(baseline, text);
      for (const flags of [[], ['--update-baseline'], []]) {
        const { status, stdout, stderr } = await infocheck([
          'merge',
          report,
          '--baseline',
          baseline,
          '-q',
          ...flags,
        ]);
        expect(status, stdout + stderr).to.equal(0);
      }
    });
  }
});
