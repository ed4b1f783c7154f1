import { expect } from 'chai';
import { BIN, infocheck, resultOf, run, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { DRIVERS, need, registered } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';

const { 'pocl-3.1': pocl, oclgrind, clover } = DRIVERS;
const CORE = ['--filter', '^opencl/(platform|device|context|queue)/'];

describe('the command line', () => {
  let env: Record<string, string>;

  before(function () {
    need(this, 'pocl-3.1', 'oclgrind', 'clover', 'clinfo');
    env = { ...registered(clover, oclgrind, pocl), POCL_DEVICES: 'pthread basic' };
  });

  it("finds PoCL's faults, finishes every other check, and replays to the same results", async () => {
    const live = await runReport(['--backend', 'opencl'], { env: registered(pocl) });
    expect([live.status, live.stderr]).to.eql([1, '']);
    expect(
      resultOf(live.report, 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES').status,
    ).to.equal('FAIL');
    expect(resultOf(live.report, 'opencl/context/protocol/CL_CONTEXT_PROPERTIES').status).to.equal('CRASH');
    expect(unexpected(live.report).filter(({ status }) => status === 'UNRESOLVED')).to.eql([]);
    expect(live.stdout).not.to.include('PASS: ');
    const replayed = await runReport(['--from', live.reportFile], { env: registered() });
    expect(replayed.report.results).to.eql(live.report.results);
  });

  it('lists and selects in the order that clinfo gets from the loader', async () => {
    const theirs = (await run('clinfo', ['-l'], { env })).stdout.split('\n').filter(Boolean);
    const ours = (await infocheck(['list'], { env })).stdout.split('\n').filter(Boolean);
    expect(ours).to.have.length(theirs.length);
    theirs.forEach((line, index) => {
      const [, number, name] = /#(\d+): (.*)/.exec(line)!;
      expect(ours[index]).to.include(`${number}  ${name} (`);
    });
    expect(ours.join()).to.match(/cpu, \d+ compute units/);
    const platform = /#(\d+): Portable/.exec(theirs.join())![1];
    const selected = await infocheck(
      ['select', '--platform', 'Portable Computing Language', '--type', 'cpu'],
      { env },
    );
    expect(selected).to.include({ status: 0, stdout: `${platform} 0\n` });
    expect(await infocheck(['select', '--platform', 'Clover'], { env })).to.include({
      status: 2,
      stdout: '',
    });
  });

  it('lists a name of any length, as text', async function () {
    need(this, 'faulty-driver');
    const { icd } = faultyDriver([{ query: 'CL_DEVICE_NAME', answer: `\x1b[2J${'n'.repeat(5000)}` }]);
    for (const command of ['list', 'dump']) {
      expect((await infocheck([command, '--icd', icd])).stdout).to.include(`\\u001b[2J${'n'.repeat(5000)}`);
    }
  });

  it('dumps decoded values', async () => {
    const { stdout } = await infocheck(['dump', '--platform', 'oclgrind'], { env });
    expect(stdout)
      .to.match(/CL_DEVICE_EXECUTION_CAPABILITIES +CL_EXEC_KERNEL/)
      .and.not.include('Portable');
  });

  it('runs the selected devices, and the platform checks of a platform without one', async () => {
    const names = async (...args: string[]) =>
      (await runReport([...CORE, ...args], { env })).report.devices.map(({ name }) => name.split('-')[0]);
    expect(await names('--device', 'BASIC')).to.eql(['Portable Computing Language', 'basic']);
    expect(await names('--device', '0:0', '--device', '1:0')).to.have.length(4);
    const { report, status } = await runReport(['--platform', 'clover'], { env });
    expect([status, resultOf(report, 'opencl/platform/value/CL_PLATFORM_NAME').status]).to.eql([2, 'PASS']);
  });

  for (const [args, message] of [
    [['--platform', 'portable', '--platform', 'nvidia'], '--platform "nvidia" matches no device'],
    [['--device', '9:9'], 'matches no device'],
    [['--require', 'opencl-3.0+'], 'does not hold on Oclgrind Simulator'],
    [['--require', 'cl_khr_fp46'], 'did you mean'],
    [['--filter', 'CL_DEVICE_MAX_SAMPLRS'], 'did you mean CL_DEVICE_MAX_SAMPLERS'],
    [['--filter', '('], 'Invalid regular expression'],
    [['--backend', 'opnecl'], 'did you mean opencl'],
    [['--basline', 'x'], 'Did you mean --baseline'],
    [['lsit'], 'did you mean list'],
    [['--icd', '/no/such.so'], 'no such file'],
    [['--icd', 'libm.so.6'], 'is not an OpenCL driver'],
    [['--param', 'fullsize=true'], 'did you mean full-size'],
    [['--num-shards', '2'], 'go together'],
    [['--num-shards', '2', '--run-shard', '3'], 'from 1 to 2'],
    [['--timeout', 'soon'], 'number of seconds'],
    [['--update-baseline'], 'need --baseline'],
    [['explain', 'opencl/device/value/CL_DEVICE_NAEM'], 'did you mean opencl/device/value/CL_DEVICE_NAME'],
  ] as const) {
    it(`exits 2 on ${args.join(' ')}`, async () => {
      const quick =
        args[0].startsWith('--') && args[0] !== '--filter' ? ['--filter', 'value/CL_DEVICE_NAME$'] : [];
      const { status, stderr } = await infocheck([...args, ...quick], { env });
      expect([status, stderr.includes(message)], stderr).to.eql([2, true]);
    });
  }

  it('exits 2 with advice when there is no driver, or 77 on request', async () => {
    const none = { env: { OCL_ICD_VENDORS: scratchDir() } };
    const { status, stderr } = await infocheck(['--backend', 'opencl'], none);
    expect([status, stderr.includes('pocl-opencl-icd')]).to.eql([2, true]);
    expect(await infocheck(['--skip-if-no-device'], none)).to.include({ status: 77, stderr: '' });
  });

  it('finds a driver through OCL_ICD_FILENAMES', async () => {
    const { stdout } = await infocheck(['list'], {
      env: { OCL_ICD_VENDORS: scratchDir(), OCL_ICD_FILENAMES: oclgrind.icd },
    });
    expect(stdout).to.include('Oclgrind Simulator');
  });

  it('explains a check by its id, query or requirement', async () => {
    for (const name of ['opencl/device/value/CL_DEVICE_MAX_SAMPLERS', 'CL_DEVICE_MAX_SAMPLERS', 'MIN-16']) {
      expect((await infocheck(['explain', name])).stdout).to.match(/at least 16[^]*Applies:[^]*https:/);
    }
  });

  it('shows more or less on request', async () => {
    const shown = async (...flags: string[]) =>
      (await infocheck(['--icd', pocl.icd, '--filter', 'ENQUEUE_CAPABILITIES$', ...flags])).stdout;
    expect(await shown('-a')).to.include(
      'PASS: opencl/device/protocol/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES',
    );
    expect(await shown('-s'))
      .to.include('FAIL: ')
      .and.include('Total')
      .and.not.include('https:');
    expect(await shown('-q'))
      .to.include('https:')
      .and.not.include('Total');
    expect(await shown('--show-tests')).to.match(/^(opencl\/\S+\n)+$/);
    expect(JSON.parse(await shown('--json', '-')).format).to.equal(3);
  });

  it('respects NO_COLOR on a terminal, where it shows progress, and a closed pipe', async () => {
    const command = `${process.execPath} ${BIN} --icd ${pocl.icd} --filter device/`;
    const onTerminal = async (NO_COLOR?: string) =>
      (await run('script', ['-qec', command, '/dev/null'], { env: { NO_COLOR, TERM: 'xterm' } })).stdout;
    expect(await onTerminal())
      .to.include('\x1b[31mFAIL')
      .and.include('Testing [');
    expect(await onTerminal('1')).not.to.include('\x1b[31m');
    expect((await infocheck(command.split(' ').slice(2), { env: { CI: 'true' } })).stdout).not.to.include(
      '\x1b',
    );
    const piped = await run('bash', ['-c', `${command} -a | true; exit \${PIPESTATUS[0]}`]);
    expect(piped).to.include({ status: 1, stderr: '' });
  });
});
