/** Builds dist/: the runner, the probe and the bundled suites, each as one file. */
import { rmSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import { BUILT_SUITES, BUNDLED_SUITES, PACKAGE_ROOT } from '../runner/paths.ts';
import { digestOfSuites, SUITE_BUILD } from '../runner/run/suite-build.ts';
import { generate } from './generate.ts';

/** A module that can evaluate each bundled file when it is needed. */
async function suitesIndex(): Promise<string> {
  // It imports generated code, which is not there when this script starts.
  const { discoverTests } = await import('../runner/lit/discovery.ts');
  const evaluators = discoverTests([BUNDLED_SUITES], () => true)
    .filter(({ name }) => name.endsWith('.ts'))
    .map(({ name }) => `${JSON.stringify(name)}: () => require(${JSON.stringify(`./${name}`)})`);
  return `module.exports = { digest: '${digestOfSuites()}', evaluators: { ${evaluators} } };`;
}

const OUTPUT = {
  absWorkingDir: PACKAGE_ROOT,
  sourcemap: true,
  sourcesContent: false,
  logLevel: 'error',
} as const;

const PROGRAM: BuildOptions = {
  ...OUTPUT,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['koffi', 'esbuild'],
  // The ES module builds of our dependencies can be trimmed to what is used.
  mainFields: ['module', 'main'],
  define: { 'import.meta.dirname': '__dirname' },
};

process.chdir(PACKAGE_ROOT);
generate();
rmSync('dist', { recursive: true, force: true });
await build({ ...PROGRAM, entryPoints: { main: 'runner/cli/main.ts' } });
// The probe shares files with the runner, and coverage would count the lines that were trimmed from it as run.
await build({ ...PROGRAM, entryPoints: { probe: 'runner/opencl/probe/main.ts' }, treeShaking: false });
await build({
  ...SUITE_BUILD,
  ...OUTPUT,
  stdin: { contents: await suitesIndex(), resolveDir: BUNDLED_SUITES },
  outfile: BUILT_SUITES,
});
