/** The entries under `properties` in a user's schema: new queries, and more limits on known ones. */
import { limitsIn, typeIn, type Shape } from '../../schemas/limits.ts';
import { referencedName, type Path, type Schema, type SchemaFile } from '../../schemas/schema.ts';
import { suggestion } from '../../suggest.ts';
import { ANY_ABI, answerType } from './c-types.ts';
import { limitEntry, queryEntry, typeSpelling, type QueryFile } from './entries.ts';
import type { Limit, Query } from './model.ts';
import { bundled } from './queries.ts';
import { readingShape } from './reading.ts';

const LONGEST_ARRAY = 65536;
const USUAL_PROTOTYPE = 'status(ptr u32 size ptr ptr)';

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
  if (entry['x-value'] === undefined) {
    const names = queries.map((query) => query.name);
    refuse(`a new query needs "x-value"${suggestion(name, names)}`);
  }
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

/** Adds a file's entries to `queries`. */
export function addQueries(
  queries: Query[],
  file: SchemaFile,
  { types, compile }: Pick<QueryFile, 'types' | 'compile'>,
): void {
  const context = { ...placeOf(file), types, compile };
  for (const name of Object.keys(file.schema.properties)) {
    const at = queries.findIndex((query) => query.name === name || query.aliases.includes(name));
    if (at < 0) queries.push(newQuery(file, name, context, queries));
    else queries[at] = tightened(file, name, queries[at]!, context);
  }
}
