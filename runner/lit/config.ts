/** `lit.cfg.json`: the settings of a folder of tests, on top of those of the folders above it. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { UserError } from '../errors.ts';
import { suggestion } from '../suggest.ts';

export const CONFIG_FILE = 'lit.cfg.json';

export interface SuiteConfig {
  /** The outermost folder with a config file; without one, the folder that was given. */
  root: string;
  /** Keeps its files' result ids apart from those of other suites. */
  name: string;
  /** The folder's tests are for this backend alone. */
  backend?: string;
  suffixes: string[];
  /** Names of files and folders that are not tests. */
  excludes: string[];
  /** The absolute paths of files with more catalogue entries. */
  schemas: string[];
  /** Features that are present (true), or known and absent (false). */
  features: Record<string, boolean>;
  substitutions: Record<string, string>;
  environment: Record<string, string>;
  /** The names that `--param` can set, with their defaults. */
  params: Record<string, string>;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isMapOf =
  (type: string) =>
  (value: unknown): boolean =>
    value?.constructor === Object && Object.values(value).every((entry) => typeof entry === type);

const SETTINGS: Record<string, [isValid: (value: unknown) => boolean, wanted: string]> = {
  name: [isText, 'a string'],
  backend: [isText, 'a string'],
  suffixes: [isTextList, 'a list of strings'],
  excludes: [isTextList, 'a list of strings'],
  features: [isMapOf('boolean'), 'an object of booleans'],
  substitutions: [isMapOf('string'), 'an object of strings'],
  environment: [isMapOf('string'), 'an object of strings'],
  schemas: [isTextList, 'a list of strings'],
  params: [isMapOf('string'), 'an object of strings'],
};

function readSettings(path: string): Partial<SuiteConfig> {
  const text = new TextDecoder().decode(readFileSync(path));
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new UserError(`${path}:${line}: not valid JSON (${printParseErrorCode(error.error)})`);
  }
  if (settings.constructor !== Object) throw new UserError(`${path}: expected an object of settings`);
  for (const [name, value] of Object.entries(settings)) {
    const [isValid, wanted] = (Object.hasOwn(SETTINGS, name) && SETTINGS[name]) || [];
    if (!isValid)
      throw new UserError(`${path}: unknown setting "${name}"${suggestion(name, Object.keys(SETTINGS))}`);
    if (!isValid(value)) throw new UserError(`${path}: "${name}" must be ${wanted}`);
  }
  return settings;
}

function defaults(root: string): SuiteConfig {
  return {
    root,
    name: '',
    suffixes: ['.ts', '.mts', '.js', '.mjs', '.test', '.c', '.cpp'],
    excludes: ['Inputs', 'node_modules', 'support'],
    schemas: [],
    features: {},
    substitutions: {},
    environment: {},
    params: {},
  };
}

/** The config of a folder, given that of the folder above it. */
export function configWithin(folder: string, outer: SuiteConfig): SuiteConfig {
  const path = join(folder, CONFIG_FILE);
  if (!existsSync(path)) return outer;
  const own = readSettings(path);
  return {
    ...outer,
    ...own,
    excludes: [...outer.excludes, ...(own.excludes ?? [])],
    schemas: [...outer.schemas, ...(own.schemas ?? []).map((file) => resolve(folder, file))],
    features: { ...outer.features, ...own.features },
    substitutions: { ...outer.substitutions, ...own.substitutions },
    environment: { ...outer.environment, ...own.environment },
    params: { ...outer.params, ...own.params },
  };
}

export function configOf(folder: string): SuiteConfig {
  const ancestry = [folder];
  for (let inner = folder; inner !== dirname(inner); inner = dirname(inner)) ancestry.unshift(dirname(inner));
  const configured = ancestry.filter((ancestor) => existsSync(join(ancestor, CONFIG_FILE)));
  return configured.reduce((outer, inner) => configWithin(inner, outer), defaults(configured[0] ?? folder));
}
