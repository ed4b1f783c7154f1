/** Decoded values as C: their literals, the test for being equal to one, and their printing. */
import { constantValue, findConstant, type CType } from '../catalogue/c-types.ts';
import { UNKNOWN_ADDRESS, type Reference } from '../recipe.ts';
import type { Value } from '../../report/model.ts';
import { cString, identifier, shownText } from './c-text.ts';
import { constantsText, declarator, integerLiteral, plainType } from './declarations.ts';
import { isBytes, isSigned, isText } from './forms.ts';
import type { Listing } from './listing.ts';
import { all } from './logic.ts';
import { joined, words, type Printed } from './reading.ts';

const LONGEST_SHOWN = 200;
const MOST_NAMES = 6;
const FORMATS: Record<string, string> = {
  size_t: 'z',
  intptr_t: 't',
  'long long': 'll',
  'unsigned long long': 'll',
};

/** An address that no call gave cannot be known again. */
export function isRepeatable(value: Value | undefined): value is Value {
  return value !== undefined && !JSON.stringify(value).includes(`"${UNKNOWN_ADDRESS}"`);
}

/** Reads a symbol such as `key[1:2]+16`. */
function referenceOf(symbol: string): Reference {
  const [, ref = '', output = 0, element, offset = 0] =
    /^(.*?)(?:\[(?:(\d+):)?(\d+)\])?(?:\+(\d+))?$/s.exec(symbol) ?? [];
  return {
    ref,
    offset: Number(offset),
    ...(element && { output: Number(output), element: Number(element) }),
  };
}

function fieldsOf(value: Value, type: CType): [name: string, value: Value, type: CType][] {
  const given = typeof value === 'object' && value ? (value as Record<string, Value>) : { name: value };
  return type.fields.flatMap(({ name, type: field }) =>
    given[name] === undefined ? [] : [[identifier(name), given[name], field]],
  );
}

export class ValueWriter {
  private readonly namings = new Map<string, Set<string>>();

  /** `addressOf` makes an object if need be, and gives its expression. */
  constructor(
    private readonly listing: Listing,
    private readonly addressOf: (reference: Reference) => string,
  ) {}

  /** For a number, a constant, a bit field or a handle. */
  literal(value: Value, type: CType): string {
    if (value === null) return type.form === 'handle' ? 'NULL' : '0';
    if (typeof value === 'boolean') return value ? 'CL_TRUE' : 'CL_FALSE';
    if (Array.isArray(value))
      return value.length > 1 ? `(${constantsText(value.join('|'))})` : constantsText(String(value[0] ?? 0));
    const text = String(value).replace(/^error /, '');
    if (/^-?\d+$/.test(text)) return integerLiteral(BigInt(text));
    if (type.form === 'version' && /^\d+\.\d+\.\d+$/.test(text)) {
      const [major = 0n, minor = 0n, patch = 0n] = text.split('.').map(BigInt);
      return integerLiteral((major << 22n) | (minor << 12n) | patch, true);
    }
    if (/^0x[\da-f]+$/i.test(text) || findConstant(text) !== undefined) {
      const isOutOfRange = isSigned(type) ? constantValue(text) >= 2n ** 31n : constantValue(text) < 0n;
      return `${isOutOfRange ? `(${this.listing.declarations.typeName(type)})` : ''}${constantsText(text)}`;
    }
    const address = this.addressOf(referenceOf(text));
    const grouped = address.includes(' ') ? `(${address})` : address;
    return type.form === 'handle'
      ? grouped
      : `(${this.listing.declarations.typeName(type)})(intptr_t)${grouped}`;
  }

