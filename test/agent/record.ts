/** `npx tsx test/agent/record.ts [NAME...]` makes the recordings and baselines of the foreign targets. */

import { join } from 'node:path';

import { infocheck, mustRun, scratchDir } from '../support/cli.ts';
import { addKnownReasons } from './reasons.ts';
import { agentCommand, EMULATED_DEADLINE, FOREIGN_TARGETS, type ForeignName } from './targets.ts';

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
  await addKnownReasons(name);
}
