/** `npx tsx test/agent/record.ts [NAME...]` makes the recordings and baselines of the foreign targets. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordedDrivers } from '../../scripts/docs/known-faults.ts';
import { infocheck, mustRun, scratchDir } from '../support/cli.ts';
import { agentCommand, EMULATED_DEADLINE, FOREIGN_TARGETS, nativeOf, type ForeignName } from './targets.ts';

/** A fault that the same driver has natively gets the reason that it has there. */
function inheritReasons(name: string): void {
  const [own, native] = [name, nativeOf(name)].map((one) => recordedDrivers().find((driver) => driver.name === one));
  let text = readFileSync(own!.baseline, 'utf8');
  for (const { id, listing, mark } of own!.faults.filter(({ reason }) => !reason)) {
    const same = native?.faults.find((fault) => fault.id === id && fault.listing === listing && (fault.mark ?? mark) === mark);
    if (same?.reason) text = text.replace(`\n${id},`, () => `\n# ${same.reason}\n${id},`);
  }
  writeFileSync(own!.baseline, text);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FOREIGN_TARGETS);
for (const name of names) {
  const target = await FOREIGN_TARGETS[name as ForeignName]();
  const report = join(scratchDir(), 'report.json');
  const { status, stderr } = await infocheck([
    '--agent',
    await agentCommand(target),
    ...EMULATED_DEADLINE,
    '--json',
    report,
  ]);
  await target.close?.();
  if (status === 2) throw new Error(`${name}: ${stderr}`);
  process.stdout.write(
    await mustRun(process.execPath, ['--import', 'tsx', 'scripts/record.ts', `${name}=${report}`]),
  );
  inheritReasons(name);
}
