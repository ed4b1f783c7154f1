/** What a program has observed, as C expressions. */
import type { CType } from '../catalogue/c-types.ts';
import type { Value } from '../../report/model.ts';

/** A piece of a call to `printf`. */
export interface Printed {
  format: string;
  args: string[];
}

export interface Condition {
  holds: string;
  words: Printed;
}

export interface Reading {
  /** Such as `clGetDeviceInfo(device, CL_DEVICE_NAME)`. */
  what: string;
  /** A number, a C string, or with `count` a pointer to elements. */
  expression: string;
  type: CType;
  count?: string;
  /** Its value is one element or one run of bytes, though C holds it as a list. */
  isSingle?: boolean;
  /** Of a text that is a list: the characters between its words. */
  gaps?: string;
  /** What the check saw. Absent where another run cannot be compared with it. */
  recorded?: Value;
  recordedBytes?: Buffer;
  /** Writes the C after which its bytes can be compared with those. */
  clearPadding?(): void;
  /** The report holds digests in place of this answer, and of what was expected of it. */
  isDigested?: boolean;
  /** What is right, where that follows from the call. It takes the place of a citation's expectation. */
  due?: Condition;
  /** Unless this holds too, the fault has only turned into another. */
  proviso?: string;
  /** Its expected and actual lines are written already. */
  isPrinted?: boolean;
}

export function words(text: string): Printed {
  return { format: text.replaceAll('%', '%%'), args: [] };
}

export function joined(parts: (Printed | string)[], separator = ''): Printed {
  const printed = parts.map((part) => (typeof part === 'string' ? words(part) : part));
  return {
    format: printed.map(({ format }) => format).join(separator),
    args: printed.flatMap(({ args }) => args),
  };
}
