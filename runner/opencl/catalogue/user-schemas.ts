/** Adds the queries, limits, types and extensions of users' schemas to the catalogue. */
import { emptyRecord } from '../../core/records.ts';
import { featuresIn } from '../../lit/expression.ts';
import { compiledOnDemand } from '../../schemas/compiler.ts';
import { entryOf, typeOf, type Types } from '../../schemas/entries.ts';
import { checkConditions, checkEntries, eachCondition, refuseKeywords } from '../../schemas/mistakes.ts';
import { textsAt, type Path, type Schema, type SchemaFile } from '../../schemas/schema.ts';
import { addEntries } from '../../schemas/user-entries.ts';
import { nearMiss, suggestion } from '../../suggest.ts';
import { OpenclFeatures } from '../features.ts';
import requirements from '../requirements.json' with { type: 'json' };
import { setUserTypes } from './c-types.ts';
import { allowedByType, extensionEntries, queryEntry, typeSpelling, type QueryFile } from './entries.ts';
import type { Extension, Query } from './model.ts';
import { bundled, findQuery, setCatalogue } from './queries.ts';
import { checkTypes, typesIn } from './user-types.ts';

const LONGEST_ARRAY = 65536;
const USUAL_PROTOTYPE = 'status(ptr u32 size ptr ptr)';
const EXTENSION = /^(?:platform-)?(cl_\w+)/;
const OF_SYCL = [
  'x-cpp',
  'x-extension',
  'x-throws',
  'x-opencl',
  'x-arguments',
  'x-revision',
  'x-since-revision',
];
const ENTRY_POINTS = bundled.queries.map(({ entryPoint }) => entryPoint);
const REQUIREMENTS = requirements.sections.flatMap((section) => Object.keys(section.requirements));

/** The object that a file's queries are asked of, and what follows from that. */
function placeOf(file: SchemaFile): Pick<QueryFile, 'object' | 'file'> {
  const { 'x-entry-point': entryPoint, 'x-object': object } = file.schema;
  const ours = bundled.queries.filter((query) => query.entryPoint === entryPoint);
  if (ours[0]) {
    refuseKeywords(
      file,
      ['x-object', 'x-prototype'],
      `it is only for an entry point of your own, and ${entryPoint} is known`,
    );
    const unaskable = ours.every((query) => query.unaskable) ? ours[0].unaskable : undefined;
    return { object: ours[0].object, file: { 'x-unaskable': unaskable, ...file.schema } };
  }
  if (!object) {
    const hint = suggestion(entryPoint, ENTRY_POINTS);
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

function addQueries(queries: Query[], file: SchemaFile, types: Types): void {
  const context = { ...placeOf(file), types };
  const siblings = queries.map((query) => query.name);
  const find = (name: string): Query | undefined => {
    const known = queries.find((query) => query.name === name || query.aliases.includes(name));
    if (known && known.entryPoint !== file.schema['x-entry-point'])
      file.refuse(['properties', name], `it is a query of ${known.entryPoint}`);
    return known;
  };
  const create = (name: string, schema: Schema): Query => {
    const refuse = (cause: string, ...more: Path): never => file.refuse(['properties', name, ...more], cause);
    const hint = suggestion(name, siblings);
    if (!/^[A-Z]\w*$/.test(name)) refuse(`its name must be a C name in capitals${hint}`);
    if (schema['x-value'] === undefined) refuse(`a new query needs "x-value"${hint}`);
    const query = queryEntry(name, schema, context);
    const form = types.definitions[query.element]?.['x-form'];
    if (!form || (query.isArray && (form === 'text' || form === 'binary' || schema.maxItems > LONGEST_ARRAY)))
      refuse('an answer cannot have this type');
    if (query.value < 0 || query.value >= 2 ** 32) refuse('it must fit 32 bits', 'x-value');
    // Two vendors may give one number to different queries, under their own extensions.
    const twin = queries.find(
      ({ entryPoint, value, when }) =>
        entryPoint === query.entryPoint &&
        value === query.value &&
        (when === query.when || when.startsWith('opencl-')),
    );
    return twin ? refuse(`${schema['x-value']} is already ${twin.name}`, 'x-value') : query;
  };
  addEntries(queries, file, { types, siblings, find, create, spell: typeSpelling });
}

/** A file cannot change what a known extension promises. To name a vendor's in a condition is to declare it. */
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
  for (const file of files) {
    eachCondition(file, (expression) => {
      for (const feature of featuresIn(expression)) {
        const [, name] = EXTENSION.exec(feature) ?? [];
        if (!name || known.has(name)) continue;
        const names = [...known.keys()];
        if (!file.isCarried && (name.startsWith('cl_khr_') || nearMiss(name, names)))
          throw new Error(
            `unknown extension ${name}, which "x-extensions" does not list${suggestion(name, names)}`,
          );
        known.set(name, { name });
      }
    });
  }
  return [...known.values()];
}

/** The catalogue must already hold the entries of all files, since a condition may name any of them. */
function refuseMistakes(file: SchemaFile, types: Types): void {
  const meant = nearMiss(file.schema['x-entry-point'], ENTRY_POINTS);
  if (meant) file.refuse(['x-entry-point'], `it is unknown; did you mean ${meant}?`);
  refuseKeywords(file, OF_SYCL, 'this keyword is only for SYCL');
  for (const [alias, path] of textsAt(file.schema, /x-aliases\/\d+$/))
    if (findQuery(alias) !== findQuery(String(path[1]))) file.refuse(path, `${alias} is already a query`);
  checkTypes(file, types);
  checkEntries(file, types, findQuery);
  checkConditions(file, new OpenclFeatures(emptyRecord('opencl', 'device')));
  for (const [id, path] of textsAt(file.schema, /covers\/\d+$/))
    if (!REQUIREMENTS.includes(id))
      file.refuse(path, `unknown requirement ${id}${suggestion(id, REQUIREMENTS)}`);
}

/** Replaces whatever users' entries the catalogue held. */
export function useOpenclSchemas(files: SchemaFile[]): void {
  const { definitions, changed } = typesIn(files);
  setUserTypes(changed);
  const types = compiledOnDemand(definitions);
  // The validators that were built do not know the members that a file adds to a type.
  const queries = bundled.queries.map((query) => {
    if (!Object.hasOwn(changed, query.element)) return query;
    const { schema, member } = entryOf(typeOf(query), allowedByType(query.type, types), types);
    return { ...query, schema, member };
  });
  for (const file of files) addQueries(queries, file, types);
  setCatalogue({ queries, extensions: extensionsWith(files) });
  for (const file of files) if (!file.isCarried) refuseMistakes(file, types);
}
