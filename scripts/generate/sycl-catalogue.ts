import { mapValues, membersIn } from '../../runner/schemas/schema.ts';
import { descriptorEntry, enumeratorsOf, namespaceOf } from '../../runner/sycl/catalogue/entries.ts';
import type { SyclCatalogue } from '../../runner/sycl/catalogue/model.ts';
import { dataModule, readSchemas, type GeneratedFiles, type Schema } from './schema-files.ts';
import { BuiltTypes } from './validators.ts';

/** The place of a standard descriptor in SYCL 2020. */
function usualAnchor(file: Schema, name: string): string {
  return file['x-link'] ?? `api:info-${namespaceOf(file)}-${name.replace(/<.*/, '').replaceAll('_', '-')}`;
}

export function generateSyclCatalogue(): GeneratedFiles {
  const { types: { $defs: definitions } = {}, device = {}, ...others } = readSchemas('sycl');
  const built = new BuiltTypes(definitions);
  const catalogue: SyclCatalogue = {
    // The extensions' files sort before the one that they extend.
    descriptors: [device, ...Object.values(others).filter((file) => file['x-entry-point'])].flatMap((file) =>
      Object.entries<Schema>(file.properties).map(([name, schema]) => {
        const link = schema['x-extension'] ? undefined : usualAnchor(file, name);
        return descriptorEntry(name, schema, { ...file, 'x-link': link }, built);
      }),
    ),
    enums: mapValues(definitions, enumeratorsOf),
    types: mapValues(definitions, (type) => type['x-cpp']),
    extensionAspects: Object.fromEntries(
      membersIn(definitions.aspect).map((one) => [one.const, one['x-extension']]),
    ),
  };
  const imports = "import type { SyclCatalogue } from '../sycl/catalogue/model.ts';";
  return {
    'sycl-catalogue.ts': dataModule(catalogue, 'SyclCatalogue', imports),
    ...built.files('sycl-validators'),
  };
}
