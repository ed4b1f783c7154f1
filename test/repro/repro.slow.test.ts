import { expect } from 'chai';
import { loadRecording } from '../../runner/cli/recording.ts';
import type { Report } from '../../runner/report/model.ts';
import { infocheck, resultOf, runReport } from '../support/cli.ts';
import { DRIVERS, need, type Driver } from '../support/drivers.ts';
import { faultyDriver, REPAIRS, type Fault } from '../support/faulty-driver.ts';
import { folderOf } from '../support/files.ts';
import { compiled, reproducerOf } from '../support/repro.ts';

const HOSTILE = '*/ "\\ ??/ %n /* \x1b[2J é';

/** One fault for each facet of a call that a result can cite. */
const FAULTS: Record<string, Fault> = {
  'device/value/CL_DEVICE_VENDOR_ID': { query: 'CL_DEVICE_VENDOR_ID', width: 8 },
  'device/value/CL_DEVICE_MAX_SAMPLERS': { query: 'CL_DEVICE_MAX_SAMPLERS', answer: 15 },
  'device/value/CL_DEVICE_LOCAL_MEM_TYPE': { query: 'CL_DEVICE_LOCAL_MEM_TYPE', answer: 9 },
  'device/value/CL_DEVICE_VENDOR': { query: 'CL_DEVICE_VENDOR', nul: 'dropped' },
  'device/value/CL_DEVICE_PRINTF_BUFFER_SIZE': {
    query: 'CL_DEVICE_PRINTF_BUFFER_SIZE',
    status: 'CL_INVALID_VALUE',
  },
  'device/value/CL_DEVICE_GLOBAL_MEM_CACHE_TYPE': { query: 'CL_DEVICE_GLOBAL_MEM_CACHE_TYPE', crash: 'exit' },
  'device/protocol/CL_DEVICE_MAX_CONSTANT_ARGS': {
    query: 'CL_DEVICE_MAX_CONSTANT_ARGS',
    shortBuffer: 'truncate',
  },
  'device/protocol/CL_DEVICE_MAX_PIPE_ARGS': { query: 'CL_DEVICE_MAX_PIPE_ARGS', overrun: 3 },
  'device/protocol/CL_DEVICE_GLOBAL_MEM_CACHE_SIZE': {
    query: 'CL_DEVICE_GLOBAL_MEM_CACHE_SIZE',
    unwritten: 2,
  },
  'device/protocol/CL_DEVICE_PROFILE': {
    query: 'CL_DEVICE_PROFILE',
    when: 'larger-buffer',
    reportedSize: 'buffer',
  },
  'device/protocol/CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE': {
    query: 'CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE',
    when: 'null-size-pointer',
    add: 1,
  },
  'device/error/unknown-name': { call: 'clGetDeviceInfo', query: 0xffffffff, status: 'CL_INVALID_DEVICE' },
  'context/value/CL_CONTEXT_NUM_DEVICES': { query: 'CL_CONTEXT_NUM_DEVICES', add: 1 },
  'context/value/CL_CONTEXT_DEVICES': { query: 'CL_CONTEXT_DEVICES', add: 64 },
};

describe('repro', () => {
  let faulty: Driver;
  let sound: Driver;
  let report: Report;

  before(async function () {
    need(this, 'faulty-driver');
    faulty = faultyDriver([
      ...REPAIRS,
      ...Object.values(FAULTS),
      { query: 'CL_DEVICE_NAME', answer: HOSTILE },
    ]);
    sound = faultyDriver(REPAIRS);
    const { reportFile } = await runReport(['--icd', faulty.icd, '--filter', '^opencl/(device|context)/']);
    report = await loadRecording(reportFile);
  });

  for (const id of Object.keys(FAULTS)) {
    it(`fails while the fault behind ${id} exists, and then passes`, async () => {
      const runOn = await reproducerOf(report, resultOf(report, `opencl/${id}`));
      const present = await runOn(faulty);
      expect(present.stdout).to.match(/expected: .*\n.*actual: /);
      expect(present.status, present.stdout).to.equal(1);
      const gone = await runOn(sound);
      expect(gone.status, gone.stdout).to.equal(0);
    });
  }

  it("shows PoCL's segmentation fault", async () => {
    const pocl = DRIVERS['pocl-3.1'];
    const { stdout, status } = await infocheck([
      'repro',
      'opencl/context/protocol/CL_CONTEXT_PROPERTIES',
      '--icd',
      pocl.icd,
    ]);
    expect(status).to.equal(0);
    const runOn = await compiled(stdout);
    expect(await runOn(pocl))
      .to.include({ status: 1 })
      .and.property('stdout')
      .include('Segmentation fault');
    expect(await runOn(sound)).to.include({ status: 0 });
  });

  it("repeats a user's own calls, and compares two answers", async () => {
    const folder = folderOf({
      'own.ts': `// RUN: %{run} %s
        import { array, eachDevice, expect, out, struct } from 'infocheck';
        eachDevice('opencl/memory', (device) => {
          const buffer = device.call('clCreateBuffer', [device.context, 'CL_MEM_READ_WRITE', 8192, null]);
          const region = struct(['size_t', 4096], ['size_t', 8]);
          const part = device.call('clCreateSubBuffer', [buffer, 0, 'CL_BUFFER_CREATE_TYPE_REGION', region]);
          const write = device.call('clEnqueueWriteBuffer', [device.queue, part, true, 0, 8, array('cl_uint', [7, 9]), 0, null, null]);
          const read = device.call('clEnqueueReadBuffer', [device.queue, buffer, true, 4096, 8, out('cl_uint[2]'), 0, null, null], { after: [write] });
          it('reads', async () => expect((await read.result()).output()).to.equal([7, 9]));
          it('offset', async () => expect(await part.ask('CL_MEM_OFFSET')).to.be.below(await buffer.ask('CL_MEM_SIZE')));
        });`,
    });
    const wrong = faultyDriver([
      { call: 'clEnqueueReadBuffer', output: 5, xor: 1 },
      { query: 'CL_MEM_OFFSET', add: 9000 },
    ]);
    for (const title of ['reads', 'offset']) {
      const { stdout, stderr } = await infocheck([
        'repro',
        `opencl/memory/own/${title}`,
        folder,
        '--icd',
        wrong.icd,
      ]);
      expect(stderr).to.equal('');
      const runOn = await compiled(stdout);
      expect([(await runOn(wrong)).status, (await runOn(sound)).status]).to.eql([1, 0]);
    }
  });

  it('says why there is no program for a pass, a mistyped id or a SYCL id', async () => {
    const refusals = {
      'opencl/device/value/CL_DEVICE_NAME': 'is PASS',
      'opencl/device/value/CL_DEVICE_NAEM': 'did you mean opencl/device/value/CL_DEVICE_NAME',
      'sycl/device/value/name': 'OpenCL result',
    };
    for (const [id, reason] of Object.entries(refusals)) {
      const { status, stderr } = await infocheck(['repro', id, '--icd', sound.icd]);
      expect([status, stderr.includes(reason)], stderr).to.eql([2, true]);
    }
  });
});
