/** Plants faults in a driver, and holds the results to what a table expects. */
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { loadRecording } from '../../runner/cli/recording.ts';
import type { Fault as Kind } from '../../runner/report/failure.ts';
import type { Report, Result } from '../../runner/report/model.ts';
import { LEGAL_DEVICES, type LegalName } from '../legal/devices.ts';
import { legalDriver } from '../legal/play.ts';
import { idsMatching, runReport, unexpected } from '../support/cli.ts';
import { driver, type DriverName } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { liveRecording, replay, type Editable } from '../support/replay.ts';

/**
 * A key is a pattern of whole ids, less `opencl/`. Each such check that applies must have this kind of
 * failure, or one of these kinds. A regular expression is for a message that no kind tells apart.
 */
type Expected = Record<string, Kind | Kind[] | RegExp>;

/** One run. */
export interface Planted {
  title: string;
  /** The real driver; PoCL 3.1 by default. */
  wraps?: DriverName;
  /** A legal device to plant the faults in. */
  plays?: LegalName;
  env?: Record<string, string>;
  args?: string[];
  faults?: Fault[];
  /** For a fault that no driver can plant, such as the loader's: the run is edited and judged again. */
  edit?(records: Editable): void;
  fails?: Expected;
  crashes?: Expected;
  hangs?: Expected;
  warns?: Expected;
  passes?: string[];
  /** Checks of which none may fail, unless it does on the real driver too. */
  spares?: string[];
}

interface Table {
  default: Planted[];
  /** Patterns of the ids that no planted fault can break. */
  OUT_OF_REACH?: string[];
}

/** The files of planted/, by name. */
export async function plantedTables(): Promise<Record<string, Table>> {
  const folder = join(import.meta.dirname, 'planted');
  const tables: Record<string, Table> = {};
  for (const file of readdirSync(folder)) tables[basename(file, '.ts')] = await import(join(folder, file));
  return tables;
}

export const realDriverOf = ({ plays, wraps = 'pocl-3.1' }: Planted) =>
  plays ? LEGAL_DEVICES[plays].wraps : wraps;

export const FULL_SIZE = ['--param', 'full-size=true'];
export const TWO_DEVICES = { POCL_DEVICES: 'pthread pthread' };

const STATUSES = { fails: 'FAIL', crashes: 'CRASH', hangs: 'TIMEOUT', warns: 'WARN' } as const;

const expectationsOf = (planted: Planted) =>
  Object.entries(STATUSES).flatMap(([field, status]) =>
    Object.entries(planted[field as keyof typeof STATUSES] ?? {}).map(([pattern, wanted]) => ({
      pattern,
      status,
      wanted,
    })),
  );

/** The patterns of all the ids that a run is about. */
export function patternsOf(planted: Planted): string[] {
  const { passes = [], spares = [] } = planted;
  return [...expectationsOf(planted).map(({ pattern }) => pattern), ...passes, ...spares];
}

export async function runPlanted(planted: Planted): Promise<Report> {
  const { wraps = 'pocl-3.1', plays, faults, edit, args = [] } = planted;
  const { icd, env } = plays
    ? legalDriver(plays, faults)
    : faults
      ? faultyDriver(faults, { wraps })
      : driver(wraps);
  const flags = ['--icd', icd, '--filter', idsMatching(patternsOf(planted).join('|')), ...args];
  const { report, reportFile } = await runReport(flags, { env: { ...env, ...planted.env } });
  // The recorded verdicts must not stand in where an edit calls for other evidence.
  return edit ? replay({ ...(await loadRecording(reportFile)), results: [] }, edit) : report;
}

function shows({ failures = [], message = '' }: Result, wanted: Expected[string]): boolean {
  if (wanted instanceof RegExp) return [{ message }, ...failures].some((one) => wanted.test(one.message));
  return failures.some(({ fault }) => [wanted].flat().includes(fault));
}

const told = ({ id, status, failures = [], message = '' }: Result) =>
  `${id}: ${status} [${failures.map(({ fault }) => fault)}] ${message}`;

/** Gives the ids that caught a fault as expected, and a line for each expectation that was not met. */
export async function plant(planted: Planted): Promise<{ caught: string[]; unmet: string[] }> {
  const report = await runPlanted(planted);
  const caught: string[] = [];
  const unmet: string[] = [];
  const judged = (pattern: string) => {
    const found = report.results.filter(
      ({ id, status }) => status !== 'UNSUPPORTED' && id.match(idsMatching(pattern)),
    );
    if (found.length === 0) unmet.push(`${pattern}: no such check applies`);
    return found;
  };

  for (const { pattern, status, wanted } of expectationsOf(planted)) {
    const results = judged(pattern);
    const ids = results
      .filter((result) => result.status === status && shows(result, wanted) && result.citations?.length)
      .map(({ id }) => id);
    caught.push(...ids);
    // With two devices, a fault may show on one alone.
    const missed = results.filter(({ id }) => !ids.includes(id));
    unmet.push(...missed.map((result) => `wanted ${status} [${wanted}], got ${told(result)}`));
  }

  const notPassing = (planted.passes ?? []).flatMap(judged).filter(({ status }) => status !== 'PASS');
  unmet.push(...notPassing.map((result) => `wanted PASS, got ${told(result)}`));

  for (const pattern of planted.spares ?? []) {
    const known = unexpected(await liveRecording(planted.wraps ?? 'pocl-3.1')).map(({ id }) => id);
    const alarms = unexpected({ ...report, results: judged(pattern) }).filter(
      ({ id }) => !known.includes(id),
    );
    unmet.push(...alarms.map((result) => `false alarm: ${told(result)}`));
  }
  return { caught, unmet };
}
