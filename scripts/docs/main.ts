/** Writes the pages that derive from the catalogue and the suites. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../runner/paths.ts';
import { generatedPages } from './pages.ts';

for (const [path, text] of Object.entries(await generatedPages()))
  writeFileSync(join(PACKAGE_ROOT, path), text);
