/** Turns a driver's bytes into evidence that is the same in every run, and holds no address. */
import { gapsIn, leavesOf, type CType } from '../catalogue/c-types.ts';
import type { Symbols } from '../catalogue/decode.ts';
import { UNKNOWN_ADDRESS, type Bytes } from '../recipe.ts';
import { pointerIn } from '../orders.ts';
import type { Objects } from './objects.ts';

/** Calls `visit` with the offset and type of each whole or partial field. */
function eachField(size: number, element: CType, visit: (offset: number, type: CType) => void): void {
  const fields = leavesOf(element);
  for (let start = 0; start < size; start += element.width) {
    for (const { offset, type } of fields) if (start + offset < size) visit(start + offset, type);
  }
}

/** What lies between a struct's fields, or follows the NUL in a name field, is unspecified. */
export function clearPadding(bytes: Buffer, element: CType): void {
  if (!element.fields.length) return;
  for (const { offset, width } of gapsIn(element))
    for (let at = offset; at < bytes.length; at += element.width) bytes.subarray(at, at + width).fill(0);
  eachField(bytes.length, element, (offset, { form, width }) => {
    if (form !== 'name') return;
    const name = bytes.subarray(offset, offset + width);
    if (name.includes(0)) name.fill(0, name.indexOf(0));
  });
}

const mayHoldAddress = ({ form }: CType): boolean => ['handle', 'property', 'string-pointer'].includes(form);

function symbolFor(word: bigint, { form }: CType, objects: Objects, texts: string[]): string | undefined {
  if (word === 0n) return undefined;
  if (form === 'string-pointer') return texts.shift() ?? UNKNOWN_ADDRESS;
  return form === 'handle' ? (objects.handleAt(word) ?? UNKNOWN_ADDRESS) : objects.symbolAt(word);
}

/** `texts` are those that its string pointers lead to. */
export function scrub(bytes: Buffer, element: CType, objects: Objects, texts: string[] = []): Bytes {
  if (element.form === 'text') return { bytes: bytes.toString('hex') };
  const copy = Buffer.from(bytes);
  const symbols: Symbols = {};
  eachField(copy.length, element, (offset, type) => {
    if (!mayHoldAddress(type)) return;
    const field = copy.subarray(offset, offset + type.width);
    const isWhole = field.length >= objects.abi.pointerBytes;
    const part = type.form !== 'property' && field.some(Boolean) ? UNKNOWN_ADDRESS : undefined;
    const symbol = isWhole ? symbolFor(pointerIn(field, 0, objects.abi), type, objects, texts) : part;
    if (symbol === undefined) return;
    symbols[offset] = symbol;
    field.fill(0);
  });
  return { bytes: copy.toString('hex'), ...(Object.keys(symbols).length > 0 && { symbols }) };
}
