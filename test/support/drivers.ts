import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from './paths.ts';
import { isFromConda, locate, type Prerequisite } from './prerequisites.ts';
import { skip } from './skips.ts';

export { condaPrefix, locate } from './prerequisites.ts';
export { skip };

export const DRIVER_NAMES = [
  'pocl-3.1',
  'rusticl',
  'clover',
  'clover-llvmpipe',
  'oclgrind',
  'pocl-5.0',
  'pocl-6.0',
  'pocl-7.1',
  'intel-2025',
  'intel-2026',
] as const satisfies Prerequisite[];
export type DriverName = (typeof DRIVER_NAMES)[number];

/** Mesa's drivers show their software device only when asked to. */
const SETTINGS: Partial<Record<DriverName, Record<string, string>>> = {
  rusticl: { RUSTICL_ENABLE: 'llvmpipe' },
  'clover-llvmpipe': { LP_CL: '1' },
};

export interface Driver {
  name: string;
  /** The driver's library, for `--icd`. */
  icd: string;
  /** What to add to the environment of a program that uses it. */
  env: Record<string, string>;
}

/** A real driver. Call `need` before using it: `icd` names no file if it is not installed. */
export function driver(name: DriverName): Driver {
  const found = locate(name);
  const icd = found && isFromConda(name) ? readFileSync(found, 'utf8').trim() : found;
  return {
    name,
    icd: icd ?? `${name}-is-not-installed.so`,
    env: SETTINGS[name] ?? {},
  };
}

export const DRIVERS = Object.fromEntries(DRIVER_NAMES.map((name) => [name, driver(name)])) as Record<
  DriverName,
  Driver
>;

/** An environment in which exactly these drivers are registered with the ICD loader. */
export function registered(...drivers: Pick<Driver, 'icd' | 'env'>[]): Record<string, string> {
  const vendors = scratchDir();
  drivers.forEach(({ icd }, index) => writeFileSync(join(vendors, `driver-${index}.icd`), `${icd}\n`));
  return Object.assign({ OCL_ICD_VENDORS: `${vendors}/` }, ...drivers.map(({ env }) => env));
}

/** Skips the test, or from a `before` hook the suite, unless all are installed. */
export function need(context: Mocha.Context, ...names: (Prerequisite | 'faulty-driver')[]): void {
  const missing = names
    .flatMap((name): Prerequisite[] => (name === 'faulty-driver' ? ['cc', 'headers', 'pocl-3.1'] : [name]))
    .filter((name) => !locate(name));
  if (missing.length > 0) skip(context, `needs ${missing.join(', ')}`);
}
