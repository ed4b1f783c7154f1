/** The agent's speed targets, on Debian's PoCL. */
import { compiler, throughRelay } from '../test/agent/targets.ts';
import { agentSource } from '../runner/opencl/agent/source.ts';
import { DRIVERS } from '../test/support/drivers.ts';
import { medians } from './timing.ts';
import { contender, infocheck, printLimit, printRow, seconds, withDrivers } from './workbench.ts';

export async function timeAgent(): Promise<void> {
  const agent = await compiler('cc')(agentSource());
  const pocl = withDrivers(DRIVERS['pocl-3.1'].icd);
  const ways = [[], ['--agent', agent], ['--agent', throughRelay(agent, { delayMs: 10 })]];
  const runs = ways.map((way) => contender(pocl, infocheck('--backend', 'opencl', ...way)));
  const [koffi = 0, piped = 0, distant = 0] = medians(runs, 3);
  const ratio = `${(piped / koffi).toFixed(2)} times koffi (target 1.25)`;
  printRow(
    'Whole run through the agent',
    seconds(piped),
    `koffi ${seconds(koffi)}`,
    ratio,
    piped / koffi <= 1.25,
  );
  printLimit('The same with a round trip of 20 ms', distant, 10);
}
