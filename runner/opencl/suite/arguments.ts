/** The arguments of a call, as a suite writes them. */
import { ANY_ABI, answerType, constantValue } from '../catalogue/c-types.ts';
import type { Argument, Reference } from '../recipe.ts';

/** Stands for a handle or an address, in the state that it has after some calls. */
export interface Referable {
  readonly reference: Reference;
  readonly earlier: readonly string[];
}

/** A string holds constants' names, joined by `|`; use `text()` for a C string. */
export type Input =
  | number
  | bigint
  | boolean
  | string
  | null
  | Referable
  | { text: string }
  | { hex: string }
  | { out: string }
  | { array: string; of: Input[] }
  | { struct: [type: string, value: Input][] };

export const text = (characters: string): Input => ({ text: characters });

export const bytes = (data: Uint8Array): Input => ({ hex: Buffer.from(data).toString('hex') });

/** A pointer to elements of one of the catalogue's types. */
export const array = (type: string, elements: Input[]): Input => ({ array: type, of: elements });

export const sizes = (...values: Input[]): Input => array('size_t', values);

/** A pointer to fields that are laid out as C would. */
export const struct = (...fields: [type: string, value: Input][]): Input => ({ struct: fields });

/** A zeroed buffer for the call to fill, such as `cl_uint` or `cl_device_id[4]`. */
export const out = (type: string): Input => ({ out: type });

/** Gives the plain-data form, and adds the calls that its handles come after to `earlier`. */
export function toArgument(input: Input, earlier: Set<string>): Argument {
  if (input === null) return null;
  if (typeof input === 'boolean') return Number(input);
  if (typeof input === 'bigint') return BigInt.asUintN(64, input).toString();
  // Mistakes are refused here, where they cannot pass for a driver's crash.
  if (typeof input === 'number' && !Number.isSafeInteger(input))
    throw new TypeError(`${input} is not an integer`);
  if (typeof input === 'string') constantValue(input);
  if (typeof input === 'number' || typeof input === 'string') return input;
  if (typeof input !== 'object') throw new TypeError(`${input} cannot be an argument`);
  if ('reference' in input) {
    input.earlier.forEach((key) => earlier.add(key));
    return input.reference;
  }
  if ('text' in input || 'hex' in input) return input;
  if ('out' in input) {
    if (!answerType(input.out, ANY_ABI).size) throw new TypeError(`out('${input.out}') needs a length`);
    return input;
  }
  const field = (type: string, value: Input): Argument =>
    answerType(type, ANY_ABI) && toArgument(value, earlier);
  if ('of' in input)
    return { array: input.array, of: input.of.map((element) => field(input.array, element)) };
  if ('struct' in input) return { struct: input.struct.map(([type, value]) => [type, field(type, value)]) };
  throw new TypeError('an argument must be a number, constant, handle, text(), array(), struct() or out()');
}
