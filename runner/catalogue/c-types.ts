/** The layout of OpenCL's C types on a host, and the names of their constants. */
import types from './generated/opencl-types.ts';
import type { TypeEntry } from './model.ts';

/** Widths follow the host, not the device. Every supported host is little-endian. */
export const POINTER_BYTES = ['arm', 'ia32'].includes(process.arch) ? 4 : 8;

export interface CType extends Pick<TypeEntry, 'form'> {
  name: string;
  width: number;
  members: Map<bigint, string>;
  fields: { name: string; offset: number; type: CType }[];
}

/** The type of a whole answer: one element, or an array of them. */
export interface AnswerType {
  element: CType;
  isArray: boolean;
  /** The size in bytes, where the type fixes it. */
  size?: number;
}

function layOut(name: string): CType {
  const entry = Object.hasOwn(types, name) ? types[name] : undefined;
  if (!entry) throw new TypeError(`${name} is not a type in schemas/opencl/types.json`);
  let width = entry.width === 'pointer' ? POINTER_BYTES : (entry.width ?? 0);
  // No struct of the API has padding between its fields.
  const fields = Object.entries(entry.fields ?? {}).map(([field, typeName]) => {
    const type = layOut(typeName);
    width += type.width;
    return { name: field, offset: width - type.width, type };
  });
  const members = new Map<bigint, string>();
  for (const [member, value] of Object.entries(entry.members ?? {})) {
    if (!members.has(BigInt(value))) members.set(BigInt(value), member);
  }
  return { name, form: entry.form, width, members, fields };
}

const answerTypes = new Map<string, AnswerType>();

/** Reads `cl_uint`, `size_t[]` or `size_t[3]`. */
export function answerType(spelling: string): AnswerType {
  let type = answerTypes.get(spelling);
  if (!type) {
    const [name = '', length] = spelling.replace(/^char\[\]$/, 'string').split(/[[\]]/);
    const element = layOut(name);
    const isOpenEnded = length === '' || element.form === 'text' || element.form === 'binary';
    const size = isOpenEnded ? undefined : element.width * Number(length ?? 1);
    type = { element, isArray: length !== undefined, size };
    answerTypes.set(spelling, type);
  }
  return type;
}

let constants: Map<string, string> | undefined;

export function findConstant(name: string): bigint | undefined {
  constants ??= new Map(Object.values(types).flatMap((type) => Object.entries(type.members ?? {})));
  const value = constants.get(name);
  return value === undefined ? undefined : BigInt(value);
}

/** The value of a constant's name, of an integer written as text, or of several joined by `|`. */
export function constantValue(text: string): bigint {
  return text.split('|').reduce((bits, part) => {
    const name = part.trim();
    const value = /^(\d+|0x[\da-f]+)$/i.test(name) ? BigInt(name) : findConstant(name);
    if (value === undefined) throw new TypeError(`${name} is not a constant in schemas/opencl/types.json`);
    return bits | value;
  }, 0n);
}

export function statusName(status: number): string {
  return answerType('cl_status').element.members.get(BigInt(status)) ?? `error ${status}`;
}
