/** A variable of one of the catalogue's types: how C compares it with decoded values, and prints it. */
import { isDeepStrictEqual } from 'node:util';
import type { Body } from '../../core/repro/body.ts';
import { cString, identifier, joined } from '../../core/repro/c-text.ts';
import type { Observation } from '../../core/repro/expectations.ts';
import type { Value } from '../../report/model.ts';
import { constantValue, findConstant, gapsIn, leavesOf, type CType } from '../catalogue/c-types.ts';
import { beforeNul } from '../catalogue/decode.ts';
import { UNKNOWN_ADDRESS } from '../recipe.ts';
import { constantsText, type Arguments } from './arguments.ts';
import { integerLiteral, isBytes, isSigned, isText, type Declarations } from './declarations.ts';
import { checksumOf } from './helpers.ts';

/** An answer of more bytes is known again by its checksum. */
const LONGEST_SPELLED = 100;

/** The function that is being written. */
export interface Scope {
  body: Body;
  c: Declarations;
  args: Arguments;
  /** The expression for a symbol such as `key[1:2]+16`. */
  object(symbol: string): string;
}

export interface Variable {
  what: string;
  /** A number, a C string, or with `size` the address of elements. */
  name: string;
  type: CType;
  /** In bytes. */
  size?: string;
  /** What the check saw, where another run can be compared with it. */
  recorded?: Value;
  recordedBytes?: Buffer;
}

const isName = (value: Value): boolean => typeof value === 'string' && findConstant(value) !== undefined;

/** For a number, a constant, a bit field or a handle. */
function literal(scope: Scope, value: Value, type: CType): string | undefined {
  if (value === null) return type.form === 'handle' ? 'NULL' : '0';
  if (typeof value === 'boolean') return value ? 'CL_TRUE' : 'CL_FALSE';
  if (Array.isArray(value)) return constantsText(value.join('|') || '0').replace(/.*\|.*/, '($&)');
  const text = String(value).replace(/^error /, '');
  if (/^-?\d+$/.test(text)) return integerLiteral(BigInt(text));
  if (type.form === 'version') {
    const [major = 0n, minor = 0n, patch = 0n] = text.split('.').map(BigInt);
    return integerLiteral((major << 22n) | (minor << 12n) | patch, true);
  }
  const cast = `(${scope.c.typeName(type)})`;
  if (/^0x[\da-f]+$/i.test(text) || isName(text)) {
    const isOutOfRange = isSigned(type) ? constantValue(text) >= 2n ** 31n : constantValue(text) < 0n;
    return `${isOutOfRange ? cast : ''}${constantsText(text)}`;
  }
  if (text === UNKNOWN_ADDRESS) return undefined;
  return `${type.form === 'handle' ? '' : `${cast}(intptr_t)`}${scope.object(text)}`;
}

/** A string stands for a struct that has it as its name. */
function equals(scope: Scope, expression: string, value: Value | Buffer, type: CType): string | undefined {
  if (Buffer.isBuffer(value) || isText(type)) {
    const test = `strcmp(${expression}, ${cString(Buffer.isBuffer(value) ? value : String(value ?? ''))}) == 0`;
    return type.form === 'string-pointer' ? `${expression} && ${test}` : test;
  }
  if (isBytes(type)) {
    const bytes = Buffer.from(String(value), 'hex');
    return `memcmp(${expression}, ${cString(bytes)}, ${bytes.length}) == 0`;
  }
  if (type.form !== 'struct') {
    const wanted = literal(scope, value, type);
    return wanted && `${expression} == ${wanted}`;
  }
  const given = typeof value === 'object' && value ? (value as Record<string, Value>) : { name: value };
  const tests = type.fields
    .filter(({ name }) => given[name] !== undefined)
    .map(({ name, type: field }) => equals(scope, `${expression}.${identifier(name)}`, given[name]!, field));
  return joined('&&', tests);
}

/** A format for `printf`, then its arguments. */
function printed(expression: string, type: CType): [string, ...string[]] {
  if (isText(type)) return ['"%s"', `escaped(${expression})`];
  if (type.form === 'handle') return ['%p', expression];
  if (isBytes(type)) return ['%02x', expression];
  if (type.form === 'version')
    return ['%u.%u.%u', `${expression} >> 22`, `${expression} >> 12 & 1023`, `${expression} & 4095`];
  if (type.form === 'struct') {
    const fields = type.fields.filter((field) => !isBytes(field.type));
    const parts = fields.map((field) => printed(`${expression}.${identifier(field.name)}`, field.type));
    return [parts.map(([format]) => format).join(':'), ...parts.flatMap((part) => part.slice(1))];
  }
  if (isSigned(type)) return type.width > 4 ? ['%lld', `(long long)${expression}`] : ['%d', expression];
  return [['unsigned', 'bool'].includes(type.form) ? '%llu' : '0x%llX', `(cl_ulong)${expression}`];
}

function printf(label: string, [format, ...args]: string[], end: string): string {
  return `printf(${[cString(label.replaceAll('%', '%%') + format + end), ...args].join(', ')});`;
}

/** Bits that have no name may be others in each run, so the answer is held to those that have one. */
export function hasOnlyNamedBits({ name, type }: Variable): string {
  const bits = [...type.members].filter(([bit]) => (bit & (bit - 1n)) === 0n).map(([, member]) => member);
  return `(${name} & ~(cl_ulong)(${bits.join(' | ') || 0})) == 0`;
}

