/** Loads suite files into this process: the bundled ones as built, a user's through esbuild. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import * as chai from 'chai';
import type { BuildFailure } from 'esbuild';
import * as api from '../api.ts';
import { collectFactories, type Factory } from '../core/suite/factories.ts';
import { mochaFunctions } from '../core/suite/mocha-tests.ts';
import { refuseUnknownName } from '../core/suite/names.ts';
import { placeAt, placeOf, registerSourceMap } from '../core/suite/place.ts';
import { messageOf, MalformedTest } from '../errors.ts';
import { noteInput } from '../file-uses.ts';
import type { TestFile } from '../lit/discovery.ts';
import { BUILT_SUITES, BUNDLED_SUITES } from '../paths.ts';
import { digestOfSuites, SUITE_BUILD, type PROVIDED_MODULES } from './suite-build.ts';

/** What dist/suites.cjs exports. */
interface BuiltSuites {
  digest: string;
  /** By a file's path under suites/. */
  evaluators: Record<string, () => void>;
}

/** An import that does not exist would be undefined, which a table of answers takes for no entry. */
const NO_OTHER_EXPORT = new Proxy(
  {},
  {
    get(_, name): undefined {
      if (typeof name === 'string' && name !== '__esModule' && name !== 'then')
        refuseUnknownName("export of 'infocheck'", name, Object.keys(api));
    },
  },
);

const PROVIDED: Record<(typeof PROVIDED_MODULES)[number], unknown> = {
  infocheck: Object.setPrototypeOf({ ...api }, NO_OTHER_EXPORT),
  chai: { ...chai, expect: api.expect },
  mocha: mochaFunctions,
};

/** Runs compiled suite code as a CommonJS module, and gives its exports. */
function evaluate(code: string, filename: string, readSourceMap: () => string): unknown {
  registerSourceMap(filename, readSourceMap);
  const require = (name: string): unknown =>
    Object.hasOwn(PROVIDED, name) ? PROVIDED[name as keyof typeof PROVIDED] : createRequire(filename)(name);
  const module = { exports: {} };
  const body = compileFunction(code, ['require', 'module', '__filename', '__dirname'], { filename });
  body(require, module, filename, dirname(filename));
  return module.exports;
}

let builtEvaluators: BuiltSuites['evaluators'] | undefined;

/** Any change under suites/ sets the whole build aside, since any file may import the changed one. */
function unchangedEvaluators(): BuiltSuites['evaluators'] {
  const readSourceMap = (): string => readFileSync(`${BUILT_SUITES}.map`, 'utf8');
  const built = evaluate(readFileSync(BUILT_SUITES, 'utf8'), BUILT_SUITES, readSourceMap) as BuiltSuites;
  return built.digest === digestOfSuites() ? built.evaluators : {};
}

function builtFor(path: string): (() => void) | undefined {
  if (!path.startsWith(BUNDLED_SUITES)) return undefined;
  return (builtEvaluators ??= unchangedEvaluators())[relative(BUNDLED_SUITES, path)];
}

async function compile(path: string): Promise<() => void> {
  const { build } = await import('esbuild');
  const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
  const { outputFiles, metafile } = await build({
    ...SUITE_BUILD,
    entryPoints: [path],
    packages: 'external',
    define: { 'import.meta': JSON.stringify(meta) },
    // Nothing is written. The source map's paths are relative to this one.
    outfile: `${path}.cjs`,
    sourcemap: 'external',
    write: false,
    metafile: true,
  }).catch(({ errors = [], message }: BuildFailure) => {
    const lines = errors.map(({ location, text }) =>
      location ? `${placeAt(resolve(location.file), location.line)}: ${text}` : text,
    );
    throw new MalformedTest(lines.join('\n') || message);
  });
  for (const module of Object.keys(metafile!.inputs)) noteInput(module, 'the module');
  const output = (ending: string): string => outputFiles!.find(({ path }) => path.endsWith(ending))!.text;
  return () => evaluate(output('.cjs'), path, () => output('.cjs.map'));
}

async function load(path: string): Promise<Factory[]> {
  Object.assign(globalThis, mochaFunctions);
  const evaluateFile = builtFor(path) ?? (await compile(path));
  try {
    return collectFactories(evaluateFile);
  } catch (error) {
    throw new MalformedTest(`${placeOf(error) ?? path}: ${messageOf(error)}`);
  }
}

const loaded = new Map<string, Promise<Factory[]>>();

/** Evaluates a file once, however many devices it is run on. */
export function loadFactories({ path }: TestFile): Promise<Factory[]> {
  if (!loaded.has(path)) loaded.set(path, load(path));
  return loaded.get(path)!;
}
