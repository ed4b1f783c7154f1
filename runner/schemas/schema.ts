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
