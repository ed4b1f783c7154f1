/** Turns schemas into the catalogue's entries, for the build and for a user's files alike. */
import { allowedBy } from '../../schemas/allowed.ts';
import { referencedName, type Schema } from '../../schemas/schema.ts';
import { openclLink } from './links.ts';
import type { Extension, Limit, Query, TypeEntry } from './model.ts';

/** Gives the number of a schema's validator. */
export type Compile = (schema: Schema) => number;

export interface QueryFile {
  object: string;
  /** The whole file. */
  file: Schema;
  types: Record<string, TypeEntry>;
  compile: Compile;
}

export function mapValues<T>(
  schemas: Record<string, Schema>,
  change: (schema: Schema) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema)]));
}

/** The named values of an enum, or the named bits of a bit field. */
export function membersIn(type: Schema): Schema[] {
  return (type.items ?? type).anyOf?.filter((member: Schema) => 'x-value' in member) ?? [];
}

export function typeEntry(schema: Schema): TypeEntry {
  const members = membersIn(schema);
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

function allowedByType(spelling: string, types: Record<string, TypeEntry>): string {
  const { form, members = {} } = types[spelling] ?? {};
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

export function limitEntry(schema: Schema, compile: Compile): Limit {
  return {
    when: schema['x-when'],
    advisory: schema['x-advisory']?.toString(),
    covers: schema['x-covers'] ?? [],
    minimum: schema.minimum,
    validator: compile(schema),
    allowed: allowedBy(schema),
  };
}

export function queryEntry(name: string, schema: Schema, { object, file, types, compile }: QueryFile): Query {
  const type = typeSpelling(schema);
  return {
    name,
    object,
    entryPoint: file['x-entry-point'],
    prototype: file['x-prototype'],
    value: Number(schema['x-value']),
    aliases: schema['x-aliases'] ?? [],
    when: schema['x-when'] ?? 'opencl-1.0+',
    advisory: schema['x-advisory']?.toString(),
    covers: schema['x-covers'],
    definedWhen: schema['x-defined-when'],
    unaskable: schema['x-unaskable'] ?? file['x-unaskable'],
    type,
    otherSize: schema['x-other-size'],
    unit: schema['x-unit'],
    link: schema['x-link'] ? openclLink(schema['x-link']) : '',
    schema: { validator: compile(schema), allowed: allowedByType(type, types) },
    limits: (schema['x-limits'] ?? []).map((limit: Schema) => limitEntry(limit, compile)),
    volatile: schema['x-volatile'],
    hostDependent: schema['x-host-dependent'],
    better: schema['x-better'],
    separator: schema['x-separator'],
    ordered: schema['x-ordered'],
    identifier: schema['x-identifier'],
    withdrawn: schema['x-withdrawn'],
  };
}
