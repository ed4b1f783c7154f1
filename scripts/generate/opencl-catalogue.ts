import { extensionEntries, queryEntry, typeEntry } from '../../runner/opencl/catalogue/entries.ts';
import type { FeatureEntry, OpenclCatalogue, Query, TypeEntry } from '../../runner/opencl/catalogue/model.ts';
import { featuresIn } from '../../runner/lit/expression.ts';
import { mapValues } from '../../runner/schemas/schema.ts';
import { dataModule, readSchemas, type GeneratedFiles, type Schema } from './schema-files.ts';
import { BuiltTypes } from './validators.ts';

function typeScriptType(spelling: string, types: Record<string, TypeEntry>): string {
  const [name = '', length] = spelling.split('[');
  const { form, width, fields = {} } = types[name] as TypeEntry;
  const fieldTypes = Object.entries(fields).map(
    ([field, type]) => `${field}: ${typeScriptType(type, types)}`,
  );
  const special: Partial<Record<TypeEntry['form'], string>> = {
    unsigned: width === 4 ? 'number' : 'number | string',
    signed: 'number',
    bool: 'boolean',
    flags: 'string[]',
    handle: 'string | null',
    property: 'number | string',
    struct: `{ ${fieldTypes.join('; ')} }`,
  };
  const element = special[form] ?? 'string';
  return length === undefined ? element : `(${element})[]`;
}

export function generateOpenclCatalogue(): GeneratedFiles {
  const {
    types: typeSchemas = {},
    features = {},
    names = {},
    extensions: promises = {},
    ...objects
  } = readSchemas('opencl');
  const built = new BuiltTypes(typeSchemas.$defs);
  const types = mapValues(typeSchemas.$defs, typeEntry);

  const extensions = extensionEntries(promises);
  /** The page of the extension that a query's gate starts with, if the API specification leaves it out. */
  const extensionPage = (gate: string): string | undefined =>
    extensions.find(({ name }) => name === featuresIn(gate)[0]?.split('-')[0])?.link;

  const query = (object: string, file: Schema, name: string, schema: Schema): Query => {
    const link = schema['x-link'] ?? extensionPage(schema['x-when']) ?? name;
    return queryEntry(name, { ...schema, 'x-link': link }, { object, file, types: built });
  };
  const feature = (schema: Schema): FeatureEntry => ({
    description: schema.description,
    query: schema['x-query'],
    validator: schema['x-query'] && built.compile(schema),
    otherwise: schema['x-otherwise'],
    absentFromDumps: schema['x-absent-from-dumps'],
  });

  const catalogue: OpenclCatalogue = {
    queries: Object.entries(objects).flatMap(([object, file]) =>
      Object.entries<Schema>(file.properties ?? {}).map(([name, schema]) =>
        query(object, file, name, schema),
      ),
    ),
    features: mapValues(features.$defs, feature),
    versions: names.$defs.version.enum,
    extensions,
    languageFeatures: names.$defs['language-feature'].enum,
  };
  const valueTypes = new Map(catalogue.queries.map(({ name, type }) => [name, typeScriptType(type, types)]));
  const imports = (type: string): string => `import type { ${type} } from '../opencl/catalogue/model.ts';`;
  return {
    'opencl-types.ts': dataModule(types, 'Record<string, TypeEntry>', imports('TypeEntry')),
    'opencl-queries.ts': dataModule(catalogue, 'OpenclCatalogue', imports('OpenclCatalogue')),
    'opencl-values.ts': [
      'export interface QueryValues {',
      ...[...valueTypes].map(([name, type]) => `  ${name}: ${type};`),
      '}',
      'export type QueryName = keyof QueryValues;\n',
    ].join('\n'),
    ...built.files('opencl-validators'),
  };
}
