import { expect } from 'chai';
import { join } from 'node:path';
import { run } from '../support/cli.ts';
import { need, registered } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import {
  hasUnits,
  IS_SUB_DEVICE,
  isCommand,
  isKernel,
  swaps,
  TAKES_STRUCT,
} from '../support/faulty-driver/shorthand.ts';

const clinfo = (faults: Fault[], ...args: string[]) =>
  run('clinfo', args, { env: registered(faultyDriver(faults)) });

async function client(faults: Fault[], ...args: string[]) {
  const script = join(import.meta.dirname, 'client.ts');
  const env = { ...registered(faultyDriver(faults)), POCL_MAX_PTHREAD_COUNT: '4' };
  const { stdout, stderr } = await run(process.execPath, ['--import=tsx', script, ...args], { env });
  expect(stderr).to.equal('');
  return JSON.parse(stdout);
}

describe('the faulty test driver', () => {
  before(function () {
    need(this, 'faulty-driver', 'clinfo');
  });

  it('gives clinfo the values that the faults name', async () => {
    const { stdout } = await clinfo(
      [
        { query: 'CL_DEVICE_NAME', answer: 'planted', append: ' name' },
        { query: 'CL_DEVICE_GLOBAL_MEM_SIZE', answer: 2n ** 60n + 1n },
        { query: 'CL_DEVICE_SINGLE_FP_CONFIG', answer: ['CL_FP_FMA'], xor: ['CL_FP_DENORM'] },
        { query: 'CL_DEVICE_MAX_SAMPLERS', add: -1 },
        { query: 'CL_DEVICE_VENDOR_ID', status: 'CL_OUT_OF_RESOURCES' },
        { query: 'CL_DEVICE_EXTENSIONS', without: 'cl_khr_fp64' },
        { query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', without: 'cl_khr_fp64' },
        { query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', append: [{ name: 'cl_new', version: '1.2.3' }] },
      ],
      '--raw',
    );
    expect(stdout).to.match(/CL_DEVICE_NAME +planted name$/m);
    expect(stdout).to.match(/CL_DEVICE_GLOBAL_MEM_SIZE +1152921504606846977$/m);
    expect(stdout).to.match(/CL_DEVICE_SINGLE_FP_CONFIG +CL_FP_DENORM \| CL_FP_FMA$/m);
    expect(stdout).to.match(/CL_DEVICE_MAX_SAMPLERS +15$/m);
    expect(stdout).to.match(/CL_DEVICE_VENDOR_ID +<.*-5>/);
    expect(stdout).to.include('cl_new:0x402003').and.not.include('cl_khr_fp64');
  });

  it('breaks the call protocol in each way', async () => {
    // Each fault spoils the answer "abc"; then the call's size and buffer; then what the caller sees.
    const cases: [Fault, number, boolean, number, number, string][] = [
      [{}, 8, true, 0, 4, '61626300eeeeeeee'],
      [{}, 3, true, -30, 0, 'eeeeeeeeeeeeeeee'],
      [{ width: 6 }, 8, true, 0, 6, '616263000000eeee'],
      [{ nul: 'dropped' }, 8, true, 0, 3, '616263eeeeeeeeee'],
      [{ nul: 'replaced' }, 8, true, 0, 4, '61626321eeeeeeee'],
      [{ reportedSize: 2 ** 32, when: 'null-buffer' }, 0, false, 0, 2 ** 32, 'eeeeeeeeeeeeeeee'],
      [{ reportedSize: 2 ** 32, when: 'null-buffer' }, 4, true, 0, 4, '61626300eeeeeeee'],
      [{ reportedSize: { plus: -1 } }, 4, true, 0, 3, '61626300eeeeeeee'],
      [{ reportedSize: 'buffer' }, 8, true, 0, 8, '61626300eeeeeeee'],
      [{ reportedSize: 'unwritten' }, 8, true, 0, 0, '61626300eeeeeeee'],
      [{ shortBuffer: 'truncate' }, 2, true, 0, 4, '6162eeeeeeeeeeee'],
      [{ shortBuffer: 'overrun' }, 2, true, 0, 4, '61626300eeeeeeee'],
      [{ shortBuffer: 'untouched' }, 2, true, 0, 4, 'eeeeeeeeeeeeeeee'],
      [{ when: 'exact-buffer', status: -30 }, 4, true, -30, 0, 'eeeeeeeeeeeeeeee'],
      [{ when: 'larger-buffer', status: -30 }, 4, true, 0, 4, '61626300eeeeeeee'],
      [{ checksSizeWithoutBuffer: true }, 1, false, -30, 0, 'eeeeeeeeeeeeeeee'],
      [{ unwritten: 2 }, 4, true, 0, 4, '6162eeeeeeeeeeee'],
      [{ overrun: 2 }, 4, true, 0, 4, '616263000000eeee'],
      [{ pad: true }, 7, true, 0, 4, '61626300000000ee'],
      [{ drift: 'call' }, 4, true, 0, 4, '62626300eeeeeeee'],
      [{ after: 1, status: -5 }, 4, true, 0, 4, '61626300eeeeeeee'],
      [{ when: 'concurrent', status: -5 }, 4, true, 0, 4, '61626300eeeeeeee'],
      [{ device: 0, status: -5 }, 4, true, -5, 0, 'eeeeeeeeeeeeeeee'],
      [{ device: 1, status: -5 }, 4, true, 0, 4, '61626300eeeeeeee'],
    ];
    const faults = cases.flatMap(([fault], index): Fault[] => [
      { call: 'clGetDeviceInfo', query: 0x7000 + index, when: 'refused', answer: 'abc' },
      { call: 'clGetDeviceInfo', query: 0x7000 + index, correctProtocol: true, ...fault },
    ]);
    const calls = cases.map(([, size, hasBuffer], index) => [0x7000 + index, size, hasBuffer]);
    expect(await client(faults, 'ask', JSON.stringify(calls))).to.deep.equal(
      cases.map((row) => row.slice(3)),
    );
  });

  it('spoils calls that are not queries', async () => {
    expect(await client([], 'compute')).to.deep.equal({
      hugeBuffer: -61,
      sampler: 0,
      read: [11, 22],
      mapped: 11,
      unmap: 0,
    });
    const faults: Fault[] = [
      { call: 'clCreateBuffer', when: 'refused', setArgument: { index: 2, value: 64 } },
      { call: 'clCreateSampler', status: 'CL_INVALID_OPERATION' },
      { call: 'clCreateProgramWithSource', replace: ['= 11', '= PLANTED'] },
      { call: 'clBuildProgram', append: ' -DPLANTED=333' },
      { call: 'clEnqueueReadBuffer', add: 1, offset: 4 },
      { call: 'clEnqueueMapBuffer', shift: 4 },
    ];
    expect(await client(faults, 'compute')).to.deep.equal({
      hugeBuffer: 0,
      sampler: -59,
      read: [333, 23],
      mapped: 22,
      unmap: 0,
    });
  });

  it('chooses calls by the shape of their object, and by the callback that makes them', async () => {
    const [START, END] = ['CL_PROFILING_COMMAND_START', 'CL_PROFILING_COMMAND_END'];
    const { times, ...seen } = await client(
      [
        { query: 'CL_PROGRAM_NUM_DEVICES', inCallback: 'clBuildProgram', add: 1 },
        { query: 'CL_PROGRAM_NUM_DEVICES', inCallback: 'clSetEventCallback', add: 10 },
        { query: 'CL_KERNEL_NUM_ARGS', argument: TAKES_STRUCT, add: 10 },
        { query: 'CL_KERNEL_NUM_ARGS', argument: isKernel('pl*'), scale: 100 },
        { query: 'CL_DEVICE_MAX_SAMPLERS', argument: IS_SUB_DEVICE, scale: 0.5 },
        {
          query: 'CL_DEVICE_MAX_SAMPLERS',
          argument: [IS_SUB_DEVICE, { ...hasUnits(1), not: true }],
          addOf: { query: ['CL_DEVICE_PARENT_DEVICE', 'CL_DEVICE_MAX_COMPUTE_UNITS'] },
        },
        ...swaps(START, END, { argument: isCommand('CL_COMMAND_READ_BUFFER') }),
      ],
      'shapes',
    );
    expect(seen).to.eql({ programDevices: [2, 1], kernelArguments: [300, 12], samplers: [16, 8, 12] });
    expect(times.map(([start, end]) => Math.sign(end - start))).to.eql([1, -1]);
  });

  it('chooses calls by their text, flags and objects', async () => {
    const faults: Fault[] = [
      { call: 'clCreateKernel', argument: { index: 1, matches: 'other' }, crash: 'abort' },
      { call: 'clCreateSampler', argument: { index: 3, width: 4, has: 0x40 }, status: -5 },
      { call: 'clEnqueueReadBuffer', argument: { index: 1, query: 'CL_MEM_SIZE', atLeast: 64 }, add: 1 },
      { call: 'clEnqueueMapBuffer', argument: { index: 1, query: 'CL_MEM_SIZE', atLeast: 65 }, add: 1 },
    ];
    expect(await client(faults, 'compute')).to.deep.include({ sampler: -5, read: [12, 22], mapped: 11 });
  });

  it('ends the process, in a query or at start-up', async () => {
    const query = 'CL_DEVICE_NAME';
    expect(await clinfo([{ query, crash: 'abort' }], '-l')).to.include({ signal: 'SIGABRT' });
    expect(await clinfo([{ query, crash: 'sigkill' }], '-l')).to.include({ signal: 'SIGKILL' });
    expect(await clinfo([{ call: 'load', crash: 'segfault' }], '-l')).to.include({ signal: 'SIGSEGV' });
    const atStart: Fault = { call: 'clIcdGetPlatformIDsKHR', print: { text: 'bye' }, crash: 'exit' };
    expect(await clinfo([atStart], '-l')).to.include({ status: 0, stdout: 'bye' });
  });

  it('counts calls across processes when asked to', async () => {
    const env = registered(faultyDriver([{ call: 'load', crash: 'abort', times: 1, acrossProcesses: true }]));
    expect(await run('clinfo', ['-l'], { env })).to.include({ signal: 'SIGABRT' });
    expect(await run('clinfo', ['-l'], { env })).to.include({ status: 0 });
  });
});
