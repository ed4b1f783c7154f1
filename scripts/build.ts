/** Builds dist/: the runner, the probe and the bundled suites, each one file with its V8 code cache. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build, type BuildOptions } from 'esbuild';
import { BUNDLED_SUITES, PACKAGE_ROOT } from '../runner/paths.ts';
import { SUITE_BUILD } from '../runner/run/suite-build.ts';
import nodeBuild from '../bin/node-build.cjs';
import { generate } from './generate.ts';

const DIST = join(PACKAGE_ROOT, 'dist');

const COMMON_JS: BuildOptions = { platform: 'node', format: 'cjs', target: 'node20', logLevel: 'error' };

const RUNNER_BUILD: BuildOptions = {
  ...COMMON_JS,
  bundle: true,
  external: ['koffi', 'esbuild'],
  // The ES module builds of our dependencies can be trimmed to what is used.
  mainFields: ['module', 'main'],
  define: { 'import.meta.dirname': '__dirname' },
};

/** Writes a module that can evaluate each bundled file, and that holds the texts which it was built from. */
async function writeSuitesIndex(): Promise<string> {
  // It imports generated code, which is not there when this script starts.
  const { discoverTests } = await import('../runner/lit/discovery.ts');
  const evaluators = discoverTests([BUNDLED_SUITES], () => true)
    .filter(({ name }) => name.endsWith('.ts'))
    .map(({ name }) => `${JSON.stringify(name)}: () => require(${JSON.stringify(`../../suites/${name}`)})`);
  const sources = readdirSync(BUNDLED_SUITES, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [name, readFileSync(join(BUNDLED_SUITES, name), 'utf8')]);
  const index = 'runner/generated/suites.cjs';
  writeFileSync(
    index,
    `module.exports.sources = ${JSON.stringify(Object.fromEntries(sources))};\nmodule.exports.evaluators = { ${evaluators} };`,
  );
  return index;
}

function writeCodeCache(name: string): void {
  const filename = join(DIST, `${name}.cjs`);
  // Every function is compiled now. V8 accepts the cache only if the flags are back as they were.
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(filename, 'utf8'), { filename });
  setFlagsFromString('--lazy');
  writeFileSync(join(DIST, `${name}.cache`), script.createCachedData());
}

/** Writes CommonJS files in the form that bin/load-bundle.cjs calls. */
async function writeBundles(options: BuildOptions): Promise<void> {
  const { metafile } = await build({
    ...options,
    outdir: DIST,
    outExtension: { '.js': '.cjs' },
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    banner: { js: '(function (require, module, __dirname, __filename) {' },
    footer: { js: '})' },
  });
  for (const output of Object.keys(metafile.outputs))
    if (output.endsWith('.cjs')) writeCodeCache(basename(output, '.cjs'));
}

/** A command loads only its own chunks. esbuild splits ES modules alone, so the chunks are converted after. */
async function writeRunner(): Promise<void> {
  const { metafile } = await build({
    ...RUNNER_BUILD,
    entryPoints: { main: 'runner/cli/main.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunk-[hash]',
    outdir: DIST,
    sourcemap: 'inline',
    metafile: true,
  });
  const chunks = Object.keys(metafile.outputs);
  await writeBundles({ ...COMMON_JS, entryPoints: chunks, supported: { 'dynamic-import': false } });
  for (const chunk of chunks) rmSync(chunk);
}

process.chdir(PACKAGE_ROOT);
generate();
rmSync(DIST, { recursive: true, force: true });
await Promise.all([
  writeRunner(),
  writeBundles({ ...RUNNER_BUILD, entryPoints: { probe: 'runner/opencl/probe/main.ts' } }),
  writeBundles({ ...SUITE_BUILD, logLevel: 'error', entryPoints: { suites: await writeSuitesIndex() } }),
]);
writeFileSync(join(DIST, 'built-with'), nodeBuild);
