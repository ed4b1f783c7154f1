import { expect } from 'chai';
import fc from 'fast-check';
import { UserError } from '../../runner/errors.ts';
import type { Report } from '../../runner/report/model.ts';
import { unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { replay } from '../support/replay.ts';
import { clinfo, FORMATS, read } from './dumps.ts';

const SEEDED = { seed: 1, numRuns: 200 };

const eachLine = (edit: (line: string, index: number) => string) => (text: string) =>
  text.split('\n').map(edit).join('\n');
const warned = (line: string) => `warning: libmali is 'g6p0', see "notes" {1}\n${line}`;

const HARMLESS: Record<string, (text: string) => string> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  indentation: eachLine((line) => `\t  ${line}`),
  'no indentation': eachLine((line) => line.trimStart()),
  'trailing spaces': eachLine((line) => `${line}  `),
  'a quoted mail': eachLine((line) => `> > ${line}`),
  'the times of a log': eachLine((line, index) => `2026-03-01T10:00:${index}Z ${line}`),
  colours: eachLine((line) => `\x1b[32m${line}\x1b[0m`),
  'no-break spaces': (text) => text.replaceAll('  ', '\u00a0 '),
  'blank lines': eachLine((line) => `${line}\n`),
  'prose, a fence and prompts': (text) =>
    `My {GPU} fails:\n\`\`\`console\nme@box:~$ clinfo\n${text}me@box:~$ \n\`\`\`\nThanks\n`,
  "a driver's warnings": eachLine((line, index) => (index % 7 === 0 ? warned(line) : line)),
};

/** Values as words, for pastes that lose spaces. */
function withoutSpacing({ devices }: Report) {
  return JSON.parse(JSON.stringify(devices), (_, value) =>
    typeof value === 'string' ? value.trim().replace(/ +/g, ' ') : value,
  );
}

function readOrRefuse(text: string) {
  try {
    return read(text);
  } catch (error) {
    expect(error).to.be.instanceOf(UserError);
    return undefined;
  }
}

for (const format of FORMATS) {
  describe(`a paste of clinfo --${format}`, () => {
    let text: string;
    let whole: Report;
    before(async function () {
      need(this, 'clinfo', 'pocl-3.1', 'rusticl', 'clover', 'oclgrind');
      text = await clinfo(format, 'pocl-3.1', 'rusticl', 'clover', 'oclgrind');
      whole = read(text);
    });

    it('gives each platform its own devices, or none', () => {
      const countsOf = (kind: string) => whole.devices.filter((record) => record.kind === kind);
      const platforms = countsOf('platform').map(({ id, name, evidence }) => [
        name,
        evidence['start-up'],
        countsOf('device').filter(({ platform }) => platform === id).length,
      ]);
      expect(platforms).to.have.deep.members([
        ['Portable Computing Language', { deviceCount: 1 }, 1],
        ['rusticl', { deviceCount: 1 }, 1],
        ['Oclgrind', { deviceCount: 1 }, 1],
        ['Clover', { deviceCount: 0 }, 0],
      ]);
    });

    for (const [name, edit] of Object.entries(HARMLESS)) {
      it(`reads the same with ${name}`, () => expect(read(edit(text))).to.deep.equal(whole));
    }

    const LOSSY: typeof HARMLESS = {
      'no trailing spaces': eachLine((line) => line.trimEnd()),
      'single spaces': (text) => text.replace(/ +/g, ' '),
      ...(format !== 'json' && {
        'extensions wrapped at a column': eachLine((line) =>
          /(EXTENSIONS|Extensions|FP_CONFIG|C_FEATURES) {2}/.test(line)
            ? line.replace(/.{80}(?=.)/g, '$&\n')
            : line,
        ),
        'extensions wrapped at words': eachLine((line) =>
          /(EXTENSIONS|Extensions) {2}/.test(line) ? line.replace(/(.{40,72}\S) +(?=\S)/g, '$1\n') : line,
        ),
        'its closing parts left out': (text) => text.replace(/\n+(NULL platform|\[OCLICD)[^]*/, '\n```\n'),
      }),
    };
    for (const [name, edit] of Object.entries(LOSSY)) {
      it(`reads the same words with ${name}`, () => {
        const report = read(edit(text));
        expect(report.problems).to.deep.equal([]);
        expect(withoutSpacing(report)).to.deep.equal(withoutSpacing(whole));
      });
    }

    it('has no new failure when spaces are lost or added at the ends of lines', async () => {
      const failures = async (paste: string) => unexpected(await replay(read(paste))).map(({ id }) => id);
      const expected = await failures(text);
      expect(await failures(LOSSY['no trailing spaces']!(text))).to.deep.equal(expected);
      expect(await failures(text.replace(/_PROFILE$/gm, '$& '))).to.deep.equal(expected);
    });

    it('has no new failure when a terminal cuts every line at one column', async () => {
      const failures = async (paste: string) => unexpected(await replay(read(paste))).map(({ id }) => id);
      const expected = await failures(text);
      for (const width of [80, 97, 120, 143, 181, 237]) {
        const cut = eachLine((line) => line.slice(0, width).trimEnd())(text);
        expect(expected, `at ${width}`).to.include.members(await failures(cut));
      }
    });

    it('holds only true values wherever it is cut, and says that it is cut if it lacks any', () => {
      const property = fc.property(fc.noBias(fc.nat(text.length)), (length) => {
        const cut = readOrRefuse(text.slice(0, length));
        if (!cut) return void expect(length).to.be.below(200);
        for (const { id, values, errors } of cut.devices.filter(({ id }) => !id.includes('unnamed'))) {
          const record = whole.devices.find((other) => other.id === id)!;
          expect(record.values).to.deep.include(values);
          expect(record.errors).to.include(errors);
        }
        if (cut.complete) expect(cut).to.deep.equal(whole);
        else expect(cut.problems.join()).to.match(/line \d+/);
      });
      fc.assert(property, SEEDED);
    });

    it('is read or refused, whatever the damage', () => {
      const junk = fc.oneof(
        fc.string(),
        fc.constantFrom('\n', '"', '{', '[', ']', '<', '-', '0x', '9'.repeat(30)),
      );
      const damage = fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(300), junk);
      const property = fc.property(fc.array(damage, { minLength: 20, maxLength: 60 }), (edits) => {
        const damaged = edits.reduce(
          (paste, [at, lost, added]) => paste.slice(0, at) + added + paste.slice(at + lost),
          text,
        );
        const report = readOrRefuse(damaged);
        if (report) expect(JSON.parse(JSON.stringify(report)).devices).to.have.length.above(0);
      });
      fc.assert(property, SEEDED);
    });
  });
}
