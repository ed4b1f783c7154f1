/** Writes a recorded value in C++, and the statements that print one. */
import { cString, identifier } from '../../opencl/repro/c-text.ts';
import type { Value } from '../../report/model.ts';
import { syclEnums, syclTypes } from '../catalogue/descriptors.ts';

/** The type of an answer. `element` is a name in schemas/sycl/types.json. */
export interface Shape {
  element: string;
  isVector: boolean;
}

export const scalar = (element: string): Shape => ({ element, isVector: false });

/** Thrown where a program cannot state a value or condition. */
export class Unwritable extends Error {}

export function unwritable(): never {
  throw new Unwritable();
}

const OBJECTS = ['platform', 'device', 'context'];

/** Of a range or an id; 0 for any other type. */
export const dimensionsOf = (element: string): number => Number(/^(?:range|id)(\d)$/.exec(element)?.[1] ?? 0);
const isEnum = (element: string): boolean => element in syclEnums || element === 'backend';

/** `@name` in the result stands for an object. */
export function literal(value: Value, { element, isVector }: Shape): string {
  const type = syclTypes[element] ?? `sycl::${element}`;
  const each = (inner: string): string =>
    [value]
      .flat()
      .map((one) => literal(one, scalar(inner)))
      .join(', ');
  if (isVector) return `std::vector<${type}>{${each(element)}}`;
  if (dimensionsOf(element)) return `${type}(${each('size_t')})`;
  // `@` would be taken for an object.
  if (element === 'string') return cString(String(value)).replaceAll('@', '\\100');
  const word = /^-?[\w.-]+$/.test(String(value)) ? String(value) : unwritable();
  if (OBJECTS.includes(element)) return word.startsWith('another-') ? unwritable() : `@${word}`;
  // An enumerator that has no name is recorded as its number.
  if (isEnum(element)) return /^0x\w+$/.test(word) ? `${type}(${word})` : `${type}::${identifier(word)}`;
  if (typeof value === 'string') return /^\d{16,}$/.test(word) ? `${word}u` : unwritable();
  return word;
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
