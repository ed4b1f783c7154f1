/** `lit.cfg.json`: the settings of a folder of tests, on top of those of the folders above it. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { UserError } from '../errors.ts';
import { noteInput } from '../file-uses.ts';
import { SETTING_TYPES, validate } from '../generated/lit-config-validator.js';
import { suggestion } from '../suggest.ts';
import { decodeText } from '../text.ts';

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

function schemaFault(): string {
  const { instancePath, params } = validate.errors![0]!;
  const [unknown, name] = [params.additionalProperty, instancePath.split('/')[1]];
  if (unknown !== undefined)
    return `unknown setting "${unknown}"${suggestion(unknown, Object.keys(SETTING_TYPES))}`;
  return name ? `"${name}" must be ${SETTING_TYPES[name]}` : 'expected an object of settings';
}

function readSettings(path: string): Partial<SuiteConfig> {
  noteInput(path, 'the settings');
  const text = decodeText(readFileSync(path));
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new UserError(`${path}:${line}: not valid JSON (${printParseErrorCode(error.error)})`);
  }
  if (!validate(settings)) throw new UserError(`${path}: ${schemaFault()}`);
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
