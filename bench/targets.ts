/** The speed targets, on Debian's PoCL. */
import { spawnSync } from 'node:child_process';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import { DRIVER_NAMES, DRIVERS, locate } from '../test/support/drivers.ts';
import { ctsInfoTests, piglitInfoTests } from './peers.ts';
import { medians, type Contender, type Invocation } from './timing.ts';
import { contender, infocheck, newFolder, printRow, seconds, withDrivers } from './workbench.ts';

const FULL_RUN = infocheck('--backend', 'opencl');
const NODE: Invocation = [process.execPath, '-e', '0'];
const CORE_SUITES = ['platform', 'device', 'context', 'queue'].map(
  (name) => `${PACKAGE_ROOT}/suites/opencl/${name}`,
);
const QUICK_ROUNDS = 21;
const pocl = withDrivers(DRIVERS['pocl-3.1'].icd);

function cold(invocations: Invocation[]): Contender {
  return { invocations, environment: () => ({ ...pocl, POCL_CACHE_DIR: newFolder() }) };
}

function againstPeer(
  peer: string,
  invocations: Invocation[],
  targets?: { warm: number; cold: number },
): void {
  const times = {
    warm: medians([contender(pocl, FULL_RUN), contender(pocl, ...invocations)], 5),
    cold: medians([cold([FULL_RUN]), cold(invocations)], 3, { warmUp: false }),
  };
  for (const cache of ['warm', 'cold'] as const) {
    const [ours = 0, theirs = 0] = times[cache];
    const result = `${(theirs / ours).toFixed(1)} times faster${targets ? ` (target ${targets[cache]})` : ''}`;
    const isMet = targets && theirs / ours >= targets[cache];
    printRow(`Full run, ${cache} kernel cache`, seconds(ours), `${peer} ${seconds(theirs)}`, result, isMet);
  }
}

function againstFloor(work: string, ours: Invocation, floor: Invocation[], most: number): void {
  const [own = 0, least = 0] = medians([contender(pocl, ours), contender(pocl, ...floor)], QUICK_ROUNDS);
  const result = `${(own / least).toFixed(2)} times the floor (target ${most})`;
  printRow(work, seconds(own), `floor ${seconds(least)}`, result, own / least <= most);
}

function npmOverhead(): void {
  const npm: Invocation = ['npm', '--prefix', PACKAGE_ROOT, 'test', '--', '--backend', 'opencl'];
  const [through = 0, direct = 0] = medians([contender(pocl, npm), contender(pocl, FULL_RUN)], 7);
  const result = `${seconds(through - direct)} more (target 0.4)`;
  printRow(
    'npm test -- --backend opencl',
    seconds(through),
    `the command ${seconds(direct)}`,
    result,
    through - direct < 0.4,
  );
}

function peakMemory(): void {
  const probe = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const [node, ...args] = infocheck('--json', `${newFolder()}/report.json`);
  const { stderr } = spawnSync(node, ['--import', probe, ...args], {
    env: { ...process.env, ...pocl },
    encoding: 'utf8',
  });
  const megabytes = (Number(stderr) * 1024) / 1e6;
  printRow(
    'Peak memory of the judging process',
    `${megabytes.toFixed(0)} MB`,
    '',
    '(target 150)',
    megabytes < 150,
  );
}

function allDrivers(): void {
  const libraries = DRIVER_NAMES.filter((name) => name !== 'clover' && locate(name)).map(
    (name) => DRIVERS[name].icd,
  );
  const environment = withDrivers();
  const runOf = (some: string[]): Invocation => infocheck(...some.flatMap((library) => ['--icd', library]));
  const singly = contender(environment, ...libraries.map((library) => runOf([library])));
  const [together = 0, sum = 0] = medians([contender(environment, runOf(libraries)), singly], 3);
  const result = `${(together / sum).toFixed(2)} of their sum (target 0.6)`;
  printRow(
    `${libraries.length} drivers in one run`,
    seconds(together),
    `singly ${seconds(sum)}`,
    result,
    together / sum <= 0.6,
  );
}

export function timeTargets(ctsFolder: string | undefined): void {
  if (ctsFolder) againstPeer('CTS', ctsInfoTests(ctsFolder), { warm: 5, cold: 10 });
  else printRow('Full run against the CTS', '', 'needs --cts FOLDER');
  const piglit = piglitInfoTests();
  if (piglit.length > 0) againstPeer('piglit', piglit);
  const floor: Invocation[] = [NODE, ['clinfo', '-l']];
  againstFloor(
    'Platform, device, context and queue suites',
    infocheck('--backend', 'opencl', ...CORE_SUITES),
    floor,
    4,
  );
  againstFloor('list', infocheck('list'), floor, 2.5);
  againstFloor('select', infocheck('select', '--type', 'cpu'), floor, 2.5);
  againstFloor('--help', infocheck('--help'), [NODE], 2);
  againstFloor('--version', infocheck('--version'), [NODE], 2);
  npmOverhead();
  peakMemory();
  allDrivers();
}
