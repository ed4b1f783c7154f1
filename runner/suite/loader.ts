/** Loads suite files into this process: the bundled ones as built, a user's through esbuild. */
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
import { mochaFunctions } from './cases.ts';
import { SUITE_BUILD, type PROVIDED_MODULES } from './compile.ts';
import { collectFactories, type Factory } from './factories.ts';
import { prepareViews } from './views.ts';

/** The bundled files by name: the text that was built, and a function that evaluates it. */
type Prebuilt = Record<string, [text: string, evaluate: () => void]>;

const PROVIDED: Record<(typeof PROVIDED_MODULES)[number], unknown> = {
  infocheck: api,
  chai: { ...chai, expect: api.expect },
  mocha: mochaFunctions,
};

function requireFrom(path: string): (name: string) => unknown {
  return (name) =>
    Object.hasOwn(PROVIDED, name) ? PROVIDED[name as keyof typeof PROVIDED] : createRequire(path)(name);
}

let prebuilt: Prebuilt | undefined;

function prebuiltFor({ path, text }: TestFile): (() => void) | undefined {
  if (!path.startsWith(BUNDLED_SUITES)) return undefined;
  const loadBundle = createRequire(path)(join(PACKAGE_ROOT, 'bin/load-bundle.cjs'));
  prebuilt ??= loadBundle('suites', requireFrom(path)) as Prebuilt;
  const [builtText, evaluate] = prebuilt[relative(BUNDLED_SUITES, path)] ?? [];
  return builtText === text ? evaluate : undefined;
}

async function compile({ path }: TestFile): Promise<() => void> {
  // Chai's slow guard against misspelt assertions is for files that no type checker has seen.
  chai.config.useProxy = true;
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
  Object.assign(globalThis, mochaFunctions);
  const factories = collectFactories(prebuiltFor(file) ?? (await compile(file)));
  await prepareViews(factories);
  return factories;
}

/** Evaluates a file once, however many devices it is run on. */
export function loadFactories(file: TestFile): Promise<Factory[]> {
  if (!loaded.has(file.path)) loaded.set(file.path, load(file));
  return loaded.get(file.path) as Promise<Factory[]>;
}
