import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { readInputFile } from '../../runner/report/input-file.ts';
import { infocheck, resultOf, runReport, scratchDir } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';

const OPTIONS_TEST = `// RUN: %{run} %s
import { check, eachDevice, expect } from 'infocheck';
const options = '-I' + process.env.HOME + '/include';
eachDevice('opencl/own', (device) =>
  check('arguments', { rule: 'The kernel has one argument.' }, async () => {
    expect(await device.makeKernel('k', 'kernel void k() {}', options).ask('CL_KERNEL_NUM_ARGS')).to.equal(1);
  }),
);`;

describe('a hidden value', () => {
  const h100 = recordingFile('nvidia-h100');
  const saved = JSON.parse(readInputFile(h100));
  const digest = saved.devices.at(-1).values.CL_DEVICE_UUID;

  it('neither meets nor misses a need', async () => {
    const args = ['--from', h100, '--filter', 'starts', '--require', `CL_DEVICE_UUID == "${digest}"`];
    const { status, stderr } = await infocheck(args);
    expect(status).to.equal(2);
    expect(stderr).to.include('is not known to hold').and.include('CL_DEVICE_UUID is hidden');
  });

  it('is not shown', async () => {
    const valuesIn = ({ stdout }) => JSON.stringify(JSON.parse(stdout).devices.map(({ values }) => values));
    for (const text of [
      (await infocheck(['dump', '--from', h100])).stdout,
      (await infocheck(['merge', h100, '--html', '-'])).stdout,
      valuesIn(await infocheck(['dump', '--from', h100, '--json', '-'])),
    ])
      expect(text).to.include('CL_DEVICE_NAME').and.not.include(digest);
  });

  it('keeps its recorded verdict', async () => {
    const id = 'opencl/device/value/CL_DEVICE_UUID';
    const { report } = await runReport(['--from', h100, '--filter', id]);
    expect(resultOf(report, id)).to.include({ status: 'PASS', notJudgedAgain: true });
  });

  it('keeps its failing case where the check also fails on others', async () => {
    const id = 'opencl/program-build/value/CL_PROGRAM_BUILD_LOG';
    const { report } = await runReport(['--from', recordingFile('pocl-5.0'), '--filter', id]);
    expect(resultOf(report, id).mark).to.include('refused').and.to.include('wrong-value@from-a-binary');
  });

  it('is not compared with one in the clear', async () => {
    const device = saved.devices.at(-1);
    const values = { ...device.values, CL_DEVICE_PCI_BUS_ID_NV: 200 };
    const hiding = (digested) => ({ ...saved, devices: [saved.devices[0], { ...device, ...digested }] });
    const cwd = folderOf({
      old: JSON.stringify(hiding({ digested: [...device.digested, 'CL_DEVICE_PCI_BUS_ID_NV'] })),
      new: JSON.stringify(
        hiding({ values, digested: device.digested.filter((one) => !/PCI_BUS_ID/.test(one)) }),
      ),
    });
    const { stdout } = await infocheck(['diff', 'old', 'new'], { cwd });
    expect(stdout).to.include('Not compared: 1 check or answer').and.include('No differences');
  });

  it('is real in a live dump, and in no report', async function () {
    need(this, 'intel-2026');
    const args = ['--icd', driver('intel-2026').icd];
    const [uuid] = /\b[\da-f]{32}\b/.exec((await infocheck(['dump', 'CL_DEVICE_UUID', ...args])).stdout);
    expect((await infocheck(['dump', ...args, '--json', '-'])).stdout).to.include(uuid);
    expect((await infocheck([...args, '--filter', 'UUID', '--json', '-'])).stdout).not.to.include(uuid);
  });
});

describe('the outputs of a run', () => {
  const FORMATS = ['json', 'junit', 'tap', 'html'];
  const outputs = FORMATS.flatMap((format) => [`--${format}`, format]);

  it("lack the home folder that a call's text named", async function () {
    need(this, 'pocl-3.1');
    const cwd = folderOf({ 'own.ts': OPTIONS_TEST });
    const args = ['own.ts', '--icd', driver('pocl-3.1').icd, ...outputs];
    expect((await infocheck(args, { cwd, env: { HOME: cwd } })).status).to.equal(1);
    for (const format of FORMATS) expect(readFileSync(join(cwd, format), 'utf8')).not.to.include(cwd);
  });

  for (const words of [
    'ssh: Could not resolve hostname zebra: Name or service not known',
    'ssh: connect to host zebra.lab port 22: Connection refused',
    'zebra@10.1.2.3: Permission denied (publickey).',
    'Connection to zebra closed by remote host.',
  ]) {
    it(`lack the names in "${words}"`, async () => {
      const cwd = scratchDir();
      const { stderr } = await infocheck(['--agent', `echo '${words}' >&2; exit 255`, ...outputs], { cwd });
      expect(stderr).to.include(words);
      for (const format of FORMATS)
        expect(readFileSync(join(cwd, format), 'utf8'))
          .to.include('exit status 255')
          .and.not.match(/zebra|10\.1\.2/);
    });
  }
});
