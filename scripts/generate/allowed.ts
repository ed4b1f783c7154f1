import { referencedName, type Schema } from './schema-files.ts';

const WORDINGS: Record<string, (operand: Schema[string]) => string> = {
  minimum: (least) => `at least ${least}`,
  maximum: (most) => `at most ${most}`,
  const: (value) => (typeof value === 'string' ? value : JSON.stringify(value)),
  enum: (values) => `one of ${values.join(', ')}`,
  pattern: (pattern) => `text that matches ${pattern}`,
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
  const parts = Object.entries(schema).flatMap(([keyword, operand]) => WORDINGS[keyword]?.(operand) ?? []);
  if (parts.length === 0) throw new Error(`this schema needs a description: ${JSON.stringify(schema)}`);
  return parts.join(', ');
}
