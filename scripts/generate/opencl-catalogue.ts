import { openclLink } from '../../runner/opencl/catalogue/links.ts';
import type {
  FeatureEntry,
  Limit,
  OpenclCatalogue,
  Query,
  TypeEntry,
} from '../../runner/opencl/catalogue/model.ts';
import { featuresIn } from '../../runner/lit/expression.ts';
import { allowedBy } from './allowed.ts';
import { dataModule, readSchemas, referencedName, type GeneratedFiles, type Schema } from './schema-files.ts';
import { ValidatorSet } from './validators.ts';

function mapValues<T>(schemas: Record<string, Schema>, change: (schema: Schema) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema)]));
}

/** The page of the extension that a query's gate starts with, if the API specification leaves it out. */
function extensionPage(gate: string, names: Schema): string | undefined {
  const page = names.$defs.extension['x-pages'][featuresIn(gate)[0]?.split('-')[0] ?? ''];
  return page && `https://registry.khronos.org/OpenCL/extensions/${page}`;
}

function typeEntry(schema: Schema): TypeEntry {
  const members: Schema[] =
    (schema.items ?? schema).anyOf?.filter((member: Schema) => 'x-value' in member) ?? [];
  return {
    form: schema['x-form'],
    width: schema['x-width'],
    members: members.length
      ? Object.fromEntries(members.map((one) => [one.const, one['x-value']]))
      : undefined,
    fields: schema.properties && mapValues(schema.properties, referencedName),
  };
}

function typeSpelling(schema: Schema): string {
  return schema.items ? `${referencedName(schema.items)}[${schema.maxItems ?? ''}]` : referencedName(schema);
}

function allowedByType(spelling: string, types: Record<string, TypeEntry>): string {
  const { form, members = {} } = types[spelling] ?? {};
  if (form === 'bool') return 'CL_FALSE or CL_TRUE';
  return form === 'enum' ? `one of ${Object.keys(members).join(', ')}` : `a well-formed ${spelling}`;
}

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
  const { types: typeSchemas = {}, features = {}, names = {}, ...objects } = readSchemas('opencl');
  const validators = new ValidatorSet([typeSchemas, names]);
  const types = mapValues(typeSchemas.$defs, typeEntry);

  const limit = (schema: Schema): Limit => ({
    when: schema['x-when'],
    advisory: schema['x-advisory'],
    covers: schema['x-covers'] ?? [],
    minimum: schema.minimum,
    validator: validators.add(schema),
    allowed: allowedBy(schema),
  });
  const query = (object: string, file: Schema, name: string, schema: Schema): Query => ({
    name,
    object,
    entryPoint: file['x-entry-point'],
    value: Number(schema['x-value']),
    aliases: schema['x-aliases'] ?? [],
    when: schema['x-when'],
    advisory: schema['x-advisory'],
    covers: schema['x-covers'],
    definedWhen: schema['x-defined-when'],
    unaskable: schema['x-unaskable'] ?? file['x-unaskable'],
    type: typeSpelling(schema),
    link: openclLink(schema['x-link'] ?? extensionPage(schema['x-when'], names) ?? name),
    schema: { validator: validators.add(schema), allowed: allowedByType(typeSpelling(schema), types) },
    limits: (schema['x-limits'] ?? []).map(limit),
    volatile: schema['x-volatile'],
    hostDependent: schema['x-host-dependent'],
    better: schema['x-better'],
    separator: schema['x-separator'],
    ordered: schema['x-ordered'],
  });
  const feature = (schema: Schema): FeatureEntry => ({
    description: schema.description,
    query: schema['x-query'],
    validator: schema['x-query'] && validators.add(schema),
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
    extensions: names.$defs.extension.enum,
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
    ...validators.files('opencl-validators'),
  };
}
