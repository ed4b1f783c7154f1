/** The other commands, on small and large inputs. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import { loadRecording } from '../runner/cli/recording.ts';
import { renderJson } from '../runner/report/render-json.ts';
import { DRIVERS, locate } from '../test/support/drivers.ts';
import { largeReport } from './large-reports.ts';
import { medians, type Invocation } from './timing.ts';
import { contender, infocheck, newFolder, printRow, seconds, withDrivers } from './workbench.ts';

const RECORDING = join(PACKAGE_ROOT, 'fixtures/recordings/pocl-3.1.json');
const real = await loadRecording(RECORDING);
const FAULT = 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';
const RUN_FILES = 1000;
const pocl = withDrivers(DRIVERS['pocl-3.1'].icd);

function timeOf(invocation: Invocation, rounds = 3): number {
  return medians([contender(pocl, invocation)], rounds)[0] ?? 0;
}

function fileOf(text: string): string {
  const path = join(newFolder(), 'input');
  writeFileSync(path, text);
  return path;
}

function timeOneDevice(): void {
  const output = join(newFolder(), 'output');
  const commands = {
    dump: ['dump'],
    explain: ['explain', FAULT],
    repro: ['repro', FAULT],
    '--from a report': ['--from', RECORDING],
    '--from, with all four report formats': [
      '--from',
      RECORDING,
      ...['json', 'junit', 'tap', 'html'].flatMap((format) => [`--${format}`, output]),
    ],
    'diff of one device': ['diff', RECORDING, RECORDING],
  };
  for (const [work, args] of Object.entries(commands)) printRow(work, seconds(timeOf(infocheck(...args))));
}

function timeManyDevices(): void {
  const [whole = '', hundred = '', thousand = ''] = [
    largeReport(real, 100),
    largeReport(real, 100, { evidence: false }),
    largeReport(real, 1000, { evidence: false }),
  ].map((report) => fileOf(renderJson(report)));
  const commands = {
    diff: (path: string): Invocation => infocheck('diff', path, path),
    merge: (path: string): Invocation =>
      infocheck('merge', path, RECORDING, '--json', join(newFolder(), 'merged')),
  };
  for (const [name, command] of Object.entries(commands)) {
    const time = timeOf(command(whole));
    printRow(`${name} of 100 devices`, seconds(time), '', '(target 3 s)', time < 3);
    const [small, large] = [timeOf(command(hundred)), timeOf(command(thousand), 1)];
    const result = `${(large / small).toFixed(1)} times as much (target 12)`;
    printRow(
      `${name} of 1,000 devices, without evidence`,
      seconds(large),
      `100 of them ${seconds(small)}`,
      result,
      large / small <= 12,
    );
  }
  printRow('--from a report of 100 devices', seconds(timeOf(infocheck('--from', whole), 1)));
}

function timeRunFiles(): void {
  const [shell, suites] = [newFolder(), newFolder()];
  const litConfig =
    'import lit.formats\nconfig.name = "many"\nconfig.suffixes = [".test"]\nconfig.test_format = lit.formats.ShTest(True)\n';
  writeFileSync(join(shell, 'lit.cfg'), litConfig);
  for (let number = 0; number < RUN_FILES; number++) {
    writeFileSync(join(shell, `${number}.test`), `RUN: echo ${number} > %t\nRUN: grep -q ${number} %t\n`);
    writeFileSync(
      join(suites, `${number}.ts`),
      `// RUN: %{run} %s
      import { eachDevice, expect } from 'infocheck';
      eachDevice('opencl/queue', (device) => it('device', async () => expect(await device.queue.ask('CL_QUEUE_DEVICE')).to.equal(device)));`,
    );
  }
  const lit = locate('lit');
  const [ours = 0, theirs] = medians(
    [contender({}, infocheck(shell)), ...(lit ? [contender({}, [lit, shell])] : [])],
    3,
  );
  const against = theirs ? [`lit ${seconds(theirs)}`, `${(theirs / ours).toFixed(1)} times faster`] : [];
  printRow('1,000 RUN files of shell commands', seconds(ours), ...(against as [string?, string?]));
  printRow('1,000 TypeScript suite files', seconds(timeOf(infocheck(suites))));
}

export function timeCommands(): void {
  timeOneDevice();
  timeManyDevices();
  timeRunFiles();
}
