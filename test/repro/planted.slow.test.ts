import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { loadRecording } from '../../runner/cli/recording.ts';
import type { Expectation, Report } from '../../runner/report/model.ts';
import { infocheck, resultOf, runReport } from '../support/cli.ts';
import { DRIVERS, need, type Driver } from '../support/drivers.ts';
import { faultyDriver, REPAIRS, type Fault } from '../support/faulty-driver.ts';
import { folderOf } from '../support/files.ts';
import { compiled, reproducerOf, sourceFor } from '../support/repro.ts';

const HOSTILE = Buffer.from('*/ "\\ ??/ %n /* \x1b[2J \xff\xc3\xa9\0', 'latin1');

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

  /** The exit status of one result's reproducer on PoCL with each of these faults in turn. */
  async function statusesOn(source: string, ...faults: (Fault | Fault[])[]) {
    const runOn = await compiled(source);
    const outcomes = await Promise.all(
      faults.map((fault) => runOn(faultyDriver([...REPAIRS, fault].flat()))),
    );
    return outcomes.map(({ status }) => status);
  }

  const sourceOf = (id: string) => sourceFor(report, [resultOf(report, `opencl/${id}`)]);

  /** For a result that cites one of the device's values. */
  function sourceCiting(query: string, expected?: Expectation) {
    const citations = [{ step: `device/${query}`, facet: 'value' as const, expected }];
    return sourceFor(report, [{ ...resultOf(report, `opencl/device/value/${query}`), citations }]);
  }

  it('takes neither another wrong answer nor a refusal for a fix', async () => {
    const query = 'CL_DEVICE_MAX_SAMPLERS';
    const faults: Fault[] = [
      { query, answer: 14 },
      { query, status: 'CL_INVALID_VALUE' },
      { query, crash: 'exit' },
      { query, answer: 16 },
    ];
    expect(await statusesOn(sourceOf(`device/value/${query}`), ...faults)).to.eql([1, 2, null, 0]);
  });

  it('gives 1 for a crash of any kind, and 0 once the call returns', async () => {
    const query = 'CL_DEVICE_GLOBAL_MEM_CACHE_TYPE';
    const faults: Fault[] = [
      { query, crash: 'abort' },
      { query, crash: 'segfault' },
      { query, stackBytes: 2 ** 26 },
      { query, status: 'CL_INVALID_VALUE' },
    ];
    expect(await statusesOn(sourceOf(`device/value/${query}`), ...faults)).to.eql([1, 1, 1, 0]);
  });

  it('lets a sanitizer report a crash', async () => {
    const query = 'CL_DEVICE_GLOBAL_MEM_CACHE_TYPE';
    const runOn = await compiled(sourceOf(`device/value/${query}`), '-fsanitize=address');
    const { status, stderr } = await runOn(faultyDriver([{ query, crash: 'segfault' }]));
    expect(stderr).to.include('AddressSanitizer: SEGV').and.include('show_fault');
    expect(status).to.equal(1);
  });

  /** The program for the one fault that is planted. */
  async function sourceWith(id: string, fault: Fault, ...args: string[]) {
    const { icd } = faultyDriver([...REPAIRS, fault]);
    const { stdout, stderr } = await infocheck(['repro', `opencl/${id}`, '--icd', icd, ...args]);
    expect(stderr).to.equal('');
    return stdout;
  }

  it('holds a limit to both its minimum and its maximum', async () => {
    const query = 'CL_DEVICE_MAX_COMPUTE_UNITS';
    const schema = {
      'x-entry-point': 'clGetDeviceInfo',
      properties: { [query]: { minimum: 4, maximum: 8 } },
    };
    const file = join(folderOf({ 'mine.json': JSON.stringify(schema) }), 'mine.json');
    const source = await sourceWith(`device/value/${query}`, { query, answer: 9 }, '--schema', file);
    const faults = [9, 3, 4, 8].map((answer) => ({ query, answer }));
    expect(await statusesOn(source, ...faults)).to.eql([1, 1, 0, 0]);
  });

  it('never gives 1 once the extension is no longer listed, and minds no other change to the claims', async () => {
    const fault: Fault = { query: 'CL_DEVICE_SPIR_VERSIONS', status: 'CL_INVALID_VALUE' };
    const source = await sourceWith('device/value/CL_DEVICE_SPIR_VERSIONS', fault);
    const without = (name: string): Fault => ({ query: 'CL_DEVICE_EXTENSIONS', without: name });
    const unrelated = [without('cl_khr_fp64'), { query: 'CL_DEVICE_VERSION', append: ' nightly' }];
    const statuses = await statusesOn(
      source,
      [fault, without('cl_khr_spir')],
      [fault, ...unrelated],
      unrelated,
    );
    expect(statuses).to.eql([2, 1, 0]);
  });

  it('never gives 1 once the feature or the version behind a rule is withdrawn', async () => {
    const query = 'CL_DEVICE_MAX_SAMPLERS';
    const noImages: Fault = { query: 'CL_DEVICE_IMAGE_SUPPORT', answer: false };
    expect(await statusesOn(sourceOf(`device/value/${query}`), [{ query, answer: 0 }, noImages])).to.eql([2]);
    const refusal = FAULTS['device/value/CL_DEVICE_PRINTF_BUFFER_SIZE']!;
    const versions = ['1.1', '1.2', '3.1'].map((version) => [
      refusal,
      { query: 'CL_DEVICE_VERSION', answer: `OpenCL ${version} build 3.0` },
    ]);
    expect(await statusesOn(sourceOf(`device/value/${refusal.query}`), ...versions)).to.eql([2, 1, 1]);
  });

  it('gives 1 where the bad bytes differ in each run', async () => {
    const rows: [string, Fault, Fault][] = [
      ['CL_DEVICE_LOCAL_MEM_TYPE', { answer: 9 }, { answer: 77 }],
      ['CL_DEVICE_ENDIAN_LITTLE', { answer: 9 }, { answer: 77 }],
      ['CL_DEVICE_EXECUTION_CAPABILITIES', { xor: 1 << 20 }, { xor: 1 << 21 }],
    ];
    for (const [query, seen, other] of rows) {
      const source = await sourceWith(`device/value/${query}`, { query, ...seen });
      expect(await statusesOn(source, { query, ...other }, []), source).to.eql([1, 0]);
    }
  });

  it('tries a fault of timing repeatedly, and never calls it gone', async () => {
    const fault: Fault = { query: 'CL_PROFILING_COMMAND_QUEUED', answer: 5 };
    const source = await sourceWith('profiling/advance', fault);
    expect(await statusesOn(source, fault, { ...fault, after: 10 }, [])).to.eql([1, 1, 2]);
  });

  it("lets a driver leave unwritten what follows a name's NUL, as the check does", async () => {
    const query = 'CL_DEVICE_EXTENSIONS_WITH_VERSION';
    const lastEntry: Fault = { query, unwritten: 68 };
    const { icd } = faultyDriver([...REPAIRS, lastEntry]);
    const { stdout } = await infocheck(['repro', `opencl/device/protocol/${query}`, '--icd', icd]);
    expect(await statusesOn(stdout, lastEntry, { query, unwritten: 8 })).to.eql([1, 0]);
  });

  it('knows an answer that is not UTF-8 again, prints it escaped, and cannot judge another', async () => {
    const runOn = await compiled(sourceCiting('CL_DEVICE_NAME'));
    const { status, stdout } = await runOn(faulty);
    expect(status, stdout).to.equal(1);
    expect(stdout)
      .to.match(/^[ -~\n]*$/)
      .and.include('\\x1b[2J \\xff\\xc3\\xa9');
    expect(await runOn(sound)).to.include({ status: 2 });
  });

  it("judges a list's members: in text, in an array and in a bit field", async () => {
    const rows: [string, Expectation, Fault, Fault][] = [
      ['CL_DEVICE_EXTENSIONS', { includes: ['cl_a'] }, { answer: 'cl_ab xcl_a' }, { answer: 'cl_b  cl_a' }],
      ['CL_DEVICE_EXTENSIONS', { members: ['a', 'b'] }, { answer: 'a b c' }, { answer: 'b a ' }],
      [
        'CL_DEVICE_OPENCL_C_FEATURES',
        { excludes: ['__opencl_c_int64'] },
        { add: 0 },
        { without: '__opencl_c_int64' },
      ],
      ['CL_DEVICE_MAX_WORK_ITEM_SIZES', { members: [1, 1, 2] }, { answer: [1, 2, 2] }, { answer: [2, 1, 1] }],
      [
        'CL_DEVICE_SINGLE_FP_CONFIG',
        { includes: ['CL_FP_FMA'] },
        { answer: ['CL_FP_DENORM'] },
        { answer: ['CL_FP_FMA'] },
      ],
    ];
    for (const [query, expected, wrong, right] of rows) {
      const source = sourceCiting(query, expected);
      const faults = [wrong, right].map((fault) => ({ ...fault, query }));
      expect(await statusesOn(source, ...faults), source).to.eql([1, 0]);
    }
  });

  it('writes one short program for a finding of many queries, which is present while any of them is', async () => {
    const { icd } = faultyDriver([...REPAIRS, { call: 'clGetDeviceInfo', shortBuffer: 'truncate' }]);
    const folder = folderOf({});
    const args = ['--icd', icd, '--filter', '^opencl/device/protocol/'];
    const { stdout } = await infocheck(['repro', 'all', '-o', folder, ...args]);
    const [id] = /F-\w+/.exec(stdout)!;
    const source = readFileSync(join(folder, `${id}.c`), 'utf8');
    expect((await infocheck(['repro', id, ...args])).stdout).to.equal(source);
    expect(source.split('\n').length).to.be.below(450);
    const faults: Fault[] = [
      { query: 'CL_DEVICE_VERSION', shortBuffer: 'truncate' },
      { call: 'clGetDeviceInfo', correctProtocol: true },
    ];
    expect(await statusesOn(source, ...faults)).to.eql([1, 0]);
  });

  it('does not run on the installed driver in place of the one that --icd named', async () => {
    const runOn = await compiled(sourceOf('device/value/CL_DEVICE_MAX_SAMPLERS'));
    expect(await runOn())
      .to.include({ status: 2 })
      .and.property('stdout')
      .include('libfaulty.so');
    expect(await runOn(sound, ['0', '0'])).to.include({ status: 0 });
    expect(await runOn(sound, ['1'])).to.include({ status: 2 });
    expect(await runOn(sound, ['0', '1'])).to.include({ status: 2 });
  });

  const OTHER_KINDS: Record<string, Fault> = {
    'platform/starts': { call: 'clIcdGetPlatformIDsKHR', crash: 'segfault' },
    'device/value/CL_DEVICE_MAX_SAMPLERS': { query: 'CL_DEVICE_MAX_SAMPLERS', crash: 'hang' },
    'device/concurrent/CL_DEVICE_NAME': {
      call: 'clGetDeviceInfo',
      when: 'other-thread',
      status: 'CL_INVALID_DEVICE',
    },
  };
  for (const [id, fault] of Object.entries(OTHER_KINDS)) {
    it(`shows ${JSON.stringify(fault)}`, async () => {
      const { icd } = faultyDriver([fault]);
      const { stdout, stderr } = await infocheck(['repro', `opencl/${id}`, '--icd', icd, '--timeout', '3']);
      expect(stderr).to.equal('');
      expect(await statusesOn(stdout, fault, REPAIRS[0]!)).to.eql([1, id.includes('concurrent') ? 2 : 0]);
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

  it('says why there is no program for a pass, a mistyped id or an unknown finding', async () => {
    const refusals = {
      'opencl/device/value/CL_DEVICE_NAME': 'is PASS',
      'opencl/device/value/CL_DEVICE_NAEM': 'did you mean opencl/device/value/CL_DEVICE_NAME',
      'F-00000000': 'no finding has the id',
      CL_DEVICE_NAME: 'whole id',
      all: 'folder',
    };
    for (const [id, reason] of Object.entries(refusals)) {
      const { status, stderr } = await infocheck(['repro', id, '--icd', sound.icd]);
      expect([status, stderr.includes(reason)], stderr).to.eql([2, true]);
    }
  });
});
