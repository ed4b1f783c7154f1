/** Adds the queries, limits, types and extension names of users' schemas to the catalogue. */
import { emptyRecord } from '../../core/records.ts';
import { messageOf } from '../../errors.ts';
import bundledTypes from '../../generated/opencl-types.ts';
import { comparisonsIn, featuresIn } from '../../lit/expression.ts';
import { compare } from '../../lit/needs/comparison.ts';
import { FIRST_USER_VALIDATOR, SchemaCompiler } from '../../schemas/compiler.ts';
import { limitsIn, typeIn, type Shape } from '../../schemas/limits.ts';
import { partsOf, referencedName, type Path, type Schema, type SchemaFile } from '../../schemas/schema.ts';
import { suggestion } from '../../suggest.ts';
import { OpenclFeatures } from '../features.ts';
import { ANY_ABI, answerType, setUserTypes } from './c-types.ts';
import { extensionEntries, limitEntry, queryEntry, typeSpelling, type QueryFile } from './entries.ts';
import type { Extension, Limit, Query } from './model.ts';
import { bundled, setCatalogue } from './queries.ts';
import { readingShape } from './reading.ts';
import { typesIn } from './user-types.ts';

const CONDITIONS = ['x-when', 'x-advisory', 'x-defined-when'];
const EXTENSION = /^(?:platform-)?(cl_\w+)/;
const LONGEST_ARRAY = 65536;
const USUAL_PROTOTYPE = 'status(ptr u32 size ptr ptr)';

function typeReference(name: string): string {
  return `types.json#/$defs/${name}`;
}

