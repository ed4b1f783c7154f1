/** A decoded value as the C helper `render` writes the same bytes, so that the two compare as text. */
import { constantValue, findConstant, type AnswerType, type CType } from '../catalogue/c-types.ts';
import type { Form } from '../catalogue/model.ts';
import type { Value } from '../../report/model.ts';

const LETTERS: Record<Exclude<Form, 'struct'>, string> = {
  unsigned: 'd',
  bool: 'd',
  signed: 'x',
  enum: 'x',
  flags: 'x',
  version: 'x',
  property: 'p',
  handle: 'h',
  'string-pointer': 's',
  text: 't',
  name: 't',
  binary: 'b',
  bytes: 'b',
};

export function layoutOf({ form, width, fields }: CType): string {
  if (form === 'struct') return fields.map(({ type }) => layoutOf(type)).join('');
  return `${LETTERS[form]}${form === 'text' || form === 'binary' ? 0 : width}`;
}

function integerOf(value: Value, { form, width }: CType): bigint | undefined {
  if (typeof value === 'number' || typeof value === 'boolean')
    return BigInt.asUintN(width * 8, BigInt(value));
  if (Array.isArray(value)) return constantValue(value.join('|') || '0');
  const text = String(value);
  if (form === 'version') {
    const [major = 0n, minor = 0n, patch = 0n] = text.split('.').map(BigInt);
    return (major << 22n) | (minor << 12n) | patch;
  }
  const integer = /^(\d+|0x[\dA-F]+)$/.test(text) ? BigInt(text) : findConstant(text);
  return integer === undefined ? undefined : BigInt.asUintN(width * 8, integer);
}

function elementText(value: Value, type: CType): string {
  if (type.form === 'struct') {
    return type.fields
      .map(({ name, type: field }) => elementText((value as Record<string, Value>)[name] ?? 0, field))
      .join(', ');
  }
  const letter = LETTERS[type.form];
  if (letter === 't' || letter === 's') return `"${value ?? ''}"`;
  if (letter === 'b' || letter === 'h') return String(value ?? 'NULL');
  const integer = integerOf(value, type);
  if (integer === undefined) return String(value);
  return letter === 'd' ? String(integer) : `0x${integer.toString(16).toUpperCase()}`;
}

export function canonicalText(value: Value, { element, isArray }: AnswerType): string {
  return (isArray && Array.isArray(value) ? value : [value])
    .map((one) => elementText(one, element))
    .join(', ');
}
