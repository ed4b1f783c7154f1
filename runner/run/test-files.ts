/** Finds the files of a run, with the schemas and parameters that their configs bring. */
import { declareFeatures } from '../core/suite/features.ts';
import { UserError } from '../errors.ts';
import { discoverTests, type TestFile } from '../lit/discovery.ts';
import { BUNDLED_SUITES } from '../paths.ts';
import type { UserSchema } from '../report/model.ts';
import { suggestion } from '../suggest.ts';
import { backendsOf } from './machine.ts';
import type { RunOptions } from './options.ts';
import { isBundled } from './plan.ts';
import { refusePartialLimits, useSchemas } from './schemas.ts';

export interface TestFiles {
  files: TestFile[];
  /** The bundled ones among them that only check the queries of a user's schemas, beside that user's own files. */
  borrowed: TestFile[];
  schemas: UserSchema[];
  params: Record<string, string>;
}

function paramsOf(files: TestFile[], given: Record<string, string>): Record<string, string> {
  const defaults: Record<string, string> = Object.assign({}, ...files.map(({ config }) => config.params));
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(defaults, name));
  // A user's own files may read any parameter.
  if (unknown !== undefined && files.length > 0 && files.every(isBundled)) {
    const names = Object.keys(defaults);
    throw new UserError(
      `unknown --param ${unknown}${suggestion(unknown, names) || `; there are: ${names.join(', ')}`}`,
    );
  }
  return { ...defaults, ...given };
}

function discover(paths: string[], options: RunOptions): TestFile[] {
  return discoverTests(paths, ({ backend }) => !backend || backendsOf(options).includes(backend));
}

export const bundledFiles = (options: RunOptions): TestFile[] => discover([BUNDLED_SUITES], options);

/** The schemas and the declared features are in use from then on. */
export async function findTestFiles(options: RunOptions): Promise<TestFiles> {
  const named = discover(options.paths.length > 0 ? options.paths : [BUNDLED_SUITES], options);
  if (named.length === 0)
    throw new UserError(`found no test file for --backend ${backendsOf(options).join(', ')}`);
  const schemaFiles = [...options.schemaFiles, ...named.flatMap(({ config }) => config.schemas)];
  const schemas = await useSchemas({ schemaFiles, recording: options.recording });
  refusePartialLimits(schemas);
  const bundled = options.paths.length > 0 && schemas.length > 0 ? bundledFiles(options) : [];
  const borrowed = bundled.filter(({ path }) => !named.some((file) => file.path === path));
  const files = [...borrowed, ...named];
  const features = [...new Set(files.map(({ config }) => config.features))].flatMap(Object.entries);
  declareFeatures(features.filter(([, holds]) => !holds).map(([name]) => name));
  return { files, borrowed, schemas, params: paramsOf(files, options.params) };
}
