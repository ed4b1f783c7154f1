/** A recorded value, and what is expected of one, in C++. */
import { cString, identifier } from '../../opencl/repro/c-text.ts';
import type { Value } from '../../report/model.ts';
import type { Schema } from '../../schemas/schema.ts';
import { syclEnums, syclTypes } from '../catalogue/descriptors.ts';

/** The type of an answer. `element` is a name in schemas/sycl/types.json. */
export interface Shape {
  element: string;
  isVector: boolean;
}

/** Thrown where a program cannot state a value or condition. */
export class Unwritable extends Error {}

export function unwritable(): never {
  throw new Unwritable();
}

const OBJECTS = ['platform', 'device', 'context'];

const dimensionsOf = (element: string): number => Number(/^(?:range|id)(\d)$/.exec(element)?.[1] ?? 0);
const isEnum = (element: string): boolean => element in syclEnums || element === 'backend';

/** `@name` in the result stands for an object. */
export function literal(value: Value, { element, isVector }: Shape): string {
  const type = syclTypes[element] ?? `sycl::${element}`;
  const each = (inner: string): string =>
    [value]
      .flat()
      .map((one) => literal(one, { element: inner, isVector: false }))
      .join(', ');
  if (isVector) return `std::vector<${type}>{${each(element)}}`;
  if (dimensionsOf(element)) return `${type}(${each('size_t')})`;
  // `@` would be taken for an object.
  if (element === 'string') return cString(String(value)).replaceAll('@', '\\100');
  const word = /^-?[\w.-]+$/.test(String(value)) ? String(value) : unwritable();
  if (OBJECTS.includes(element)) return word.startsWith('another-') ? unwritable() : `@${word}`;
  if (isEnum(element))
    return word.startsWith('0x') ? `${type}(${identifier(word).slice(1)})` : `${type}::${identifier(word)}`;
  if (typeof value === 'string') return /^\d{16,}$/.test(word) ? `${word}u` : unwritable();
  return word;
}

/** A condition on `subject` that holds where the schema does. */
export function meets(schema: Schema, subject: string, shape: Shape): string {
  const dimensions = dimensionsOf(shape.element);
  const entry = { element: dimensions ? 'size_t' : shape.element, isVector: false };
  const among = (values: Value[]): string => {
    const either = values.map((one) => `${subject} == ${literal(one, shape)}`).join(' || ');
    return values.length > 1 ? `(${either})` : either;
  };
  const ofEntries = (algorithm: string, inner: Schema): string =>
    dimensions
      ? Array.from({ length: dimensions }, (_, index) => meets(inner, `${subject}[${index}]`, entry)).join(
          ' && ',
        )
      : 'const' in inner && algorithm === 'any_of'
        ? `std::count(${subject}.begin(), ${subject}.end(), ${literal(inner.const, entry)})`
        : `std::${algorithm}(${subject}.begin(), ${subject}.end(), [&](auto entry) { return ${meets(inner, 'entry', entry)}; })`;
  const text = shape.element === 'kernel_id' ? `std::string(${subject}.get_name())` : subject;
  const conditions: Record<string, (operand: Schema[string]) => string> = {
    minimum: (least) => `${subject} >= ${Number(least)}`,
    maximum: (most) => `${subject} <= ${Number(most)}`,
    const: (value) => among([value]),
    enum: among,
    minItems: (count) => `${subject}.size() >= ${Number(count)}`,
    maxItems: (count) => `${subject}.size() <= ${Number(count)}`,
    minLength: (count) => `${text}.size() >= ${Number(count)}`,
    pattern: (pattern) =>
      `std::regex_search(${text}, std::regex(${literal(pattern, { element: 'string', isVector: false })}))`,
    items: (inner) => ofEntries('all_of', inner),
    contains: (inner) => ofEntries('any_of', inner),
    not: (inner) => `!(${meets(inner, subject, shape)})`,
    allOf: (all: Schema[]) => all.map((inner) => meets(inner, subject, shape)).join(' &&\n      '),
    then: (inner) => `(!(${meets(schema.if, subject, shape)}) || (${meets(inner, subject, shape)}))`,
  };
  return Object.entries(schema)
    .filter(([keyword]) => !/^(x-|(description|type|if)$)/.test(keyword))
    .map(([keyword, operand]) => (conditions[keyword] ?? unwritable)(operand))
    .join(' && ');
}

/** Statements that print a variable after its label. */
export function printing(label: string, variable: string, { element, isVector }: Shape): string[] {
  const shown = (one: string): string => {
    if (element === 'string' || element === 'kernel_id')
      return `printable(${one}${element === 'string' ? '' : '.get_name()'})`;
    if (isEnum(element) || element === 'architecture') return `static_cast<long long>(${one})`;
    if (OBJECTS.includes(element)) return `"a ${element}"`;
    if (/^(bytes|matrix)/.test(element)) return '"(not shown)"';
    return (
      Array.from({ length: dimensionsOf(element) }, (_, index) => `${one}[${index}]`).join(` << ' ' << `) ||
      one
    );
  };
  const start = `std::cout << ${cString(`${label}:`)}`;
  if (!isVector)
    return [
      `${start} << ' ' << ${element === 'bool' ? 'std::boolalpha << ' : ''}${shown(variable)} << '\\n';`,
    ];
  return [
    `${start};`,
    `for (auto entry : ${variable}) std::cout << ' ' << ${shown('entry')};`,
    "std::cout << '\\n';",
  ];
}
