import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, ROOT, run, scratchDir } from '../support/cli.ts';
import { STRICT } from '../support/repro.ts';

const COMPILERS = {
  'nvidia-h100': 'cc',
  'i386-pocl-3.1': 'i686-linux-gnu-gcc',
  's390x-clover': 's390x-linux-gnu-gcc',
  'windows-pocl-3.1': 'x86_64-w64-mingw32-gcc',
};

describe("the reproducers of another machine's recording", () => {
  for (const [name, compiler] of Object.entries(COMPILERS)) {
    it(`compile without a warning for ${name}`, async function () {
      this.timeout(300_000);
      if ((await run('sh', ['-c', `command -v ${compiler}`])).status !== 0) this.skip();
      const cwd = scratchDir();
      const recording = join(ROOT, `fixtures/recordings/${name}.json.gz`);
      expect((await infocheck(['repro', 'all', '--from', recording, '-o', cwd])).stderr).to.equal('');
      const files = readdirSync(cwd);
      expect(files).not.to.eql([]);
      expect(await run(compiler, [...STRICT, '-c', ...files], { cwd })).to.include({ status: 0, stderr: '' });
    });
  }
});
