/** What an OpenCL query and a SYCL descriptor have in common, and how a schema becomes that. */
import type { Expectation } from '../report/model.ts';
import type { QueryTraits } from '../report/traits.ts';
import { allowedBy, expectationOf } from './allowed.ts';
import { membersIn, referencedName, withoutAnnotations, type Schema } from './schema.ts';

/** A compiled JSON Schema. */
export interface Constraint {
  validator: number;
  /** What it allows, in words. */
  allowed: string;
  /** The same as data, where it is plain. */
  expected?: Expectation;
}

export interface Limit extends Constraint {
  when?: string;
  /** Where this holds, breaking the limit is a warning. */
  advisory?: string;
  /** Why it is only that, as a sentence. */
  why?: string;
  covers?: string[];
  /** The only revision of SYCL 2020 that has it. */
  revision?: number;
}

export interface Entry extends QueryTraits {
  name: string;
  /** What it is asked of: the name of an OpenCL schema file, or a namespace within `sycl::info`. */
  object: string;
  /** As its language spells it, such as `size_t[3]` or `std::vector<std::string>`. */
  type: string;
  /** The name in types.json of its type, or of its elements' type. */
  element: string;
  isArray: boolean;
  /** The features with which it has an answer. */
  when?: string;
  /** Where this holds, no published text binds the answer, so a fault in it is a warning. */
  advisory?: string;
  /** The requirements that its type and its answering cover. */
  covers?: string[];
  link?: string;
  /** The form of its whole value. */
  schema: Constraint;
  /** What each constant or bit of its value is, unless an unknown extension added it. */
  member?: Omit<Constraint, 'allowed'>;
  limits: Limit[];
}

/** A backend's types by name, with a compiler of schemas that refer to them. */
export interface Types {
  definitions: Record<string, Schema>;
  /** Gives the number of the validator. */
  compile(schema: Schema): number;
}

/** The field that an `x-` keyword fills: `x-host-dependent` gives `hostDependent`. */
export function fieldOf(keyword: string): string {
  return keyword.slice(2).replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function fieldsIn(schema: Schema): Schema {
  const own = Object.entries(schema).filter(([keyword]) => keyword.startsWith('x-'));
  const fields = Object.fromEntries(own.map(([keyword, value]) => [fieldOf(keyword), value]));
  return { ...fields, advisory: fields.advisory ? String(fields.advisory) : undefined };
}

function constraintOf(schema: Schema, allowed: string, { definitions, compile }: Types): Constraint {
  return {
    validator: compile(withoutAnnotations(schema)),
    allowed,
    expected: expectationOf(schema, definitions),
  };
}

export function limitOf(schema: Schema, types: Types): Limit {
  return { ...fieldsIn(schema), ...constraintOf(schema, allowedBy(schema), types) };
}

function memberOf(element: string, { definitions, compile }: Types): Entry['member'] {
  const type = definitions[element] ?? {};
  const oneOf = membersIn(type).map((member) => member.const);
  if (oneOf.length === 0) return undefined;
  const validator = compile({ $ref: `strict.json#/$defs/${element}${type.items ? '/items' : ''}` });
  return { validator, expected: { oneOf } };
}

/** `allowed` words its type. Every `x-` keyword becomes a field, also those that only one backend knows. */
export function entryOf(
  schema: Schema,
  allowed: string,
  types: Types,
): Omit<Entry, 'name' | 'object' | 'type'> {
  const element = referencedName(schema.items ?? schema);
  return {
    ...fieldsIn(schema),
    element,
    isArray: 'items' in schema,
    schema: constraintOf(schema, allowed, types),
    member: memberOf(element, types),
    limits: (schema['x-limits'] ?? []).map((limit: Schema) => limitOf(limit, types)),
  };
}

/** The schema of an entry's type. */
export function typeOf({ element, isArray }: Pick<Entry, 'element' | 'isArray'>): Schema {
  const reference = { $ref: `types.json#/$defs/${element}` };
  return isArray ? { type: 'array', items: reference } : reference;
}
