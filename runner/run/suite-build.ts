/** Compiles suite files, with what they import, to CommonJS. The build and the runner share it. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { BUNDLED_SUITES } from '../paths.ts';

/** The modules that the runner provides, so that a suite file needs none installed. */
export const PROVIDED_MODULES = ['infocheck', 'chai', 'mocha'] as const;

export const SUITE_BUILD: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: [...PROVIDED_MODULES],
  // A project's own path mappings must not pull in a second copy of the runner.
  tsconfigRaw: {},
  logLevel: 'silent',
};

/** Changes with any module under suites/. File times would not do, since installing changes them. */
export function digestOfSuites(): string {
  const names = readdirSync(BUNDLED_SUITES, { recursive: true, encoding: 'utf8' });
  const hash = createHash('sha256');
  // An editor's lock file starts with a dot, and may be a link to nowhere.
  for (const name of names.filter((name) => /(^|\/)[^./][^/]*\.([cm]?[jt]s|json)$/.test(name)).sort())
    hash.update(name).update(readFileSync(join(BUNDLED_SUITES, name)));
  return hash.digest('hex');
}
