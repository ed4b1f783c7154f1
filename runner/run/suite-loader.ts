/** Loads suite files into this process: the bundled ones as built, a user's through esbuild. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import * as chai from 'chai';
import type { BuildFailure } from 'esbuild';
import * as api from '../api.ts';
import type { TestFile } from '../lit/discovery.ts';
import { MalformedTest } from '../lit/malformed.ts';
import { BUNDLED_SUITES, PACKAGE_ROOT } from '../paths.ts';
import { SUITE_BUILD, type PROVIDED_MODULES } from './suite-build.ts';
import { collectFactories, type Factory } from '../core/suite/factories.ts';

/** The bundled suites as they were built. */
interface Prebuilt {
  /** The text of every module that went into them, by its path under suites/. */
  sources: Record<string, string>;
  evaluators: Record<string, () => void>;
}

const PROVIDED: Record<(typeof PROVIDED_MODULES)[number], unknown> = {
  // A copy, since a module's exports are getters.
  infocheck: { ...api },
  chai: { ...chai, expect: api.expect },
  mocha: {},
};

const CALLS_MOCHA = /\b(it|specify)(\.\w+)?\(/;

function requireFrom(path: string): (name: string) => unknown {
  return (name) =>
    Object.hasOwn(PROVIDED, name) ? PROVIDED[name as keyof typeof PROVIDED] : createRequire(path)(name);
}

let evaluators: Prebuilt['evaluators'] | undefined;

/** One edit under suites/ sets the whole build aside, since any file may import the edited one. */
function freshEvaluators(): Prebuilt['evaluators'] {
  const require = requireFrom(join(BUNDLED_SUITES, 'index'));
  const loadBundle = require(join(PACKAGE_ROOT, 'bin/load-bundle.cjs')) as (
    name: string,
    require: unknown,
  ) => Prebuilt;
  const { sources, evaluators } = loadBundle('suites', require);
  const isUnchanged = ([name, text]: [string, string]): boolean => {
    const path = join(BUNDLED_SUITES, name);
    return existsSync(path) && readFileSync(path, 'utf8') === text;
  };
  return Object.entries(sources).every(isUnchanged) ? evaluators : {};
}

function prebuiltFor({ path }: TestFile): (() => void) | undefined {
  if (!path.startsWith(BUNDLED_SUITES)) return undefined;
  return (evaluators ??= freshEvaluators())[relative(BUNDLED_SUITES, path)];
}

async function compile({ path }: TestFile): Promise<() => void> {
  const { build } = await import('esbuild');
  const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
  const define = { 'import.meta': JSON.stringify(meta) };
  const { outputFiles } = await build({
    ...SUITE_BUILD,
    entryPoints: [path],
    packages: 'external',
    define,
    write: false,
  }).catch(({ errors = [], message }: BuildFailure) => {
    const lines = errors.map(({ location, text }) => `${location?.file}:${location?.line}: ${text}`);
    throw new MalformedTest(lines.join('\n') || message);
  });
  const parameters = ['require', 'module', '__filename', '__dirname'];
  const body = compileFunction(outputFiles?.[0]?.text ?? '', parameters, { filename: path });
  return () => body(requireFrom(path), { exports: {} }, path, dirname(path));
}

const loaded = new Map<string, Promise<Factory[]>>();

async function load(file: TestFile): Promise<Factory[]> {
  const evaluate = prebuiltFor(file);
  if (!evaluate || CALLS_MOCHA.test(file.text)) {
    PROVIDED.mocha = (await import('../core/suite/mocha-tests.ts')).mochaFunctions;
    Object.assign(globalThis, PROVIDED.mocha);
  }
  return collectFactories(evaluate ?? (await compile(file)));
}

/** Evaluates a file once, however many devices it is run on. */
export function loadFactories(file: TestFile): Promise<Factory[]> {
  if (!loaded.has(file.path)) loaded.set(file.path, load(file));
  return loaded.get(file.path) as Promise<Factory[]>;
}
