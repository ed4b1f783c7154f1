/** The entries under `properties` in a user's schema: new queries, and more limits on known ones. */
import { messageOf } from '../errors.ts';
import { allOf } from '../report/wording/conditions.ts';
import { suggestion } from '../suggest.ts';
import { allowedBy } from './allowed.ts';
import { limitOf, type Entry, type Types } from './entries.ts';
import { partsOf, withoutAnnotations, type Path, type Schema, type SchemaFile } from './schema.ts';

/** The part of a backend's catalogue that one file adds to. */
export interface Addition<E extends Entry> {
  types: Types;
  /** The names that a misspelt one may stand for. */
  siblings: string[];
  find(name: string): E | undefined;
  /** A type as an entry's `type` has it. */
  spell(type: Schema): string;
  create(name: string, schema: Schema): E;
}

/** An integer above 2^53 - 1 is a string, which `maximum` alone would pass. */
function withNumericMaximums(limit: Schema): Schema {
  const copy = structuredClone(limit);
  for (const [part] of partsOf(copy)) {
    if (typeof (part.maximum ?? part.exclusiveMaximum) === 'number') part.type ??= 'number';
  }
  return copy;
}

/** The keywords that stand in a query's entry beside its type, and limit its value. */
function directLimit(entry: Schema): Schema {
  const limit = withoutAnnotations(entry);
  delete limit.$ref;
  delete limit.type;
  if (!entry.items?.$ref) return limit;
  limit.items = directLimit(entry.items);
  if (Object.keys(limit.items).length === 0) delete limit.items;
  if (limit.minItems === limit.maxItems) for (const key of ['minItems', 'maxItems']) delete limit[key];
  return limit;
}

/** The type of a query's entry, and no more. An array has a fixed length where both of its bounds agree. */
function typeIn({ $ref, items, minItems, maxItems }: Schema): Schema | undefined {
  if (!items?.$ref) return $ref && { $ref };
  return {
    type: 'array',
    items: { $ref: items.$ref },
    ...(minItems > 0 && minItems === maxItems && { minItems, maxItems }),
  };
}

function limitsIn(file: SchemaFile, name: string): Schema[] {
  const [entry, path] = [file.schema.properties[name], ['properties', name]];
  const listed = ((entry['x-limits'] ?? []) as Schema[]).map((limit, at): [Schema, Path] => [
    limit,
    [...path, 'x-limits', at],
  ]);
  const direct = directLimit(entry);
  if (Object.keys(direct).length > 0) listed.unshift([direct, path]);
  return listed.map(([limit, place]) => {
    if (Object.keys(withoutAnnotations(limit)).length === 0) file.refuse(place, 'it limits nothing');
    try {
      return { ...withNumericMaximums(limit), description: allowedBy(limit) };
    } catch (error) {
      return file.refuse(place, messageOf(error));
    }
  });
}

function tightened<E extends Entry>(known: E, file: SchemaFile, name: string, types: Types): E {
  const { 'x-when': when, 'x-advisory': advisory } = file.schema.properties[name];
  const added = limitsIn(file, name).map((schema) => {
    const limit = limitOf({ 'x-advisory': advisory, ...schema }, types);
    // A reader must not take it for the specification's.
    const allowed = `${limit.allowed}, according to ${file.name}`;
    return { ...limit, allowed, when: allOf(when === known.when ? undefined : when, limit.when) };
  });
  return { ...known, limits: [...known.limits, ...added] };
}

/** Changes `entries` in place. An entry for a query that is already known adds limits. */
export function addEntries<E extends Entry>(entries: E[], file: SchemaFile, addition: Addition<E>): void {
  for (const [name, stated] of Object.entries<Schema>(file.schema.properties)) {
    const refuse = (cause: string): never => file.refuse(['properties', name], cause);
    const [known, type] = [addition.find(name), typeIn(stated)];
    if (known) {
      if (type && addition.spell(type) !== known.type) refuse(`it already has the type ${known.type}`);
      entries[entries.indexOf(known)] = tightened(known, file, name, addition.types);
      continue;
    }
    const hint = suggestion(name, addition.siblings);
    if (!type) refuse(`it is unknown, and a new one needs a type in "$ref" or "items"${hint}`);
    const annotations = Object.fromEntries(Object.entries(stated).filter(([key]) => key.startsWith('x-')));
    entries.push(addition.create(name, { ...annotations, ...type, 'x-limits': limitsIn(file, name) }));
  }
}
