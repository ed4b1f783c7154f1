import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, mustRun, run, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { ENV, on, rootOf } from './support.ts';

const PLANTED = [
  'sycl/bundle/value/has_kernel_bundle',
  'sycl/device/value/is_accelerator',
  'sycl/event/unfinished/command_execution_status',
  'sycl/event/value/get_wait_list',
  'sycl/queue/value/device',
  'sycl/queue/value/is_in_order',
  'sycl/selection/value/aspect_selector',
];

describe("faults that are planted in DPC++'s functions", () => {
  const root = rootOf('2025.3.2');
  const library = join(scratchDir(), 'planted.so');
  const env = { ...ENV, POCL_DEVICES: 'pthread pthread', SYCL_ROOT: root };
  const args = [...on('2025.3.2', 'pocl-3.1'), '--filter', `^(${PLANTED.join('|')})$`];
  const plantedIn = ({ report }) =>
    [...new Set(unexpected(report).map(({ id }) => id))].filter((id) => PLANTED.includes(id));
  let planted;

  before(async function () {
    need(this, 'sycl-2025.3.2', 'g++', 'pocl-3.1');
    const source = join(import.meta.dirname, 'planted.cpp');
    const against = ['-isystem', `${root}/include`, `-L${root}/lib`, `-Wl,-rpath,${root}/lib`, '-lsycl'];
    await mustRun('g++', ['-std=c++17', '-w', '-shared', '-fPIC', source, '-o', library, ...against]);
    planted = await runReport([...args, '--launcher', `env LD_PRELOAD=${library}`], { env });
  });

  it('each fail a check that passes without them', async () => {
    expect(plantedIn(planted)).to.have.members(PLANTED);
    expect(plantedIn(await runReport(args, { env }))).to.eql([]);
  });

  for (const id of PLANTED.filter((one) => /unfinished|value\/device|selector/.test(one))) {
    it(`have a reproducer for ${id} that runs as its header says, and exits 0 without the fault`, async () => {
      const cwd = scratchDir();
      const { stdout } = await infocheck(['repro', id, '--from', planted.reportFile, '-o', '-']);
      const [, build, start] = /^\/\/ (.*) && (.*\.\/repro)$/m.exec(stdout) ?? [];
      await mustRun('bash', ['-c', `cat > repro.cpp; ${build}`], { cwd, env, input: stdout });
      const statusWith = async (preload: string) =>
        (await run('bash', ['-c', `LD_PRELOAD=${preload} ${start}`], { cwd, env })).status;
      expect([await statusWith(library), await statusWith('')]).to.eql([1, 0]);
    });
  }
});
