import { expect } from 'chai';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../runner/report/model.ts';
import { BIN, runReport, scratchDir, start } from '../support/cli.ts';
import type { Driver } from '../support/drivers.ts';
import { faultyDriver, REPAIRS, type Fault } from '../support/faulty-driver.ts';

/** A query that no other check rests on. */
export const VICTIM = 'CL_DEVICE_ERROR_CORRECTION_SUPPORT';

/** The checks that ask one query each, and so are quick. */
export const QUERIES_ONLY = [
  '--filter',
  '^opencl/((platform|device)/(starts|shown-by|value/|protocol/)|context/protocol/)',
];

/** It is the deadline of start-up too, which a busy machine must still meet. */
export const SHORT_DEADLINE = ['--timeout', '6'];

export const spoilt = (...faults: Fault[]) => faultyDriver([...REPAIRS, ...faults]);

export function statuses(report: Report): Record<string, string> {
  return Object.fromEntries(report.results.map(({ device, id, status }) => [`${id} on ${device}`, status]));
}

/** The ids of the processes that have this text among their arguments. */
export function processesNaming(text: string): number[] {
  const names = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter(Number).filter(names).map(Number);
}

export async function eventually(what: string, holds: () => boolean): Promise<void> {
  for (let tries = 0; !holds(); tries++) {
    if (tries === 600) expect.fail(`gave up waiting until ${what}`);
    await sleep(50);
  }
}

export async function expectNothingLeft({ icd }: Driver, temporary: string): Promise<void> {
  await eventually('no process holds the driver', () => processesNaming(icd).length === 0);
  expect(readdirSync(temporary), 'temporary files').to.deep.equal([]);
}

/** Checks one driver, and that the run leaves no process or temporary file. */
export async function checkDriver(driver: Driver, args: string[] = [], env: Record<string, string> = {}) {
  const TMPDIR = scratchDir();
  const outcome = await runReport(['--icd', driver.icd, ...QUERIES_ONLY, ...args], {
    env: { ...driver.env, ...env, TMPDIR },
  });
  await expectNothingLeft(driver, TMPDIR);
  if (outcome.status !== 2) expect(outcome.stderr).to.equal('');
  return outcome;
}

/** Starts a run, and waits until its driver hangs. */
export async function startStuckRun(args: string[], where: Fault = { query: VICTIM }) {
  const driver = spoilt({ ...where, crash: 'hang', acrossProcesses: true });
  const TMPDIR = scratchDir();
  const allArgs = [BIN, '--icd', driver.icd, '--timeout', '100', ...QUERIES_ONLY, ...args];
  const running = start(process.execPath, allArgs, { env: { TMPDIR } });
  const counter = `${driver.icd}.count-${REPAIRS.length}-0`;
  await eventually('the driver hangs', () => existsSync(counter) && readFileSync(counter).some(Boolean));
  return { ...running, expectNothingLeft: () => expectNothingLeft(driver, TMPDIR) };
}
