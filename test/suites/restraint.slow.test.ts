import { expect } from 'chai';
import type { Evidence } from '../../runner/opencl/recipe.ts';
import { idsMatching, runReport } from '../support/cli.ts';
import { need, type DriverName } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { evidenceOf, liveRecording } from '../support/replay.ts';

describe('a default run', () => {
  const largeIn = (steps: Evidence[]) =>
    steps.filter(
      ({ call, status, args }) => call === 'clCreateBuffer' && status === 0 && Number(args[2]) > 2 ** 28,
    );
  const stepsOn = async (name: DriverName) => evidenceOf((await liveRecording(name)).devices.at(-1)!);

  it('makes a buffer of more than 256 MiB on a CPU whose driver leaves it untouched, and never uses it', async function () {
    need(this, 'pocl-3.1');
    const steps = await stepsOn('pocl-3.1');
    const large = largeIn(steps).map(({ returned }) => returned);
    const uses = steps.filter(({ args = [] }) =>
      large.some((key) => JSON.stringify(args).includes(`"${key}"`)),
    );
    const harmless = ['clGetMemObjectInfo', 'clCreateImage', 'clReleaseMemObject'];
    expect([...new Set(uses.map(({ call }) => call))]).to.have.members(harmless);
  });

  it('makes no such buffer on a driver that fills it, or on a GPU', async function () {
    need(this, 'faulty-driver', 'rusticl');
    const gpu = faultyDriver([{ query: 'CL_DEVICE_TYPE', answer: ['CL_DEVICE_TYPE_GPU'] }]);
    const { report } = await runReport(['--icd', gpu.icd, '--filter', '/claim/']);
    expect(largeIn(await stepsOn('rusticl'))).to.eql([]);
    expect(largeIn(evidenceOf(report.devices.at(-1)!))).to.eql([]);
  });

  it('asks the C library for memory as macOS demands', async function () {
    need(this, 'pocl-3.1');
    const requests = (await stepsOn('pocl-3.1')).filter(({ call }) => call === 'aligned_alloc');
    expect(requests).not.to.have.length(0);
    expect(requests.filter(({ args: [alignment, size] }) => alignment < 8 || size % alignment !== 0)).to.eql(
      [],
    );
  });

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
