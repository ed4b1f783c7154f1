/** Makes descriptors from the entries of schemas, at build time and for users' files. */
import { allowedBy } from '../../schemas/allowed.ts';
import { referencedName, type Schema } from '../../schemas/schema.ts';
import { syclLink } from './links.ts';
import type { Descriptor, DescriptorLimit } from './model.ts';

export interface DescriptorFile {
  file: Schema;
  /** Each type's name in C++. */
  types: Record<string, string>;
  /** Gives the number of a schema's validator. */
  compile(schema: Schema): number;
}

export function namespaceOf(file: Schema): string {
  return file['x-entry-point'].replace('sycl::info::', '');
}

function usualAnchor(object: string, name: string): string {
  return `api:info-${object}-${name.replace(/<.*/, '').replaceAll('_', '-')}`;
}

export function limitEntry(schema: Schema, compile: DescriptorFile['compile']): DescriptorLimit {
  return {
    when: schema['x-when'],
    advisory: schema['x-advisory'],
    revision: schema['x-revision'],
    validator: compile(schema),
    allowed: allowedBy(schema),
    schema,
  };
}

export function descriptorEntry(
  name: string,
  schema: Schema,
  { file, types, compile }: DescriptorFile,
): Descriptor {
  const object = namespaceOf(file);
  const element = referencedName(schema.items ?? schema);
  const anchor =
    schema['x-link'] ?? (schema['x-extension'] ? undefined : (file['x-link'] ?? usualAnchor(object, name)));
  return {
    name,
    object,
    cpp: schema['x-cpp'] ?? `sycl::info::${object}::${name}`,
    arguments: schema['x-arguments'],
    element,
    type: schema.items ? `std::vector<${types[element]}>` : String(types[element]),
    link: anchor && syclLink(anchor),
    validator: compile(schema),
    limits: (schema['x-limits'] ?? []).map((limit: Schema) => limitEntry(limit, compile)),
    when: schema['x-when'],
    throws: schema['x-throws'],
    sinceRevision: schema['x-since-revision'],
    extension: schema['x-extension'],
    advisory: schema['x-advisory'],
    opencl: schema['x-opencl'],
    unit: schema['x-unit'],
    identifier: schema['x-identifier'],
    volatile: schema['x-volatile'],
    hostDependent: schema['x-host-dependent'],
    better: schema['x-better'],
    ordered: schema['x-ordered'],
  };
}
