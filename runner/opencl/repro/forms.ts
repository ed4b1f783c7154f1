/** Sorts the catalogue's types by how C holds, compares and prints them. */
import type { CType } from '../catalogue/c-types.ts';

export const isText = ({ form }: CType): boolean => ['text', 'name', 'string-pointer'].includes(form);
export const isBytes = ({ form }: CType): boolean => form === 'bytes' || form === 'binary';
export const isPointer = ({ form }: CType): boolean => form === 'handle' || form === 'string-pointer';

/** One value of it is a run of characters or bytes. */
export const isCharArray = (type: CType): boolean => isBytes(type) || (isText(type) && !isPointer(type));

export function isSigned({ form, members }: CType): boolean {
  return form === 'signed' || (form === 'enum' && [...members.keys()].some((value) => value < 0n));
}
