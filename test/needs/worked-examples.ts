import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { BIN, ROOT, run } from '../support/cli.ts';

/** Runs each `$ command` of a page's console blocks. Its output must hold the lines that follow, in order. */
export function itRunsTheExamplesOf(page: string) {
  const text = readFileSync(join(ROOT, page), 'utf8');
  const examples = [...text.matchAll(/^```console\n\$ ((?:.*\\\n)*.*)\n([^]*?)^```/gm)];
  it(`${page} has a worked example`, () => expect(examples).not.to.be.empty);
  for (const [, command = '', shown = ''] of examples) {
    it(`${page}: ${command.split('\n')[0]}`, async () => {
      const script = `infocheck() { "${process.execPath}" "${BIN}" "$@"; }; ${command}`;
      const { stdout, stderr } = await run('sh', ['-c', script]);
      expect(stderr).to.equal('');
      let rest = stdout.replace(/\s+/g, ' ');
      for (const line of shown.split('\n').filter((one) => !/^\s*(\.\.\.)?$/.test(one))) {
        const words = line.trim().replace(/\s+/g, ' ');
        expect(rest).to.include(words);
        rest = rest.slice(rest.indexOf(words) + words.length);
      }
    });
  }
}
