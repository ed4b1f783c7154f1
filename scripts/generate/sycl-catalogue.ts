import { syclLink } from '../../runner/sycl/catalogue/links.ts';
import type { Descriptor, DescriptorLimit, SyclCatalogue } from '../../runner/sycl/catalogue/model.ts';
import { allowedBy } from './allowed.ts';
import { dataModule, readSchemas, referencedName, type GeneratedFiles, type Schema } from './schema-files.ts';
import { generateSyclProbe } from './sycl-probe.ts';
import { ValidatorSet } from './validators.ts';

function enumsIn(types: Record<string, Schema>): SyclCatalogue['enums'] {
  const enums = Object.entries(types).flatMap(([name, { anyOf = [] }]) => {
    const members = (anyOf as Schema[]).filter((member) => 'const' in member);
    const entries = members.map((member) => [member.const, member['x-opencl'] ?? null]);
    return members.length > 0 ? [[name, Object.fromEntries(entries)]] : [];
  });
  return Object.fromEntries(enums);
}

function usualAnchor(object: string, name: string): string {
  return `api:info-${object}-${name.replace(/<.*/, '').replaceAll('_', '-')}`;
}

export function generateSyclCatalogue(): GeneratedFiles {
  const { types = {}, ...files } = readSchemas('sycl');
  const validators = new ValidatorSet([types]);
  const spelling = (type: string): string => types.$defs[type]['x-cpp'];

  const limit = (schema: Schema): DescriptorLimit => ({
    when: schema['x-when'],
    advisory: schema['x-advisory'],
    revision: schema['x-revision'],
    validator: validators.add(schema),
    allowed: allowedBy(schema),
  });
  const descriptor = (object: string, file: Schema, name: string, schema: Schema): Descriptor => {
    const element = referencedName(schema.items ?? schema);
    const anchor = schema['x-link'] ?? file['x-link'] ?? usualAnchor(object, name);
    return {
      name,
      object,
      element,
      type: schema.items ? `std::vector<${spelling(element)}>` : spelling(element),
      link: schema['x-extension'] ? undefined : syclLink(anchor),
      validator: validators.add(schema),
      limits: (schema['x-limits'] ?? []).map(limit),
      when: schema['x-when'],
      throws: schema['x-throws'],
      sinceRevision: schema['x-since-revision'],
      extension: schema['x-extension'],
      opencl: schema['x-opencl'],
      volatile: schema['x-volatile'],
      hostDependent: schema['x-host-dependent'],
      better: schema['x-better'],
      ordered: schema['x-ordered'],
    };
  };

  const catalogue: SyclCatalogue = {
    descriptors: Object.entries(files).flatMap(([fileName, file]) =>
      Object.entries<Schema>(file.properties).map(([name, schema]) =>
        descriptor(fileName.replaceAll('-', '_'), file, name, schema),
      ),
    ),
    enums: enumsIn(types.$defs),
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
    ...validators.files('sycl-validators'),
    ...generateSyclProbe(catalogue, spelling),
  };
}
