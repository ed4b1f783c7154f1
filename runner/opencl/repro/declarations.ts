/** What an OpenCL header would declare, for just the names that a program uses. */
import { declarator, identifier, identifiersIn } from '../../core/repro/c-text.ts';
import type { Abi, DeviceRecord } from '../../report/model.ts';
import { groupBy } from '../../report/results.ts';
import { ANY_ABI, answerType, findConstant, type CType } from '../catalogue/c-types.ts';
import { findQuery } from '../catalogue/queries.ts';
import { findSignature, type ParameterKind, type Prototype } from '../functions.ts';

export const PARAMETER_TYPES: Record<ParameterKind, string> = {
  u32: 'cl_uint',
  i32: 'cl_int',
  u64: 'cl_ulong',
  size: 'size_t',
  ptr: 'void *',
  status: 'cl_int *',
};
const RESULT_TYPES = { status: 'cl_int', ptr: 'void *', void: 'void' };
const INTEGERS: Record<number, string> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long long' };
const NARROW_ABI = { ...ANY_ABI, pointerBytes: 4 };

export const isText = ({ form }: CType): boolean => ['text', 'name', 'string-pointer'].includes(form);
export const isBytes = ({ form }: CType): boolean => form === 'bytes' || form === 'binary';
export const isPointer = ({ form }: CType): boolean => form === 'handle' || form === 'string-pointer';
/** One value of it is a run of characters or bytes. */
export const isCharArray = (type: CType): boolean => isBytes(type) || (isText(type) && !isPointer(type));
export const isSigned = ({ form, members }: CType): boolean =>
  form === 'signed' || (form === 'enum' && [...members.keys()].some((value) => value < 0n));

/** The type in C's own words, which are right for every ABI. */
export function plainType(type: CType): string {
  const { form, name, width, fields } = type;
  if (isPointer(type)) return isText(type) ? 'char *' : 'void *';
  if (isCharArray(type)) return isText(type) ? 'char' : 'unsigned char';
  if (form === 'struct') return `struct { ${fields.map(fieldDeclaration).join(' ')} }`;
  if (answerType(name, NARROW_ABI).size !== answerType(name, ANY_ABI).size)
    return form === 'property' || isSigned(type) ? 'intptr_t' : 'size_t';
  // A plain char is unsigned on some targets.
  return `${isSigned(type) ? (width === 1 ? 'signed ' : '') : 'unsigned '}${INTEGERS[width]}`;
}

function fieldDeclaration({ name, type }: CType['fields'][number]): string {
  return `${declarator(plainType(type), identifier(name))}${isCharArray(type) ? `[${type.width}]` : ''};`;
}

export function integerLiteral(value: bigint, isHexadecimal = false): string {
  return value > 0n && (isHexadecimal || value >= 2n ** 53n)
    ? `0x${value.toString(16).toUpperCase()}`
    : `${value}`;
}

export class Declarations {
  readonly abi: Abi;
  readonly isWindows: boolean;
  /** What goes before the name of each of OpenCL's functions. */
  readonly convention: string;
  /** Those that the catalogue lacks. */
  readonly constants = new Map<string, bigint>([
    ['CL_DEVICE_TYPE_ALL', 0xffffffffn],
    ['CL_FALSE', 0n],
    ['CL_TRUE', 1n],
  ]);
  /** Any other name that starts with `cl_` is a handle. */
  readonly types = new Map([
    ['cl_int', 'int'],
    ['cl_uint', 'unsigned int'],
    ['cl_ulong', 'unsigned long long'],
  ]);

  constructor({ abi = ANY_ABI, host }: DeviceRecord) {
    this.abi = abi;
    this.isWindows = /^win/i.test(host?.os ?? '');
    this.convention = this.isWindows && abi.pointerBytes === 4 ? '__stdcall ' : '';
  }

  element(spelling: string): CType {
    return answerType(spelling, this.abi).element;
  }

  typeName(type: CType): string {
    if (type.name === 'cl_status') return 'cl_int';
    if (type.form !== 'struct' && (isCharArray(type) || !/^cl_\w+$/.test(type.name))) return plainType(type);
    const name = identifier(type.name).replace(/^(?!cl_)/, 'cl_');
    this.types.set(name, plainType(type));
    return name;
  }

  prototype({ result, parameters }: Prototype, name: string): string {
    return `${declarator(RESULT_TYPES[result], name)}(${parameters.map((kind) => PARAMETER_TYPES[kind]).join(', ')})`;
  }

  for(code: string): string[] {
    const names = [...new Set(identifiersIn(code))];
    const prototypes = names.flatMap((name) => {
      const signature = findSignature(name);
      return signature?.origin === 'core' ? `${this.prototype(signature, this.convention + name)};` : [];
    });
    const types = new Set(
      [...names, ...identifiersIn(prototypes.join())].filter((name) => /^cl_/.test(name)),
    );
    const typedefs = [...groupBy([...types].sort(), (name) => this.types.get(name) ?? 'void *')].map(
      ([type, some]) => `typedef ${declarator(type, some.join(type.endsWith('*') ? ', *' : ', '))};`,
    );
    const [enumerators, macros]: [string[], string[]] = [[], []];
    for (const name of names) {
      const value = this.constants.get(name) ?? findConstant(name) ?? findQuery(name)?.value;
      if (value === undefined) continue;
      const literal = integerLiteral(BigInt(value), value > 9);
      if (value < 2 ** 31) enumerators.push(`${name} = ${literal}`);
      else macros.push(`#define ${name} ${literal}`);
    }
    return [...typedefs, `enum { ${enumerators.join(', ')} };`, ...macros, ...prototypes, ''];
  }
}
