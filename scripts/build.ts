/** Builds dist/: the runner, the probe and the bundled suites, each one file with its V8 code cache. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build, type BuildOptions } from 'esbuild';
import { discoverTests } from '../runner/lit/discovery.ts';
import { BUNDLED_SUITES, PACKAGE_ROOT } from '../runner/paths.ts';
import { SUITE_BUILD } from '../runner/suite/compile.ts';
import { generate } from './generate.ts';

const DIST = join(PACKAGE_ROOT, 'dist');

const RUNNER_BUILD: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['koffi', 'esbuild'],
  // The ES module builds of our dependencies can be trimmed to what is used.
  mainFields: ['module', 'main'],
  define: { 'import.meta.dirname': '__dirname' },
  supported: { 'dynamic-import': false },
};

/** A module that gives each bundled file's text, and a function that evaluates it. */
function suitesIndex(): string {
  const entries = discoverTests([BUNDLED_SUITES], () => true)
    .filter(({ name }) => name.endsWith('.ts'))
    .map(({ name, text }) => [name, text, `./${name}`].map((part) => JSON.stringify(part)))
    .map(([name, text, path]) => `${name}: [${text}, () => require(${path})]`);
  return `module.exports = { ${entries.join(',\n')} };`;
}

function writeCodeCache(name: string): void {
  const filename = join(DIST, `${name}.cjs`);
  // Every function is compiled now. V8 accepts the cache only if the flags are back as they were.
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(filename, 'utf8'), { filename });
  setFlagsFromString('--lazy');
  writeFileSync(join(DIST, `${name}.cache`), script.createCachedData());
}

async function bundle(name: string, options: BuildOptions): Promise<void> {
  await build({
    ...options,
    absWorkingDir: PACKAGE_ROOT,
    outfile: join(DIST, `${name}.cjs`),
    sourcemap: true,
    sourcesContent: false,
    logLevel: 'error',
    // The form that bin/load-bundle.cjs calls.
    banner: { js: '(function (require, module, __dirname, __filename) {' },
    footer: { js: '})' },
  });
  writeCodeCache(name);
}

generate();
rmSync(DIST, { recursive: true, force: true });
await Promise.all([
  bundle('main', { ...RUNNER_BUILD, entryPoints: ['runner/cli/main.ts'] }),
  bundle('probe', { ...RUNNER_BUILD, entryPoints: ['runner/backends/opencl/probe/main.ts'] }),
  bundle('suites', { ...SUITE_BUILD, stdin: { contents: suitesIndex(), resolveDir: BUNDLED_SUITES } }),
]);
