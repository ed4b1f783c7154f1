/** Adds the queries, limits, types and extension names of users' schemas to the catalogue. */
import bundledTypes from '../../generated/opencl-types.ts';
import { FIRST_USER_VALIDATOR, SchemaCompiler } from '../../schemas/compiler.ts';
import { partsOf, referencedName, type SchemaFile } from '../../schemas/schema.ts';
import { ANY_ABI, answerType, setUserTypes } from './c-types.ts';
import { bundled, setCatalogue } from './queries.ts';
import { checkConditions, extensionsWith } from './user-conditions.ts';
import { addQueries } from './user-queries.ts';
import { typesIn } from './user-types.ts';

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
  for (const file of files) addQueries(queries, file, { types, compile: compiler.add });
  setCatalogue({ queries, extensions: extensionsWith(files) }, compiler.validators());
  for (const file of files) checkConditions(file);
}
