/** Makes descriptors from the entries of schemas, at build time and for users' files. */
import { entryOf, type Types } from '../../schemas/entries.ts';
import { membersIn, referencedName, type Schema } from '../../schemas/schema.ts';
import { syclLink } from './links.ts';
import type { Descriptor } from './model.ts';

export function namespaceOf(file: Schema): string {
  return file['x-entry-point'].replace('sycl::info::', '');
}

export function enumeratorsOf(type: Schema): Descriptor['enumerators'] {
  const members = membersIn(type).map((member) => [member.const, member['x-opencl'] ?? null]);
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

export function typeSpelling(schema: Schema, { definitions }: Types): string {
  const element = definitions[referencedName(schema.items ?? schema)]?.['x-cpp'];
  return schema.items ? `std::vector<${element}>` : element;
}

export function descriptorEntry(name: string, schema: Schema, file: Schema, types: Types): Descriptor {
  const [object, type] = [namespaceOf(file), typeSpelling(schema, types)];
  const entry = entryOf(schema, `a ${type}`, types);
  const link = entry.link ?? file['x-link'];
  return {
    cpp: `sycl::info::${object}::${name}`,
    ...entry,
    name,
    object,
    type,
    enumerators: enumeratorsOf(types.definitions[entry.element]!),
    link: link && syclLink(link),
  };
}
