import { descriptorEntry } from '../../runner/sycl/catalogue/entries.ts';
import type { SyclCatalogue } from '../../runner/sycl/catalogue/model.ts';
import { dataModule, readSchemas, type GeneratedFiles, type Schema } from './schema-files.ts';
import { ValidatorSet } from './validators.ts';

function enumsIn(types: Record<string, Schema>): SyclCatalogue['enums'] {
  const enums = Object.entries(types).flatMap(([name, { anyOf = [] }]) => {
    const members = (anyOf as Schema[]).filter((member) => 'const' in member);
    const entries = members.map((member) => [member.const, member['x-opencl'] ?? null]);
    return members.length > 0 ? [[name, Object.fromEntries(entries)]] : [];
  });
  return Object.fromEntries(enums);
}

export function generateSyclCatalogue(): GeneratedFiles {
  const { types = {}, device = {}, ...others } = readSchemas('sycl');
  // The extensions' files sort before the one that they extend.
  const files = { device, ...others };
  const validators = new ValidatorSet([types]);
  const spellings = Object.fromEntries(
    Object.entries<Schema>(types.$defs).map(([name, type]) => [name, type['x-cpp']]),
  );
  const catalogue: SyclCatalogue = {
    descriptors: Object.values(files).flatMap((file) =>
      Object.entries<Schema>(file.properties).map(([name, schema]) =>
        descriptorEntry(name, schema, { file, types: spellings, compile: validators.add }),
      ),
    ),
    enums: enumsIn(types.$defs),
    types: spellings,
    extensionAspects: Object.fromEntries(
      (types.$defs.aspect.anyOf as Schema[])
        .filter((one) => one['x-extension'])
        .map((one) => [one.const, one['x-extension']]),
    ),
  };
  const part = (name: keyof SyclCatalogue): string =>
    dataModule(
      catalogue[name],
      `SyclCatalogue['${name}']`,
      "import type { SyclCatalogue } from '../sycl/catalogue/model.ts';",
    );
  return {
    'sycl-descriptors.ts': part('descriptors'),
    'sycl-enums.ts': part('enums'),
    'sycl-types.ts': part('types'),
    'sycl-aspects.ts': part('extensionAspects'),
    ...validators.files('sycl-validators'),
  };
}
