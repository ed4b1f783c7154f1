/** A variable of one of SYCL's types: how C++ compares it with recorded values, and prints it. */
import type { Body } from '../../core/repro/body.ts';
import { cString, identifier, joined } from '../../core/repro/c-text.ts';
import type { Observation } from '../../core/repro/expectations.ts';
import type { Value } from '../../report/model.ts';
import { syclEnums, syclTypes } from '../catalogue/descriptors.ts';

/** The type of an answer. `element` is a name in schemas/sycl/types.json. */
export interface Shape {
  element: string;
  isVector: boolean;
}

/** Makes an object if need be, and gives its expression. */
export type Spell = (object: string) => string;

export const scalar = (element: string): Shape => ({ element, isVector: false });

const OBJECTS = ['platform', 'device', 'context'];

/** Of a range or an id; 0 for any other type. */
const dimensionsOf = (element: string): number => Number(/^(?:range|id)(\d)$/.exec(element)?.[1] ?? 0);
const isEnum = (element: string): boolean => element in syclEnums || element === 'backend';

/** Undefined where C++ cannot spell the value. */
function literal(value: Value, { element, isVector }: Shape, spell: Spell): string | undefined {
  const type = syclTypes[element] ?? `sycl::${element}`;
  if (isVector || dimensionsOf(element)) {
    const parts = [value].flat().map((one) => literal(one, scalar(isVector ? element : 'size_t'), spell));
    if (parts.includes(undefined)) return undefined;
    // The parentheses keep its commas from a macro.
    return isVector ? `(std::vector<${type}>{${parts.join(', ')}})` : `${type}(${parts.join(', ')})`;
  }
  const word = String(value);
  if (element === 'string') return cString(word);
  if (!/^-?[\w.-]+$/.test(word)) return undefined;
  if (OBJECTS.includes(element)) return word.startsWith('another-') ? undefined : spell(word);
  // An enumerator that has no name is recorded as its number.
  if (isEnum(element)) return /^0x\w+$/.test(word) ? `${type}(${word})` : `${type}::${identifier(word)}`;
  if (typeof value === 'string') return /^\d{16,}$/.test(word) ? `${word}u` : undefined;
  return word;
}

function shown(one: string, element: string): string {
  if (element === 'string') return `printable(${one})`;
  if (element === 'kernel_id') return `printable(${one}.get_name())`;
  if (element === 'bool') return `std::boolalpha << ${one}`;
  if (isEnum(element) || element === 'architecture') return `static_cast<long long>(${one})`;
  if (OBJECTS.includes(element) || /^(bytes|matrix)/.test(element)) return `((void)${one}, "(not shown)")`;
  const sides = Array.from({ length: dimensionsOf(element) }, (_, index) => `${one}[${index}]`);
  return sides.join(` << ' ' << `) || one;
}

export function observationOf(
  body: Body,
  spell: Spell,
  { what, name, shape, recorded }: { what: string; name: string; shape: Shape; recorded?: Value },
): Observation {
  const { element, isVector } = shape;
  const equals = (value: Value): string | undefined => {
    if (isVector && Array.isArray(value) && value.length === 0) return `${name}.empty()`;
    const wanted = literal(value, shape, spell);
    return wanted && `${name} == ${wanted}`;
  };
  const count = (member: Value): string | undefined => {
    const wanted = isVector ? literal(member, scalar(element), spell) : undefined;
    return wanted && `std::count(${name}.begin(), ${name}.end(), ${wanted})`;
  };
  const hasLength = (value: Value): string | undefined =>
    isVector ? `${name}.size() == ${[value].flat().length}` : undefined;
  const isNumber = !isVector && (typeof recorded === 'number' || /^\d{16,}$/.test(String(recorded)));
  return {
    what,
    print(label) {
      const start = `std::cout << ${cString(label)}`;
      if (!isVector) return body.add(`${start} << ${shown(name, element)} << '\\n';`);
      const loop = `for (auto entry : ${name}) std::cout << ' ' << ${shown('entry', element)};`;
      body.add(`${start} << '{';`, loop, 'std::cout << " }\\n";');
    },
    number: isNumber && element !== 'string' ? name : undefined,
    isSigned: /^(int|float|double)/.test(element),
    text: element === 'string' && !isVector ? `${name}.c_str()` : undefined,
    equals,
    count,
    hasExactly: (members) => joined('&&', [hasLength(members), ...members.map(count)]),
    // A list that C++ cannot spell is compared by its length.
    isAsRecorded: () => (recorded === undefined ? undefined : (equals(recorded) ?? hasLength(recorded))),
  };
}
