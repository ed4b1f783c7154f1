import { referencedName, type Schema } from './schema.ts';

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
