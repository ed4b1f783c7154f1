/** What an OpenCL header would declare, for just the names that a program uses. */
import { ANY_ABI, answerType, constantValue, findConstant, type CType } from '../catalogue/c-types.ts';
import { findSignature, type ParameterKind, type Signature } from '../functions.ts';
import { groupBy } from '../../report/results.ts';
import { COLUMNS, identifier, identifiersIn } from './c-text.ts';
import { isBytes, isCharArray, isSigned } from './forms.ts';

export const PARAMETER_TYPES: Record<ParameterKind, string> = {
  u32: 'cl_uint',
  i32: 'cl_int',
  u64: 'unsigned long long',
  size: 'size_t',
  ptr: 'void *',
  status: 'cl_int *',
};
const INTEGERS: Record<number, string> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long long' };
const NARROW_ABI = { ...ANY_ABI, pointerBytes: 4 };

/** Such as `void *name` or `size_t name`. */
export function declarator(type: string, name: string): string {
  return type.endsWith('*') ? type + name : `${type} ${name}`;
}

/** The type in C's own words, which are right for every ABI. */
export function plainType(type: CType): string {
  const { form, name, width } = type;
  if (form === 'handle') return 'void *';
  if (form === 'string-pointer') return 'char *';
  if (form === 'text' || form === 'name') return 'char';
  if (isBytes(type)) return 'unsigned char';
  if (form === 'struct') return `struct { ${type.fields.map(fieldDeclaration).join(' ')} }`;
  if (answerType(name, NARROW_ABI).size !== answerType(name, ANY_ABI).size)
    return form === 'property' || isSigned(type) ? 'intptr_t' : 'size_t';
  // A plain char is unsigned on some targets.
  if (width === 1 && isSigned(type)) return 'signed char';
  return `${isSigned(type) ? '' : 'unsigned '}${INTEGERS[width]}`;
}

function fieldDeclaration({ name, type }: CType['fields'][number]): string {
  const length = type.form === 'name' || type.form === 'bytes' ? `[${type.width}]` : '';
  return `${declarator(plainType(type), identifier(name))}${length};`;
}

export function resultType({ result }: Signature): string {
  return { status: 'cl_int', ptr: 'void *', void: 'void' }[result];
}

export function parameterList({ parameters }: Signature): string {
  return `(${parameters.map((kind) => PARAMETER_TYPES[kind]).join(', ')})`;
}

export function integerLiteral(value: bigint, isHexadecimal = false): string {
  const text = isHexadecimal || value >= 2n ** 53n ? `0x${value.toString(16).toUpperCase()}` : `${value}`;
  return value < 0n ? `${value}` : text;
}

/** Such as `CL_MEM_READ_ONLY | 64`. */
export function constantsText(text: string): string {
  const parts = text.split('|').map((part) => part.trim());
  return parts
    .map((part) =>
      findConstant(part) === undefined ? integerLiteral(constantValue(part), /^0x/.test(part)) : part,
    )
    .join(' | ');
}

/** Puts as many statements on each line as fit. */
function packed(statements: string[]): string[] {
  const lines: string[] = [];
  for (const statement of statements) {
    const last = lines.at(-1);
    if (last && `${last} ${statement}`.length <= COLUMNS) lines[lines.length - 1] += ` ${statement}`;
    else lines.push(statement);
  }
  return lines;
}

export class Declarations {
  /** The names of queries, which are in no table of constants. */
  readonly constants = new Map<string, bigint>([
    ['CL_PLATFORM_VERSION', 0x901n],
    ['CL_PLATFORM_NAME', 0x902n],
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

  /** `callingConvention` goes before each function's name. */
  constructor(readonly callingConvention: string) {}

  typeName(type: CType): string {
    if (type.name === 'cl_status') return 'cl_int';
    if (type.form !== 'struct' && (isCharArray(type) || !/^cl_\w+$/.test(type.name))) return plainType(type);
    const name = identifier(type.name).replace(/^(?!cl_)/, 'cl_');
    this.types.set(name, plainType(type));
    return name;
  }

  for(code: string): string[] {
    const names = [...new Set(identifiersIn(code))];
    const prototypes = names.flatMap((name) => {
      const signature = findSignature(name);
      if (signature?.origin !== 'core') return [];
      return `${declarator(resultType(signature), this.callingConvention + name)}${parameterList(signature)};`;
    });
    return [
      ...this.typedefs([...names, ...identifiersIn(prototypes.join())]),
      ...this.values(names),
      ...prototypes,
    ];
  }

  private typedefs(names: string[]): string[] {
    const typeNames = [...new Set(names)].filter((name) => name.startsWith('cl_')).sort();
    const groups = [...groupBy(typeNames, (name) => this.types.get(name) ?? 'void *')];
    const typedefs = groups.map(
      ([type, some]) => `typedef ${declarator(type, some.join(type.endsWith('*') ? ', *' : ', '))};`,
    );
    const isStruct = (typedef: string): boolean => typedef.includes('{');
    return [...packed(typedefs.filter((one) => !isStruct(one))), ...typedefs.filter(isStruct)];
  }

  private values(names: string[]): string[] {
    const values = names.flatMap((name) => {
      const value = this.constants.get(name) ?? findConstant(name);
      return value === undefined ? [] : { name, value, text: integerLiteral(value, value > 9n) };
    });
    const enumerators = values.filter(({ value }) => value < 2n ** 31n);
    return [
      `enum { ${enumerators.map(({ name, text }) => `${name} = ${text}`).join(', ')} };`,
      ...values
        .filter((one) => !enumerators.includes(one))
        .map(({ name, text }) => `#define ${name} ${text}`),
    ];
  }
}
