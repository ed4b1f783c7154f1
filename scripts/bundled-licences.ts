/** Prints the licence of each package that has code in dist/. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';

const DIST = join(PACKAGE_ROOT, 'dist');
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

const sources: string[] = readdirSync(DIST)
  .filter((name) => name.endsWith('.map'))
  .flatMap((name) => JSON.parse(readFileSync(join(DIST, name), 'utf8')).sources);

for (const folder of new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []).sort())) {
  const read = (file: string): string => readFileSync(join(DIST, folder, file), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(join(DIST, folder)).filter((file) => /^licen[cs]e/i.test(file));
  console.log([`==== ${name} ${version}: ${license}`, ...texts.map(read)].join('\n\n'));
}
