/**
 * Plants faults and legal oddities in PoCL 3.1, one a run, and counts those that newly fail a case.
 * Usage: npx tsx bench/faults/main.ts [REGEX], where REGEX chooses by kind or description.
 */
import { availableParallelism } from 'node:os';
import { inspect } from 'node:util';
import { failsTheRun } from '../../runner/report/model.ts';
import { runReport, unexpected } from '../../test/support/cli.ts';
import { faultyDriver, type Fault } from '../../test/support/faulty-driver.ts';
import { CLAIMS } from './claims.ts';
import { LEGAL } from './legal.ts';
import { MALFORMED } from './malformed.ts';
import type { Plant } from './plant.ts';
import { UNCAUGHT } from './uncaught.ts';
import { UNTRUE } from './untrue.ts';

interface Trial {
  name: string;
  faults: Fault[];
  isLegal: boolean;
}

function trialsOf(kinds: Record<string, Plant[]>, isLegal: boolean): Trial[] {
  const describe = (plant: Plant): string =>
    inspect(plant, { depth: 4, breakLength: Infinity, compact: true, maxStringLength: 40 });
  return Object.entries(kinds).flatMap(([kind, plants]) =>
    plants.map((plant) => ({ name: `${kind}: ${describe(plant)}`, faults: [plant].flat(), isLegal })),
  );
}

/** Each failing case with its kind of fault, since a result may fail already for another reason. */
async function failingCases(faults: Fault[], args: string[] = []): Promise<string[]> {
  const { icd, env } = faultyDriver(faults);
  const { report } = await runReport(['--icd', icd, '-q', ...args], { env });
  const results = unexpected(report);
  // No plant touches start-up, so this is a broken set-up, which must not count as a catch.
  if (results.some(({ id }) => id === 'opencl/platform/starts'))
    throw new Error(`The driver did not start with ${inspect(faults)}`);
  return results.flatMap(({ id, failures = [] }) =>
    failures
      .filter(({ status }) => failsTheRun(status))
      .map((failure) => [id, failure.case, failure.fault].filter(Boolean).join(' ')),
  );
}

/** The quick core and the query's own checks catch most faults in a fraction of a whole run's time. */
async function newFailures({ faults, isLegal }: Trial, known: Set<string>): Promise<string[]> {
  const run = async (args?: string[]): Promise<string[]> =>
    (await failingCases(faults, args)).filter((failure) => !known.has(failure));
  const { query } = faults[0]!;
  const own = `^opencl/(platform|device)/|/${query}\\b`;
  const early = isLegal || !query ? [] : await run(['--filter', own]);
  return early.length > 0 ? early : run();
}

const chosen = new RegExp(process.argv[2] ?? '');
const trials = [
  ...trialsOf({ ...UNTRUE, ...MALFORMED, ...CLAIMS, ...UNCAUGHT }, false),
  ...trialsOf(LEGAL, true),
].filter(({ name }) => chosen.test(name));
const known = new Set(await failingCases([]));
const flagged = new Set<Trial>();
const waiting = trials.values();

async function work(): Promise<void> {
  for (const trial of waiting) {
    const cases = await newFailures(trial, known);
    if (cases.length > 0) flagged.add(trial);
    const [ifFlagged, ifClean] = trial.isLegal ? ['FALSE ALARM', 'clean'] : ['caught', 'MISSED'];
    console.log(
      cases.length > 0
        ? `${ifFlagged} ${trial.name} by ${cases[0]} (${cases.length})`
        : `${ifClean} ${trial.name}`,
    );
  }
}
await Promise.all(Array.from({ length: 3 * availableParallelism() }, work));

for (const isLegal of [false, true]) {
  const group = trials.filter((trial) => trial.isLegal === isLegal);
  const count = group.filter((trial) => flagged.has(trial)).length;
  console.log(`${isLegal ? 'False alarms' : 'Caught'}: ${count} of ${group.length}`);
}
