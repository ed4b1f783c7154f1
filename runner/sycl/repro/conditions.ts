/** Writes what a JSON Schema demands as a condition in C++. */
import type { Value } from '../../report/model.ts';
import { withoutAnnotations, type Schema } from '../../schemas/schema.ts';
import { dimensionsOf, literal as spelled, scalar, type Shape } from './values.ts';

function unwritable(): never {
  throw new TypeError('C++ cannot state this');
}

const literal = (value: Value, shape: Shape): string => spelled(value, shape, String) ?? unwritable();

/** The keywords that give no condition of their own. */
const SILENT = ['type', 'if'];

function either(conditions: string[]): string {
  return conditions.length > 1 ? `(${conditions.join(' || ')})` : conditions.join('');
}

/** A condition on `subject` that holds where the schema does. */
export function meets(schema: Schema, subject: string, shape: Shape): string {
  // A range or an id has no iterators, and its size() is not its length.
  const dimensions = dimensionsOf(shape.element);
  const entry = scalar(dimensions ? 'size_t' : shape.element);
  const length = dimensions || `${subject}.size()`;
  const inEachDimension = (inner: Schema): string[] =>
    Array.from({ length: dimensions }, (_, index) => meets(inner, `${subject}[${index}]`, entry));
  const entries = `${subject}.begin(), ${subject}.end()`;
  const predicate = (inner: Schema): string => `[&](auto entry) { return ${meets(inner, 'entry', entry)}; }`;
  const among = (values: Value[]): string =>
    either(values.map((one) => `${subject} == ${literal(one, shape)}`));
  const text = shape.element === 'kernel_id' ? `std::string(${subject}.get_name())` : subject;
  const conditions: Record<string, (operand: Schema[string]) => string> = {
    minimum: (least) => `${subject} >= ${Number(least)}`,
    maximum: (most) => `${subject} <= ${Number(most)}`,
    const: (value) => among([value]),
    enum: among,
    minItems: (count) => `${length} >= ${Number(count)}`,
    maxItems: (count) => `${length} <= ${Number(count)}`,
    minLength: (count) => `${text}.size() >= ${Number(count)}`,
    pattern: (pattern) => `std::regex_search(${text}, std::regex(${literal(pattern, scalar('string'))}))`,
    items: (inner) =>
      dimensions ? inEachDimension(inner).join(' && ') : `std::all_of(${entries}, ${predicate(inner)})`,
    contains(inner) {
      if (dimensions) return either(inEachDimension(inner));
      return 'const' in inner
        ? `std::count(${entries}, ${literal(inner.const, entry)})`
        : `std::any_of(${entries}, ${predicate(inner)})`;
    },
    not: (inner) => `!(${meets(inner, subject, shape)})`,
    allOf: (all: Schema[]) => all.map((inner) => meets(inner, subject, shape)).join(' &&\n      '),
    then: (inner) => `(!(${meets(schema.if, subject, shape)}) || (${meets(inner, subject, shape)}))`,
  };
  return Object.entries(withoutAnnotations(schema))
    .filter(([keyword]) => !SILENT.includes(keyword))
    .map(([keyword, operand]) => (conditions[keyword] ?? unwritable)(operand))
    .join(' && ');
}
