/** The layout of OpenCL's C types under an ABI, and the names of their constants. */
import type { Abi } from '../../report/model.ts';
import bundledTypes from '../../generated/opencl-types.ts';
import { suggestion } from '../../suggest.ts';
import type { TypeEntry } from './model.ts';

/** For what does not depend on the ABI, such as a type's members, and for a dump, which has no bytes. */
export const ANY_ABI: Abi = { arch: 'unknown', pointerBytes: 8, byteOrder: 'little' };

export interface CType extends Pick<TypeEntry, 'form'> {
  name: string;
  width: number;
  alignment: number;
  byteOrder: Abi['byteOrder'];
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

const UNALIGNED = ['text', 'name', 'bytes', 'binary'];

let ofUsers: Record<string, TypeEntry> = {};
let types = bundledTypes;
let layouts = new WeakMap<Abi, Map<string, AnswerType>>();
let constants: Map<string, string> | undefined;

/** The types of users' schemas, and ours to which they add members. */
export function userTypes(): Record<string, TypeEntry> {
  return ofUsers;
}

export function setUserTypes(entries: Record<string, TypeEntry>): void {
  ofUsers = entries;
  types = { ...bundledTypes, ...entries };
  layouts = new WeakMap();
  constants = undefined;
}

function roundedUp(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}

function layOut(name: string, abi: Abi): CType {
  const entry = Object.hasOwn(types, name) ? types[name] : undefined;
  if (!entry)
    throw new TypeError(
      `${name} is not a type in schemas/opencl/types.json${suggestion(name, Object.keys(types))}`,
    );
  let width = entry.width === 'pointer' ? abi.pointerBytes : (entry.width ?? 0);
  let alignment = UNALIGNED.includes(entry.form) ? 1 : Math.min(width || 1, abi.mostAlignment ?? 8);
  const fields = Object.entries(entry.fields ?? {}).map(([field, typeName]) => {
    const type = layOut(typeName, abi);
    alignment = Math.max(alignment, type.alignment);
    width = roundedUp(width, type.alignment) + type.width;
    return { name: field, offset: width - type.width, type };
  });
  const members = new Map<bigint, string>();
  for (const [member, value] of Object.entries(entry.members ?? {})) {
    if (!members.has(BigInt(value))) members.set(BigInt(value), member);
  }
  return {
    name,
    form: entry.form,
    width: roundedUp(width, alignment),
    alignment,
    byteOrder: abi.byteOrder,
    members,
    fields,
  };
}

/** Reads `cl_uint`, `size_t[]` or `size_t[3]`. */
export function answerType(spelling: string, abi: Abi): AnswerType {
  let answerTypes = layouts.get(abi);
  if (!answerTypes) layouts.set(abi, (answerTypes = new Map()));
  let type = answerTypes.get(spelling);
  if (!type) {
    const [name = '', length] = spelling.replace(/^char\[\]$/, 'string').split(/[[\]]/);
    const element = layOut(name, abi);
    const isOpenEnded = length === '' || element.form === 'text' || element.form === 'binary';
    const size = isOpenEnded ? undefined : element.width * Number(length ?? 1);
    type = { element, isArray: length !== undefined, size };
    answerTypes.set(spelling, type);
  }
  return type;
}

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
    if (value === undefined)
      throw new TypeError(
        `${name} is not a constant in schemas/opencl/types.json${suggestion(name, [...(constants?.keys() ?? [])])}`,
      );
    return bits | value;
  }, 0n);
}

export function statusName(status: number): string {
  return answerType('cl_status', ANY_ABI).element.members.get(BigInt(status)) ?? `error ${status}`;
}

/** The parts of a type that are no structs, with their offsets. */
export function leavesOf(type: CType, start = 0): { offset: number; type: CType }[] {
  if (type.fields.length === 0) return [{ offset: start, type }];
  return type.fields.flatMap((field) => leavesOf(field.type, start + field.offset));
}

/** The bytes of a struct that belong to no field. */
export function gapsIn(struct: CType): { offset: number; width: number }[] {
  return leavesOf(struct).flatMap(({ offset, type }, index, leaves) => {
    const end = offset + type.width;
    const next = leaves[index + 1]?.offset ?? struct.width;
    return next > end ? { offset: end, width: next - end } : [];
  });
}
