/** What a schema allows, in words and as a citation's expectation. */
import type { Expectation, Value } from '../report/model.ts';
import { referencedName, withoutAnnotations, type Schema } from './schema.ts';

const WORDINGS: Record<string, (operand: Schema[string]) => string> = {
  minimum: (least) => `at least ${least}`,
  maximum: (most) => `at most ${most}`,
  exclusiveMinimum: (bound) => `above ${bound}`,
  exclusiveMaximum: (bound) => `below ${bound}`,
  multipleOf: (factor) => `a multiple of ${factor}`,
  const: (value) => (typeof value === 'string' ? value : JSON.stringify(value)),
  enum: (values) => `one of ${values.join(', ')}`,
  pattern: (pattern) => `text that matches ${pattern}`,
  minLength: (count) => (count === 1 ? 'not empty' : `${count} or more characters`),
  maxLength: (count) => `at most ${count} characters`,
  uniqueItems: () => 'with no entry twice',
  minItems: (count) => (count === 1 ? 'not empty' : `${count} or more entries`),
  maxItems: (count) => (count === 0 ? 'empty' : `at most ${count} entries`),
  items: (item) => `each ${allowedBy(item)}`,
  contains: (item) => `with ${allowedBy(item)}`,
  not: (schema) => (schema.contains ? `without ${allowedBy(schema.contains)}` : `not ${allowedBy(schema)}`),
  if: (schema) => `if ${allowedBy(schema)}`,
  then: (schema) => `then ${allowedBy(schema)}`,
  $ref: ($ref) => `a ${referencedName({ $ref }).replaceAll('_', ' ')}`,
  allOf: (schemas) => schemas.map(allowedBy).join(' and '),
  anyOf: (schemas) => schemas.map(allowedBy).join(', or '),
};

/** Says in words what a schema allows: its description, or a reading of its keywords. */
export function allowedBy(schema: Schema): string {
  if (schema.description) return schema.description;
  const parts = Object.entries(schema).flatMap(([keyword, operand]) =>
    Object.hasOwn(WORDINGS, keyword) ? WORDINGS[keyword]!(operand) : [],
  );
  if (parts.length === 0)
    throw new Error(`${JSON.stringify(schema)} needs a "description" of what it allows`);
  return parts.join(', ');
}

/** The values that a schema lists, if that is all it does. */
function constantsOf(schema: Schema = {}): Value[] | undefined {
  const keywords = String(Object.keys(withoutAnnotations(schema)));
  return keywords === 'const' ? [schema.const] : keywords === 'enum' ? schema.enum : undefined;
}

/** One part of an expectation. It has no operand where the keyword demands nothing so plain. */
type Demand = [name: string, operand?: number | Value[]];

const DEMANDS: Record<string, (operand: Schema[string]) => Demand> = {
  minimum: (least) => ['atLeast', least],
  maximum: (most) => ['atMost', most],
  exclusiveMinimum: (bound) => ['atLeast', Math.floor(bound) + 1],
  exclusiveMaximum: (bound) => ['atMost', Math.ceil(bound) - 1],
  multipleOf: (factor) => ['multipleOf', factor],
  const: (value) => ['oneOf', [value]],
  enum: (values) => ['oneOf', values],
  maxItems: (count) => ['members', count === 0 ? [] : undefined],
  contains: (item) => ['includes', constantsOf(item)?.length === 1 ? constantsOf(item) : undefined],
  not: (schema) =>
    String(Object.keys(schema)) === 'contains'
      ? ['excludes', constantsOf(schema.contains)]
      : ['noneOf', constantsOf(schema)],
};

function demandsOf(schema: Schema, definitions: Record<string, Schema>): Demand[] {
  return Object.entries(withoutAnnotations(schema)).flatMap(([keyword, operand]): Demand[] => {
    if (keyword === 'type') return operand === 'boolean' ? [['oneOf', [false, true]]] : [];
    if (keyword === '$ref') return demandsOf(definitions[referencedName(schema)]!, definitions);
    if (keyword === 'allOf') return operand.flatMap((one: Schema) => demandsOf(one, definitions));
    return [DEMANDS[keyword]?.(operand) ?? [keyword]];
  });
}

/** Undefined unless one expectation says all of it: a reproducer would call a fault gone once a part was met. */
export function expectationOf(schema: Schema, definitions: Record<string, Schema>): Expectation | undefined {
  const demands = demandsOf(schema, definitions);
  if (demands.some(([, operand]) => operand === undefined)) return undefined;
  const names = demands.map(([name]) => name).sort();
  if (names.length === 1 || String(names) === 'atLeast,atMost')
    return Object.fromEntries(demands) as Expectation;
  if (String([...new Set(names)]) !== 'includes') return undefined;
  return { includes: demands.flatMap(([, bits]) => bits as Value[]) };
}