/** Types are known by name alone, whichever file defines them. */
function withPlainReferences(file: SchemaFile): SchemaFile {
  const schema = structuredClone(file.schema);
  for (const [part] of partsOf(schema))
    if (typeof part.$ref === 'string') part.$ref = typeReference(referencedName(part));
  return { ...file, schema };
}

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
function extensionsWith(files: SchemaFile[]): Extension[] {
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

/** The object that a file's queries are asked of, and what follows from that. */
function placeOf(file: SchemaFile): Pick<QueryFile, 'object' | 'file'> {
  const { 'x-entry-point': entryPoint, 'x-object': object } = file.schema;
  const ours = bundled.queries.filter((query) => query.entryPoint === entryPoint);
  if (ours[0]) {
    const misplaced = ['x-object', 'x-prototype'].find((keyword) => keyword in file.schema);
    if (misplaced)
      file.refuse([misplaced], `it is only for an entry point of your own, and ${entryPoint} is known`);
    const unaskable = ours.every((query) => query.unaskable) ? ours[0].unaskable : undefined;
    return { object: ours[0].object, file: { 'x-unaskable': unaskable, ...file.schema } };
  }
  if (!object) {
    const hint = suggestion(
      entryPoint,
      bundled.queries.map((query) => query.entryPoint),
    );
    file.refuse(['x-entry-point'], `${entryPoint} is unknown, and one of your own needs "x-object"${hint}`);
  }
  const prototype = file.schema['x-prototype'] ?? USUAL_PROTOTYPE;
  // The driver would take the query's name, size and buffer for other arguments.
  if (object !== 'own' && prototype !== USUAL_PROTOTYPE)
    file.refuse(
      ['x-prototype'],
      `only a suite file can give more arguments than the ${object}, so this needs "x-object": "own"`,
    );
  return {
    object: object === 'own' ? entryPoint : object,
    file: { ...file.schema, 'x-prototype': prototype },
  };
}

function shapeOf(query: Query): Shape {
  const { kind = 'name', isList = false, members } = readingShape(query);
  // An entry of a property list is a name or a number.
  const isMixed = answerType(query.type, ANY_ABI).element.form === 'property';
  const element = kind === 'name' || kind === 'version' ? 'text' : kind;
  return { element: isMixed ? 'other' : element, isList, members };
}

function newQuery(file: SchemaFile, name: string, context: QueryFile, queries: Query[]): Query {
  const entry: Schema = file.schema.properties[name];
  const refuse = (cause: string, ...more: Path): never => file.refuse(['properties', name, ...more], cause);
  if (!/^[A-Z]\w*$/.test(name)) refuse('its name must be a C name in capitals');
  if (entry['x-value'] === undefined)
    refuse(
      `a new query needs "x-value"${suggestion(
        name,
        queries.map((query) => query.name),
      )}`,
    );
  const type = typeIn(entry) ?? refuse('a new query needs a type: "$ref", or "items" with a "$ref"');
  const { form } = context.types[referencedName(type.items ?? type)] ?? refuse('its type has no "x-form"');
  if (!form || (type.items && (form === 'text' || form === 'binary' || type.maxItems > LONGEST_ARRAY)))
    refuse('an answer cannot have this type');
  const annotations = Object.entries(entry).filter(([key]) => key.startsWith('x-') && key !== 'x-limits');
  const query = queryEntry(name, { ...Object.fromEntries(annotations), ...type }, context);
  if (query.value < 0 || query.value >= 2 ** 32) refuse('it must fit 32 bits', 'x-value');
  // Two vendors may give one number to different queries, under their own extensions.
  const twin = queries.find(
    ({ entryPoint, value, when }) =>
      entryPoint === query.entryPoint &&
      value === query.value &&
      (when === query.when || when.startsWith('opencl-')),
  );
  if (twin) refuse(`${entry['x-value']} is already ${twin.name}`, 'x-value');
  return {
    ...query,
    limits: limitsIn(file, name, entry, shapeOf(query)).map((one) => limitEntry(one, context.compile)),
  };
}

/** An entry for a query that is already known adds limits. What else it restates must agree. */
function tightened(file: SchemaFile, name: string, known: Query, { compile }: QueryFile): Query {
  const entry: Schema = file.schema.properties[name];
  const refuse = (cause: string): never => file.refuse(['properties', name], cause);
  const type = typeIn(entry);
  if (known.entryPoint !== file.schema['x-entry-point']) refuse(`it is a query of ${known.entryPoint}`);
  if (Number(entry['x-value'] ?? known.value) !== known.value)
    refuse(`it already has the value 0x${known.value.toString(16).toUpperCase()}`);
  if (type && typeSpelling(type) !== known.type) refuse(`it already has the type ${known.type}`);
  const gate: string | undefined = entry['x-when'] === known.when ? undefined : entry['x-when'];
  const added = limitsIn(file, name, entry, shapeOf(known)).map((schema): Limit => {
    const limit = limitEntry({ 'x-advisory': entry['x-advisory'], ...schema }, compile);
    const when = gate && limit.when ? `(${gate}) && (${limit.when})` : (gate ?? limit.when);
    // A reader must not take it for the specification's.
    return { ...limit, when, source: file.name, allowed: `${limit.allowed}, according to ${file.name}` };
  });
  return { ...known, limits: [...known.limits, ...added] };
}

/** Replaces whatever users' entries the catalogue held. */
export function useOpenclSchemas(given: SchemaFile[]): void {
  const files = given.map(withPlainReferences);
  const { definitions, changed } = typesIn(files);
  setUserTypes(changed);
  const compiler = new SchemaCompiler(
    [{ $id: 'types.json', $defs: { ...definitions } }],
    FIRST_USER_VALIDATOR,
  );
  const types = { ...bundledTypes, ...changed };
  // The validators that were built do not know the members that a file adds to a type.
  const queries = bundled.queries.map((query) => {
    const { element, isArray } = answerType(query.type, ANY_ABI);
    if (!Object.hasOwn(changed, element.name)) return query;
    const type = { $ref: typeReference(element.name) };
    const validator = compiler.add(isArray ? { type: 'array', items: type } : type);
    return { ...query, schema: { ...query.schema, validator } };
  });
  for (const file of files) {
    const context = { ...placeOf(file), types, compile: compiler.add };
    for (const name of Object.keys(file.schema.properties)) {
      const at = queries.findIndex((query) => query.name === name || query.aliases.includes(name));
      if (at < 0) queries.push(newQuery(file, name, context, queries));
      else queries[at] = tightened(file, name, queries[at]!, context);
    }
  }
  setCatalogue({ queries, extensions: extensionsWith(files) }, compiler.validators());
  for (const file of files) eachCondition(file, refuseUnknownNames);
}
