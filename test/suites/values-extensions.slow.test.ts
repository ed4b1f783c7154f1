import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, resultOf, runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { addsExtensions } from '../support/faulty-driver/shorthand.ts';
import { scratchDir } from '../support/paths.ts';

function schemaWith(extensions: object) {
  const file = join(scratchDir(), 'acme.json');
  const schema = { 'x-entry-point': 'clGetDeviceInfo', 'x-extensions': extensions, properties: {} };
  writeFileSync(file, JSON.stringify(schema));
  return ['--schema', file];
}

describe("the promises of a user's own extension", () => {
  before(function () {
    need(this, 'pocl-3.1', 'faulty-driver');
  });

  it('are tried like those of a registered one', async () => {
    const promises = { needs: ['cl_acme_base'], functions: ['clTuneACME'], macro: true };
    const { icd, env } = faultyDriver(addsExtensions('cl_acme_widgets'));
    const args = ['--icd', icd, ...schemaWith({ cl_acme_widgets: promises }), '--filter', 'cl_acme'];
    const { report } = await runReport(args, { env });
    for (const kind of ['device/dependency', 'device/functions', 'compiler/macro'])
      expect(resultOf(report, `opencl/${kind}/cl_acme_widgets`).status, kind).to.equal('FAIL');
  });

  for (const [extensions, cause] of [
    [{ cl_acme_widgets: { needs: ['imagse'] } }, 'unknown feature imagse'],
    [{ cl_acme_widgets: { function: ['clTuneACME'] } }, 'function'],
    [{ 'cl_x)\n#error': { macro: true } }, "an extension's name"],
    [{ cl_khr_fp16: { macro: false } }, 'already in the catalogue'],
  ] as const) {
    it(`are refused with "${cause}"`, async () => {
      const { status, stderr } = await infocheck([
        '--icd',
        driver('pocl-3.1').icd,
        ...schemaWith(extensions),
      ]);
      expect([status, stderr.includes(cause)], stderr).to.eql([2, true]);
    });
  }
});
