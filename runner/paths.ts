import { join } from 'node:path';

/** The installed package. Both this file and the bundles in dist/ are one folder below it. */
export const PACKAGE_ROOT = join(import.meta.dirname, '..');

export const BUNDLED_SUITES = join(PACKAGE_ROOT, 'suites');

export const BUILT_SUITES = join(PACKAGE_ROOT, 'dist/suites.cjs');
