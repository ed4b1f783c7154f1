/** The conditions in users' schemas, and the extensions that those schemas declare. */
import { emptyRecord } from '../../core/records.ts';
import { messageOf } from '../../errors.ts';
import { comparisonsIn, featuresIn } from '../../lit/expression.ts';
import { compare } from '../../lit/needs/comparison.ts';
import { partsOf, type Path, type SchemaFile } from '../../schemas/schema.ts';
import { suggestion } from '../../suggest.ts';
import { OpenclFeatures } from '../features.ts';
import { extensionEntries } from './entries.ts';
import type { Extension } from './model.ts';
import { bundled } from './queries.ts';

const CONDITIONS = ['x-when', 'x-advisory', 'x-defined-when'];
const EXTENSION = /^(?:platform-)?(cl_\w+)/;

function conditionsIn({ schema }: SchemaFile): [expression: string | undefined, Path][] {
  const ofQueries = [...partsOf(schema)].flatMap(([part, path]) =>
    CONDITIONS.map((keyword): [string, Path] => [part[keyword], [...path, keyword]]),
  );
  const ofExtensions = extensionEntries(schema).flatMap(({ name, needs = [], functions = {}, ...entry }) =>
    [...needs, ...Object.keys(functions), entry.needsAdvisory, entry.macroAdvisory].map(
      (expression): [string | undefined, Path] => [expression, ['x-extensions', name]],
    ),
  );
  return [...ofQueries, ...ofExtensions];
}

function eachCondition(file: SchemaFile, use: (expression: string) => void): void {
  for (const [expression, path] of conditionsIn(file)) {
    try {
      if (typeof expression === 'string') use(expression);
    } catch (error) {
      file.refuse(path, messageOf(error));
    }
  }
}

/** To name an extension in a condition is to declare it. */
function extensionsIn(file: SchemaFile): string[] {
  const names: string[] = [];
  eachCondition(file, (expression) =>
    names.push(...featuresIn(expression).flatMap((name) => EXTENSION.exec(name)?.[1] ?? [])),
  );
  return names;
}

/** A file cannot change what a known extension promises, but may repeat its name. */
export function extensionsWith(files: SchemaFile[]): Extension[] {
  const known = new Map(bundled.extensions.map((extension) => [extension.name, extension]));
  for (const file of files) {
    for (const extension of extensionEntries(file.schema)) {
      const { name, needs, functions, macro } = extension;
      if (!known.has(name)) known.set(name, extension);
      else if ((needs ?? functions ?? macro) !== undefined)
        file.refuse(['x-extensions', name], 'what it promises is already in the catalogue');
    }
  }
  for (const name of files.flatMap(extensionsIn)) if (!known.has(name)) known.set(name, { name });
  return [...known.values()];
}

function refuseUnknownNames(expression: string): void {
  const features = new OpenclFeatures(emptyRecord('opencl', 'device'));
  const unknown = featuresIn(expression).find((name) => !features.knows(name));
  if (unknown) throw new Error(`unknown feature ${unknown}${suggestion(unknown, features.vocabulary())}`);
  for (const comparison of comparisonsIn(expression)) {
    const { query } = comparison;
    const reading = features.reading(query);
    if (!reading) throw new Error(`unknown query ${query}${suggestion(query, features.queryNames())}`);
    compare(comparison, reading);
  }
}

/** The catalogue must already hold the entries of all files, since a condition may name any of them. */
export function checkConditions(file: SchemaFile): void {
  eachCondition(file, refuseUnknownNames);
}
