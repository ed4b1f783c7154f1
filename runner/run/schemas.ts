/** Puts users' own entries into the catalogues. With none, no more code is loaded. */
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../errors.ts';
import type { Report, UserSchema } from '../report/model.ts';
import type { Schema, SchemaFile } from '../schemas/schema.ts';

export interface SchemaSources {
  schemaFiles?: string[];
  recording?: Report;
}

let inUse: UserSchema[] = [];

/** Each backend takes the files whose entry points match. */
const CATALOGUES: [RegExp, (files: SchemaFile[]) => Promise<void>][] = [
  [/^cl/, async (files) => (await import('../opencl/catalogue/user-schemas.ts')).useOpenclSchemas(files)],
  [/^sycl::/, async (files) => (await import('../sycl/catalogue/user-schemas.ts')).useSyclSchemas(files)],
];

/**
 * From now on the catalogues hold these files' entries, and no others of a user's. A file takes the place of
 * the recording's copy of the same name. Gives what a report must carry.
 */
export async function useSchemas({ schemaFiles = [], recording }: SchemaSources): Promise<UserSchema[]> {
  const carried = recording?.schemas ?? [];
  if (schemaFiles.length + carried.length + inUse.length === 0) return [];
  const { carriedSchemaFile, readSchemaFile, withPlainReferences } = await import('../schemas/files.ts');
  const given = [...new Set(schemaFiles)].map(readSchemaFile);
  const kept = carried.filter(({ name }) => !given.some((file) => file.name === name));
  const files = [...given, ...kept.map(carriedSchemaFile)].filter(
    (file, at, all) => all.findIndex(({ schema }) => isDeepStrictEqual(schema, file.schema)) === at,
  );
  const isPartial = (name: string): boolean => kept.some((one) => one.name === name && one.partial);
  const earlier = inUse;
  inUse = files.map(({ name, schema }) => ({ name, schema, ...(isPartial(name) && { partial: true }) }));
  for (const [entryPoints, use] of CATALOGUES) {
    const isOwn = ({ schema }: UserSchema): boolean => entryPoints.test(String(schema['x-entry-point']));
    if ([...earlier, ...files].some(isOwn)) await use(files.filter(isOwn).map(withPlainReferences));
  }
  return inUse;
}

function entriesIn({ schema }: UserSchema): [string, Schema][] {
  return Object.entries(schema.properties as Record<string, Schema>);
}

/** A merged report does not say which of its devices had the schema, and the others must not fail its limits. */
export function refusePartialLimits(schemas: UserSchema[]): void {
  const isTightening = ([, entry]: [string, Schema]): boolean => !entry.$ref && !entry.items?.$ref;
  const partial = schemas.find((one) => one.partial && entriesIn(one).some(isTightening));
  if (partial)
    throw new UserError(
      `only some of the merged reports were held to ${partial.name}; judge them apart, or hold all to it with --schema`,
    );
}

/** Matches the ids of the checks of the queries that these schemas name. */
export function checksOf(schemas: UserSchema[]): RegExp {
  return new RegExp(
    `/(value|protocol|type|throws)/(${schemas
      .flatMap(entriesIn)
      .map(([name]) => name)
      .join('|')})$`,
  );
}
