/** A variable of one of SYCL's types: how C++ compares it with recorded values, and prints it. */
import type { Body } from '../../core/repro/body.ts';
import { cString, identifier, joined } from '../../core/repro/c-text.ts';
import type { Observation } from '../../core/repro/expectations.ts';
import type { Value } from '../../report/model.ts';
import { cppType, elementOf, isEnum } from '../catalogue/functions.ts';

/** Makes an object if need be, and gives its expression. */
export type Spell = (object: string) => string;

const OBJECT =
  /^(platform|device|context|queue|event|kernel|kernel_bundle<.*|property.*|selector|pointer|exception.*|async_handler)$/;

const isText = (element: string): boolean => ['string', 'text', 'error_category'].includes(element);

/** Of a range or an id; 0 for any other type. */
const dimensionsOf = (element: string): number => Number(/^(?:range|id)(\d)$/.exec(element)?.[1] ?? 0);

/** Undefined where C++ cannot spell the value. `type` is written as in schemas/sycl/functions.json. */
export function literal(value: Value, type: string, spell: Spell): string | undefined {
  const [element, isVector] = [elementOf(type), type.endsWith('[]')];
  if (isVector || dimensionsOf(element)) {
    const parts = [value].flat().map((one) => literal(one, isVector ? element : 'size_t', spell));
    if (parts.includes(undefined)) return undefined;
    // The parentheses keep its commas from a macro.
    return isVector ? `(${cppType(type)}{${parts.join(', ')}})` : `${cppType(type)}(${parts.join(', ')})`;
  }
  const word = String(value);
  if (isText(element)) return cString(word);
  if (OBJECT.test(element)) return word.startsWith('another-') || value === null ? undefined : spell(word);
  if (element === 'error_code') return codeLiteral(word);
  if (!/^-?[\w.-]+$/.test(word)) return undefined;
  // An enumerator that has no name is recorded as its number.
  if (isEnum(element))
    return /^0x\w+$/.test(word) ? `${cppType(type)}(${word})` : `${cppType(type)}::${identifier(word)}`;
  if (typeof value === 'string') return /^\d{16,}$/.test(word) ? `${word}u` : undefined;
  return word;
}

function codeLiteral(name: string): string | undefined {
  const [, number] = /^generic error (\d+)$/.exec(name) ?? [];
  if (number) return `std::error_code(${number}, std::generic_category())`;
  return /^errc::[a-z_]+$/.test(name) ? `sycl::make_error_code(sycl::${name})` : undefined;
}

function shown(one: string, element: string): string {
  if (isText(element)) return `printable(${one})`;
  if (element === 'error_code') return one;
  if (element === 'kernel_id') return `printable(${one}.get_name())`;
  if (element === 'bool') return `std::boolalpha << ${one}`;
  if (isEnum(element) || element === 'architecture') return `static_cast<long long>(${one})`;
  if (OBJECT.test(element) || /^(bytes|matrix)/.test(element)) return `((void)${one}, "(not shown)")`;
  const sides = Array.from({ length: dimensionsOf(element) }, (_, index) => `${one}[${index}]`);
  return sides.join(` << ' ' << `) || one;
}

export function observationOf(
  body: Body,
  spell: Spell,
  { what, name, type, recorded }: { what: string; name: string; type: string; recorded?: Value },
): Observation {
  const [element, isVector] = [elementOf(type), type.endsWith('[]')];
  const equals = (value: Value): string | undefined => {
    if (isVector && Array.isArray(value) && value.length === 0) return `${name}.empty()`;
    const wanted = literal(value, type, spell);
    return wanted && `${name} == ${wanted}`;
  };
  const count = (member: Value): string | undefined => {
    if (!isVector)
      return isText(element) ? `(${name}.find(${cString(String(member))}) != std::string::npos)` : undefined;
    const wanted = literal(member, element, spell);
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
    number: isNumber && !isText(element) ? name : undefined,
    isSigned: /^(int|float|double)/.test(element),
    text: isText(element) && !isVector ? `${name}.c_str()` : undefined,
    equals,
    count,
    // Two objects or enumerators are compared as they are.
    comparable:
      !isVector && (OBJECT.test(element) || isEnum(element) || element === 'bool') ? name : undefined,
    hasExactly: (members) => joined('&&', [hasLength(members), ...members.map(count)]),
    // A list that C++ cannot spell is compared by its length.
    isAsRecorded: () => (recorded === undefined ? undefined : (equals(recorded) ?? hasLength(recorded))),
  };
}
