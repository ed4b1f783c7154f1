import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { condaPrefix, driver, type Driver, type DriverName } from './drivers.ts';
import type { Fault } from './faulty-driver/fault.ts';
import { planOf } from './faulty-driver/plan.ts';
import { CACHE, ROOT, scratchDir } from './paths.ts';
import { isFromConda } from './prerequisites.ts';

export type { Fault };

/**
 * Hides PoCL 3.1's crashes and its wrong device value; for its other faults a test needs a filter.
 * Put it first: `faultyDriver([...REPAIRS, fault])`.
 */
export const REPAIRS: Fault[] = [
  { query: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES', width: 8 },
  { query: 'CL_CONTEXT_PROPERTIES', correctProtocol: true },
  { call: 'clSetProgramSpecializationConstant', status: 'CL_INVALID_OPERATION' },
];

export interface FaultyDriverOptions {
  /** The real driver; Debian's PoCL by default. */
  wraps?: DriverName;
  /** Build with AddressSanitizer. */
  sanitize?: boolean;
}

/** A driver of its own, which behaves as the real one but for these faults. */
export function faultyDriver(
  faults: Fault[],
  { wraps = 'pocl-3.1', sanitize }: FaultyDriverOptions = {},
): Driver {
  const real = driver(wraps);
  const icd = join(scratchDir(), 'libfaulty.so');
  copyFileSync(build(sanitize ? ['-fsanitize=address'] : []), icd);
  writeFileSync(`${icd}.plan`, [real.icd, ...planOf(faults), ''].join('\n'));
  // The wrapper hides from infocheck which C++ library the real driver was built against.
  const preload = isFromConda(wraps) && { LD_PRELOAD: join(condaPrefix(wraps), 'lib/libstdc++.so.6') };
  return { name: `faulty ${wraps}`, icd, env: { ...real.env, ...preload } };
}

function build(extraFlags: string[]): string {
  const folder = join(ROOT, 'fixtures/faulty-driver');
  const files = readdirSync(folder).filter((name) => /\.[ch]$/.test(name));
  const flags = [
    '-shared',
    '-fPIC',
    '-g',
    '-Wall',
    '-fvisibility=hidden',
    '-Wl,-Bsymbolic,-z,nodelete',
    ...extraFlags,
  ];
  const hash = createHash('sha256').update(flags.join(' '));
  for (const name of files) hash.update(readFileSync(join(folder, name)));
  const library = join(CACHE, 'faulty-driver', `${hash.digest('hex').slice(0, 16)}.so`);
  if (!existsSync(library)) {
    mkdirSync(join(library, '..'), { recursive: true });
    // Renamed into place, so that tests running at once never load half a library.
    const partial = `${library}.${process.pid}`;
    const sources = files.filter((name) => name.endsWith('.c'));
    execFileSync('cc', [...flags, ...sources, '-o', partial, '-ldl', '-pthread'], { cwd: folder });
    renameSync(partial, library);
  }
  return library;
}
