/** `npm run bench`. docs/comparison.md has the method. */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { timeCommands } from './commands.ts';
import { timeTargets } from './targets.ts';
import { printRow } from './workbench.ts';

const { values } = parseArgs({ options: { cts: { type: 'string' }, only: { type: 'string' } } });

printRow('Work', 'infocheck', 'Against', 'Result');
if (values.only !== 'commands') timeTargets(values.cts && resolve(process.env.INIT_CWD ?? '.', values.cts));
if (values.only !== 'targets') timeCommands();