function scalar(scope: Scope, variable: Variable): Observation {
  const { what, name, type, recorded } = variable;
  const isEqual = (value: Value): string | undefined => equals(scope, name, value, type);
  const [format, ...args] = printed(name, type);
  const naming = isName(recorded ?? null) ? [`${isEqual(recorded!)} ? " (${recorded})" : ""`] : [];
  return {
    what,
    print: (label) => scope.body.add(printf(label, [format, ...args, ...naming], naming[0] ? '%s\n' : '\n')),
    number: name,
    isSigned: isSigned(type),
    equals: isEqual,
    count: (bit) => `${name} & ${literal(scope, bit, type)}`,
    hasExactly: isEqual,
    isAsRecorded: () => (recorded === undefined ? undefined : isEqual(recorded)),
  };
}

function text(scope: Scope, { what, name, type, recorded, recordedBytes }: Variable): Observation {
  const bytes = recordedBytes && beforeNul(recordedBytes);
  const hasExactly = (members: Value[]): string => {
    const words = scope.body.declare('const char *', 'words', cString(members.join(' ')));
    return `has_words(${name}, ${words}) && has_words(${words}, ${name})`;
  };
  return {
    what,
    print: (label) => scope.body.add(printf(label, printed(name, type), '\n')),
    text: name,
    // Decoding loses the bytes that are not UTF-8.
    equals: (value) => equals(scope, name, value === recorded ? (bytes ?? value) : value, type),
    // An attribute ends at its bracket, whatever follows it.
    count: (member) =>
      `${String(member).endsWith(')') ? 'strstr' : 'has_words'}(${name}, ${cString(String(member))})`,
    hasExactly,
    isAsRecorded() {
      // A dump spaces a text in its own way.
      if (!bytes) return recorded === undefined ? undefined : hasExactly([recorded]);
      if (bytes.length <= LONGEST_SPELLED) return equals(scope, name, bytes, type);
      return `checksum(${name}, strlen(${name})) == ${checksumOf(bytes)}u`;
    },
  };
}

function list(
  scope: Scope,
  { what, name, type, recorded, recordedBytes }: Variable,
  size: string,
): Observation {
  const loop = `for (size_t i = 0; i < ${size} / sizeof *${name}; i++)`;
  const hasLength = ({ length }: Value[]): string => `${size} == ${length} * sizeof *${name}`;
  const isEqual = (value: Value): string | undefined => {
    if (isBytes(type))
      return joined('&&', [`${size} == ${String(value).length / 2}`, equals(scope, name, value, type)]);
    const elements = [value].flat();
    return joined('&&', [
      hasLength(elements),
      ...elements.map((one, at) => equals(scope, `${name}[${at}]`, one, type)),
    ]);
  };
  const count = (member: Value): string | undefined => {
    const isMember = equals(scope, `${name}[i]`, member, type);
    if (!isMember) return undefined;
    const words = typeof member === 'object' && member ? Object.values(member).join('_') : String(member);
    const found = scope.body.declare('int', `has_${scope.args.nameOf(words).slice(0, 60)}`, '0');
    scope.body.add(`${loop} ${found} += ${isMember};`);
    return found;
  };
  const hasExactly = (members: Value[]): string | undefined => {
    const times = (member: Value): number => members.filter((one) => isDeepStrictEqual(one, member)).length;
    const counts = members.map((member) => count(member)?.concat(` == ${times(member)}`));
    return joined('&&', [hasLength(members), ...counts]);
  };
  return {
    what,
    print: (label) =>
      scope.body.add(
        printf(label, ['{'], ''),
        `${loop} ${printf(' ', printed(`${name}[i]`, type), '')}`,
        'puts(" }");',
      ),
    bytes: [name, size],
    equals: isEqual,
    count,
    hasExactly,
    isAsRecorded() {
      if (!recordedBytes || recordedBytes.length <= LONGEST_SPELLED)
        return recorded === undefined ? undefined : isEqual(recorded);
      scope.body.add(...clearPadding(name, size, type));
      return `checksum(${name}, ${size}) == ${checksumOf(recordedBytes)}u`;
    },
  };
}

/** What lies between fields, or follows the NUL in a name, is unspecified, so it must not count in a comparison. */
export function clearPadding(buffer: string, size: string, element: CType): string[] {
  if (element.form !== 'struct') return [];
  const each = (offset: number, width: number): string =>
    `for (size_t i = ${offset}; i + ${width} <= ${size}; i += ${element.width}) // Clears what is unspecified.\n  `;
  const names = leavesOf(element).filter(({ type }) => type.form === 'name');
  return [
    ...gapsIn(element).map(
      ({ offset, width }) => `${each(offset, width)}memset((char *)${buffer} + i, 0, ${width});`,
    ),
    ...names.map(
      ({ offset, type: { width } }) =>
        `${each(offset, width)}for (char *c = (char *)${buffer} + i; c < (char *)${buffer} + i + ${width - 1}; c++) if (!*c) c[1] = 0;`,
    ),
  ];
}

export function observationOf(scope: Scope, variable: Variable): Observation {
  const { type, size } = variable;
  if (isText(type) && (size === undefined || type.form !== 'string-pointer')) return text(scope, variable);
  return size === undefined ? scalar(scope, variable) : list(scope, variable, size);
}
