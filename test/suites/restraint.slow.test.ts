import { expect } from 'chai';
import { idsMatching, runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { evidenceOf, liveRecording } from '../support/replay.ts';

describe('a default run', () => {
  for (const name of ['pocl-3.1', 'rusticl'] as const) {
    it(`gives ${name} no buffer of more than 256 MiB to fill`, async function () {
      need(this, name);
      const device = (await liveRecording(driver(name))).devices.at(-1)!;
      const buffers = evidenceOf(device).filter(
        ({ call, status }) => call === 'clCreateBuffer' && status === 0,
      );
      // A size that another step gave is that of a program's binary.
      const sizes = buffers.map(({ args }) => Number(args[2])).filter(Number.isFinite);
      expect(Math.max(...sizes)).to.be.within(2 ** 27, 2 ** 28);
    });
  }

  it("says why it cannot ask about another API's objects", async function () {
    need(this, 'faulty-driver');
    const { icd } = faultyDriver([
      { query: 'CL_DEVICE_EXTENSIONS', append: ' cl_khr_gl_sharing cl_khr_d3d11_sharing' },
    ]);
    const filter = idsMatching('.*/value/CL_(GL_MIPMAP_LEVEL|CONTEXT_D3D11_.*)');
    const { results } = (await runReport(['--icd', icd, '--filter', filter])).report;
    expect(results.map(({ status }) => status)).to.eql(['UNSUPPORTED', 'UNSUPPORTED']);
    for (const { message } of results) expect(message).to.match(/OpenGL texture|Direct3D device/);
  });
});