  /** A string stands for a struct that has it as its name. */
  equals(expression: string, value: Value | Buffer, type: CType): string {
    if (Buffer.isBuffer(value) || isText(type)) {
      const test = `strcmp(${expression}, ${cString(Buffer.isBuffer(value) ? value : String(value ?? ''))}) == 0`;
      return type.form === 'string-pointer' ? `${expression} && ${test}` : test;
    }
    if (isBytes(type)) {
      const bytes = Buffer.from(String(value), 'hex');
      return `memcmp(${expression}, ${cString(bytes)}, ${bytes.length}) == 0`;
    }
    if (type.form !== 'struct') return `${expression} == ${this.literal(value, type)}`;
    return all(
      fieldsOf(value, type).map(([name, part, field]) => this.equals(`${expression}.${name}`, part, field)),
    );
  }

  /** A value that is known when the program is written. */
  describe(value: Value | Buffer, type: CType): Printed {
    if (Buffer.isBuffer(value) || isText(type) || isBytes(type)) {
      const text = shownText(Buffer.isBuffer(value) ? value : String(value ?? ''));
      return words(`"${text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text}"`);
    }
    if (type.form === 'struct')
      return joined(
        fieldsOf(value, type).map(([, part, field]) => this.describe(part, field)),
        ' ',
      );
    if (type.form === 'version') return words(shownText(String(value)));
    const literal = this.literal(value, type);
    if (type.form === 'handle' && value !== null) return { format: `${literal} (%p)`, args: [literal] };
    return words(literal.replace(/^\((\w+ \|.*)\)$/, '$1').replace(/^(\(\w+\))+/, ''));
  }

  /** A value that is known only when it runs. `likely` are those that should be printed by name. */
  print(expression: string, type: CType, likely: Value[] = []): Printed {
    if (isText(type)) return { format: '"%s"', args: [`escaped(${expression})`] };
    if (type.form === 'handle') return { format: '%p', args: [expression] };
    if (isBytes(type)) return { format: '%02x', args: [expression] };
    if (type.form === 'struct') {
      const fields = type.fields.filter((field) => !isBytes(field.type));
      return joined(
        fields.map((field) => this.print(`${expression}.${identifier(field.name)}`, field.type)),
        ' ',
      );
    }
    if (type.form === 'version')
      return {
        format: '%u.%u.%u',
        args: [`${expression} >> 22`, `${expression} >> 12 & 1023`, `${expression} & 4095`],
      };
    const isDecimal = ['unsigned', 'bool'].includes(type.form);
    const conversion = `${FORMATS[plainType(type)] ?? ''}${isSigned(type) ? 'd' : isDecimal ? 'u' : 'X'}`;
    const number = `${conversion.endsWith('X') ? '0x' : ''}%${conversion}`;
    const naming = this.naming(type, likely);
    if (!naming) return { format: number, args: [expression] };
    return { format: `%s (${number})`, args: [`${naming}(${expression})`, expression] };
  }

  /** Gives a function that knows the names of the values that matter here. */
  private naming(type: CType, likely: Value[]): string | undefined {
    if (!['enum', 'flags', 'property'].includes(type.form)) return undefined;
    const isName = (value: Value): boolean => typeof value === 'string' && findConstant(value) !== undefined;
    const named = likely.filter(
      (value) => [value].flat().length <= 3 && [value].flat().every(isName) && String(value),
    );
    if (named.length === 0) return undefined;
    const name = `${identifier(type.name).replace(/^cl_/, '')}_name`;
    const literals = this.namings.get(name) ?? new Set();
    this.namings.set(name, literals);
    named.slice(0, MOST_NAMES).forEach((value) => literals.add(this.literal(value, type)));
    const cases = [...literals].map(
      (one) => `  if (number == ${one}) return "${one.replace(/^\((.*)\)$/, '$1')}";\n`,
    );
    const parameter = declarator(this.listing.declarations.typeName(type), 'number');
    const other = type.name === 'cl_status' ? 'error' : 'value';
    this.listing.functions.set(
      name,
      `static const char *${name}(${parameter}) {\n${cases.join('')}  return "${other}";\n}`,
    );
    return name;
  }
}
