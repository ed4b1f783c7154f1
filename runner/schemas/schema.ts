/** What the catalogue's files and a user's have in common, for every backend. */

/** A JSON Schema with the catalogue's annotations. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- checked against schemas/catalogue.json
export type Schema = Record<string, any>;

/** The keys that lead to a place in a schema. */
export type Path = (string | number)[];

/** A user's file, which has the form that schemas/catalogue.json gives. */
export interface SchemaFile {
  /** Without its folder. */
  name: string;
  schema: Schema;
  /** It is a report's copy. A later release finds more mistakes, and must still open that report. */
  isCarried: boolean;
  /** Throws an error that names the file, the place and the cause. */
  refuse(path: Path, cause: string): never;
}

export function referencedName(schema: Schema): string {
  return schema.$ref.split('/').at(-1);
}

const OWN_KEYS = /^(x-|(description|title|\$comment)$)/;

/** The keywords that a validator acts on. */
export function withoutAnnotations(schema: Schema): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => !OWN_KEYS.test(key)));
}

/** A schema and every object within it. */
export function partsOf(schema: Schema, path: Path = []): [Schema, Path][] {
  const inner = Object.entries(schema).flatMap(([key, value]) =>
    typeof value === 'object' && value !== null
      ? partsOf(value, [...path, Array.isArray(schema) ? Number(key) : key])
      : [],
  );
  return [[schema, path], ...inner];
}

/** The texts in a schema whose places, written as `/a/0/b`, match a pattern. */
export function textsAt(schema: Schema, places: RegExp): [string, Path][] {
  return partsOf(schema)
    .flatMap(([part, path]) =>
      Object.entries(part).map(([key, text]): [string, Path] => [
        text,
        [...path, Array.isArray(part) ? Number(key) : key],
      ]),
    )
    .filter(([text, path]) => typeof text === 'string' && places.test(`/${path.join('/')}`));
}

export function mapValues<T>(
  schemas: Record<string, Schema>,
  change: (schema: Schema) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema)]));
}

/** The named values of an enum, or the named bits of a bit field. */
export function membersIn(type: Schema): Schema[] {
  return (type.items ?? type).anyOf?.filter((member: Schema) => 'const' in member) ?? [];
}

/** They go last, so that a value which has a name keeps it: the catalogue's rules know it by that name. */
export function withMembers(type: Schema, members: Schema[]): Schema {
  const holder = { ...(type.items ?? type), anyOf: [...(type.items ?? type).anyOf, ...members] };
  return type.items ? { ...type, items: holder } : holder;
}
