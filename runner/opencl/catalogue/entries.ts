/** Turns schemas into the catalogue's entries, for the build and for a user's files alike. */
import { entryOf, type Types } from '../../schemas/entries.ts';
import { mapValues, membersIn, referencedName, type Schema } from '../../schemas/schema.ts';
import { openclLink } from './links.ts';
import type { Extension, Query, TypeEntry } from './model.ts';

export interface QueryFile {
  object: string;
  /** The whole file. */
  file: Schema;
  types: Types;
}

export function typeEntry(schema: Schema): TypeEntry {
  const members = membersIn(schema).filter((member) => 'x-value' in member);
  return {
    form: schema['x-form'],
    width: schema['x-width'],
    members: members.length
      ? Object.fromEntries(members.map((one) => [one.const, one['x-value']]))
      : undefined,
    fields: schema.properties && mapValues(schema.properties, referencedName),
  };
}

export function typeSpelling(schema: Schema): string {
  return schema.items ? `${referencedName(schema.items)}[${schema.maxItems ?? ''}]` : referencedName(schema);
}

export function allowedByType(spelling: string, { definitions }: Types): string {
  const { form, members = {} } = typeEntry(definitions[spelling] ?? {});
  if (form === 'bool') return 'CL_FALSE or CL_TRUE';
  return form === 'enum' ? `one of ${Object.keys(members).join(', ')}` : `a well-formed ${spelling}`;
}

export function extensionEntries(file: Schema): Extension[] {
  return Object.entries<Schema>(file['x-extensions'] ?? {}).map(([name, schema]) => {
    const { link, needs, covers, macro, functions, 'functions-when': conditional } = schema;
    return {
      name,
      link,
      needs,
      needsAdvisory: schema['needs-advisory']?.toString(),
      covers,
      functions: functions ? { true: functions, ...conditional } : conditional,
      macro,
      macroAdvisory: schema['macro-advisory']?.toString(),
    };
  });
}

export function queryEntry(name: string, schema: Schema, { object, file, types }: QueryFile): Query {
  const type = typeSpelling(schema);
  return {
    aliases: [],
    when: 'opencl-1.0+',
    unaskable: file['x-unaskable'],
    ...entryOf(schema, allowedByType(type, types), types),
    name,
    object,
    type,
    entryPoint: file['x-entry-point'],
    prototype: file['x-prototype'],
    value: Number(schema['x-value']),
    link: schema['x-link'] ? openclLink(schema['x-link']) : '',
  };
}
