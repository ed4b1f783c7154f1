/** Whole runs on live drivers. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { DRIVERS, locate } from '../test/support/drivers.ts';
import { ctsInfoTests, piglitInfoTests } from './peers.ts';
import { medians, type Contender, type Invocation } from './timing.ts';
import { contender, infocheck, newFolder, printLimit, printRow, seconds, withDrivers } from './workbench.ts';

const WHOLE_RUN = infocheck('--backend', 'opencl');
const pocl = withDrivers(DRIVERS['pocl-3.1'].icd);

const CACHES = {
  warm: { rounds: 5, of: (invocations: Invocation[]): Contender => contender(pocl, ...invocations) },
  cold: {
    rounds: 3,
    of: (invocations: Invocation[]): Contender => ({
      invocations,
      environment: () => ({ ...pocl, POCL_CACHE_DIR: newFolder() }),
    }),
  },
};

export function timePeers(ctsFolder: string | undefined): void {
  const peers = [
    { name: 'CTS', tests: ctsFolder ? ctsInfoTests(ctsFolder) : [], targets: { warm: 8, cold: 15 } },
    { name: 'piglit', tests: piglitInfoTests(), targets: { warm: 1, cold: 1 } },
  ];
  if (!ctsFolder) printRow('Whole run against the CTS', '', 'needs --cts FOLDER');
  const present = peers.filter(({ tests }) => tests.length > 0);
  for (const cache of ['warm', 'cold'] as const) {
    const { rounds, of } = CACHES[cache];
    const contenders = [[WHOLE_RUN], ...present.map(({ tests }) => tests)].map(of);
    const [ours = 0, ...theirs] = medians(contenders, rounds, { warmUp: cache === 'warm' });
    present.forEach(({ name, targets }, index) => {
      const [time = 0, target] = [theirs[index], targets[cache]];
      const result = `${(time / ours).toFixed(1)} times as fast (target ${target})`;
      const work = `Whole run on PoCL 3.1, ${cache} kernel cache`;
      printRow(work, seconds(ours), `${name} ${seconds(time)}`, result, time / ours >= target);
    });
  }
}

/** `before` is another built copy of infocheck, whose time is to be halved. */
export function timeDrivers(before: string | undefined): void {
  for (const name of (['rusticl', 'intel-2026'] as const).filter((one) => locate(one))) {
    const args = ['--icd', DRIVERS[name].icd];
    const runs = [infocheck(...args)];
    if (before) runs.push([process.execPath, join(before, 'bin/infocheck.js'), ...args]);
    const environment = withDrivers();
    const [ours = 0, theirs] = medians(
      runs.map((run) => contender(environment, run)),
      3,
    );
    const work = `Whole run on ${name}`;
    if (!theirs) printRow(work, seconds(ours), 'needs --before FOLDER');
    else {
      const result = `${(ours / theirs).toFixed(2)} of that (target 0.5)`;
      printRow(work, seconds(ours), `before ${seconds(theirs)}`, result, ours / theirs <= 0.5);
    }
  }
  const [node, ...select] = infocheck('select', '--type', 'gpu');
  if (spawnSync(node, select).status !== 0) return printRow('Whole run on a GPU', '', 'needs a GPU');
  printLimit('Whole run on a GPU', medians([contender({}, infocheck('--type', 'gpu'))], 3)[0] ?? 0, 2);
}
