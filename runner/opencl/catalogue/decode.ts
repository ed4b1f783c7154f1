import type { Value } from '../../report/value.ts';
import type { AnswerType, CType } from './c-types.ts';

/** Stands for the words of an answer that held addresses: their symbols or texts, by byte offset. */
export type Symbols = Record<number, string>;

/** A JSON number where that is exact, else a decimal string. */
export function integerValue(integer: bigint): number | string {
  return integer > Number.MAX_SAFE_INTEGER ? integer.toString() : Number(integer);
}

function hexadecimal(integer: bigint): string {
  return `0x${integer.toString(16).toUpperCase()}`;
}

function flagNames(bits: bigint, type: CType): string[] {
  const names: string[] = [];
  for (let bit = 1n; bit <= bits; bit <<= 1n) {
    if (bits & bit) names.push(type.members.get(bit) ?? hexadecimal(bit));
  }
  return names;
}

/** Gives an integer the decoded form of its type. */
export function decodeInteger(integer: bigint, type: CType): Value {
  switch (type.form) {
    case 'signed':
      return Number(BigInt.asIntN(type.width * 8, integer));
    case 'bool':
      return integer > 1n ? integerValue(integer) : integer === 1n;
    case 'enum':
      return (
        type.members.get(integer) ??
        type.members.get(BigInt.asIntN(type.width * 8, integer)) ??
        hexadecimal(BigInt.asUintN(type.width * 8, integer))
      );
    case 'flags':
      return flagNames(integer, type);
    case 'version':
      return `${integer >> 22n}.${(integer >> 12n) & 0x3ffn}.${integer & 0xfffn}`;
    case 'property':
      return type.members.get(integer) ?? integerValue(integer);
    default:
      return integerValue(integer);
  }
}

/** Reads as many bytes as there are, so that an answer of the wrong width still has a value. */
function readInteger(all: Buffer, offset: number, { width, byteOrder }: CType): bigint {
  const end = Math.min(offset + width, all.length);
  const isBig = byteOrder === 'big';
  if (end - offset === 4) return BigInt(isBig ? all.readUInt32BE(offset) : all.readUInt32LE(offset));
  if (end - offset === 8) return isBig ? all.readBigUInt64BE(offset) : all.readBigUInt64LE(offset);
  const append = (integer: bigint, byte: number): bigint => (integer << 8n) | BigInt(byte);
  const bytes = all.subarray(offset, end);
  return isBig ? bytes.reduce(append, 0n) : bytes.reduceRight(append, 0n);
}

/** The bytes of a C string, or all of them if nothing ends it. */
export function beforeNul(bytes: Buffer): Buffer {
  const end = bytes.indexOf(0);
  return end < 0 ? bytes : bytes.subarray(0, end);
}

function decodeElement(all: Buffer, offset: number, type: CType, symbols: Symbols): Value {
  switch (type.form) {
    case 'text':
      return beforeNul(all).toString();
    case 'name':
      return beforeNul(all.subarray(offset, offset + type.width)).toString();
    case 'binary':
      return all.toString('hex');
    case 'bytes':
      return all.toString('hex', offset, offset + type.width);
    case 'handle':
    case 'string-pointer':
      return symbols[offset] ?? null;
    case 'struct': {
      const fields: Record<string, Value> = {};
      for (const field of type.fields)
        fields[field.name] = decodeElement(all, offset + field.offset, field.type, symbols);
      return fields;
    }
    default:
      return symbols[offset] ?? decodeInteger(readInteger(all, offset, type), type);
  }
}

export function decode(hex: string, { element, isArray }: AnswerType, symbols: Symbols = {}): Value {
  const bytes = Buffer.from(hex, 'hex');
  if (!isArray) return decodeElement(bytes, 0, element, symbols);
  const length = Math.ceil(bytes.length / element.width);
  return Array.from({ length }, (_, index) => decodeElement(bytes, index * element.width, element, symbols));
}
