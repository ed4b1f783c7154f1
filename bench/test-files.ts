/** Folders of a user's own test files. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DRIVERS, locate } from '../test/support/drivers.ts';
import { medians } from './timing.ts';
import { contender, infocheck, newFolder, printRow, seconds, withDrivers } from './workbench.ts';

const RUN_FILES = 1000;
const pocl = withDrivers(DRIVERS['pocl-3.1'].icd);

export function timeTestFiles(): void {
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
  printRow('1,000 TypeScript suite files', seconds(medians([contender(pocl, infocheck(suites))], 3)[0] ?? 0));
}
