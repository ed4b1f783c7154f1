/** `npm run bench`. docs/comparison.md has the method. */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { timeAgent } from './agent.ts';
import { timeCommands } from './commands.ts';
import { timeDrivers, timePeers } from './live-runs.ts';
import { timeSavedReports } from './saved-reports.ts';
import { timeTestFiles } from './test-files.ts';
import { printRow } from './workbench.ts';

const { values } = parseArgs({
  options: { cts: { type: 'string' }, before: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const folder = (given?: string): string | undefined => given && resolve(process.env.INIT_CWD ?? '.', given);

const PARTS: Record<string, () => unknown> = {
  peers: () => timePeers(folder(values.cts)),
  drivers: () => timeDrivers(folder(values.before)),
  reports: timeSavedReports,
  commands: timeCommands,
  files: timeTestFiles,
  agent: timeAgent,
};

const chosen = values.only ?? Object.keys(PARTS);
if (!chosen.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`--only takes one of: ${Object.keys(PARTS).join(', ')}`);
printRow('Work', 'infocheck', 'Against', 'Result');
for (const name of chosen) await PARTS[name]?.();
