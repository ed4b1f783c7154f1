import { constantValue, type AnswerType, type CType } from '../catalogue/c-types.ts';
import { decodeInteger } from '../catalogue/decode.ts';

const NUMERIC_FORMS = ['unsigned', 'signed', 'bool', 'enum', 'flags', 'property'];

function decodeElement(expected: unknown, type: CType): unknown {
  if (typeof expected === 'object' && expected !== null && 'symbol' in expected) return expected.symbol;
  if (type.form === 'text' && typeof expected !== 'string')
    throw new TypeError(`a text cannot be ${String(expected)}`);
  if (type.form === 'flags' && Array.isArray(expected)) return decodeElement(expected.join('|') || 0, type);
  if (!NUMERIC_FORMS.includes(type.form) || expected === null || typeof expected === 'object')
    return expected;
  const integer = typeof expected === 'string' ? constantValue(expected) : BigInt(expected as number);
  return decodeInteger(integer, type);
}

/** Lets a suite expect what it passed in: a handle, a number for a name, or flags joined by `|`. */
export function expectedAs({ element, isArray }: AnswerType): (expected: unknown) => unknown {
  return (expected) =>
    isArray && Array.isArray(expected)
      ? expected.map((item) => decodeElement(item, element))
      : decodeElement(expected, element);
}
