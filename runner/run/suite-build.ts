/** Compiles suite files, with what they import, to CommonJS. The build and the runner share it. */
import type { BuildOptions } from 'esbuild';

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
