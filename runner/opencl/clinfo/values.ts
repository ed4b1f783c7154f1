/** Gives a value as clinfo words it the form that a live answer decodes to. */
import { ANY_ABI, answerType, constantValue, findConstant, type CType } from '../catalogue/c-types.ts';
import { decodeInteger } from '../catalogue/decode.ts';
import type { Query } from '../catalogue/model.ts';
import { satisfies } from '../catalogue/queries.ts';
import type { Value } from '../../report/model.ts';
import { collapsed } from './paste.ts';
import { BIT_WORDS, CONSTANT_WORDS, NOTHING } from './wordings.ts';

const INTEGER = /^(?:0x[\da-f]{1,16}|-?\d{1,20})$/i;
const UNKNOWN_CONSTANT = /^(?:by )?<unknown> \((.*)\)$/;
const PCI_ADDRESS = /^PCI-E, (?:([\da-f]{4,8}):)?([\da-f]{2,8}):([\da-f]{2,8})\.(\d{1,9})$/;

function ifAll<T>(items: (T | undefined)[]): T[] | undefined {
  return items.includes(undefined) ? undefined : (items as T[]);
}

function integerOf(word: string, type: CType): bigint | undefined {
  const number = UNKNOWN_CONSTANT.exec(word)?.[1] ?? word;
  if (INTEGER.test(number)) return BigInt(number);
  const hasWord = (words: string): boolean => words.split('|').includes(word);
  const bit = BIT_WORDS[type.name]?.findIndex(hasWord) ?? -1;
  if (bit >= 0) return 1n << BigInt(bit);
  const constant = Object.entries(CONSTANT_WORDS[type.name] ?? {}).find(([words]) => hasWord(words))?.[1];
  if (constant) return constantValue(constant);
  return type.members.size > 0 ? findConstant(word) : undefined;
}

function scalarOf(word: string, type: CType): Value | undefined {
  const integer = integerOf(word, type);
  if (integer === undefined) return undefined;
  // clinfo reads some cl_uint answers into eight bytes, and prints what the other four held before.
  return decodeInteger(BigInt.asUintN(type.name === 'cl_uint' ? 32 : 64, integer), type);
}

function wordsOf(text: string, type: CType): string[] {
  if (NOTHING.includes(text)) return [];
  return text.split(type.members.size > 0 ? /[|,]/ : / |, ?/).map((word) => word.trim());
}

function flagsOf(text: string, type: CType): Value | undefined {
  const integers = ifAll(wordsOf(text, type).map((word) => integerOf(word, type)));
  const bits = integers?.reduce((all, one) => all | one, 0n);
  return bits === undefined ? undefined : decodeInteger(BigInt.asUintN(64, bits), type);
}

/** Reads `OpenCL C:0x400000 OpenCL C:0x401000`. */
function nameVersionsOf(text: string): Value | undefined {
  const parts = (NOTHING.includes(text) ? '' : text).split(/:(0x[\da-f]{1,8}|0)(?: |$)/);
  if (parts.pop() !== '') return undefined;
  const { element } = answerType('cl_version', ANY_ABI);
  return Array.from({ length: parts.length / 2 }, (_, index) => ({
    version: decodeInteger(BigInt(parts[2 * index + 1]!), element),
    name: parts[2 * index]!,
  }));
}

/** The domain, bus, device and function of `PCI-E, 0000:01:00.0`. */
export function pciAddressOf(text: string): number[] | undefined {
  const [matched, domain = '0', bus = '', device = '', last] = PCI_ADDRESS.exec(text) ?? [];
  return matched ? [...[domain, bus, device].map((hex) => parseInt(hex, 16)), Number(last)] : undefined;
}

function structOf(text: string, { name, fields }: CType): Value | undefined {
  if (name === 'cl_name_version') return nameVersionsOf(text);
  const address = name === 'cl_device_pci_bus_info_khr' ? pciAddressOf(text) : undefined;
  return address && Object.fromEntries(fields.map((field, index) => [field.name, address[index]!]));
}

function bytesOf(text: string, { width }: CType): Value | undefined {
  const hex = text.replaceAll('-', '');
  return hex.length === 2 * width && /^[\da-f]+$/.test(hex) ? hex : undefined;
}

/** Spaces at either end are the driver's, unless they break a rule: then they may well be the paste's. */
function stringOf(text: string, { schema, limits }: Query): string {
  const trimmed = text.trim();
  if (NOTHING.includes(trimmed)) return '';
  const spacesBreakRule = [schema, ...limits].some(
    ({ validator }) => !satisfies(validator, text) && satisfies(validator, trimmed),
  );
  return spacesBreakRule ? trimmed : text;
}

/** Undefined if the text is no value of the query's type. */
export function readValue(query: Query, text: string, isQuoted = false): Value | undefined {
  const { element, isArray } = answerType(query.type, ANY_ABI);
  if (element.form === 'text') return isQuoted ? text : stringOf(text, query);
  const words = collapsed(text);
  switch (element.form) {
    case 'flags':
      return flagsOf(words, element);
    case 'struct':
      return structOf(words, element);
    case 'bytes':
      return bytesOf(words, element);
    case 'handle':
      return undefined;
    default:
      return isArray
        ? ifAll(wordsOf(words, element).map((word) => scalarOf(word, element)))
        : scalarOf(words, element);
  }
}
