/** The ways in which an info query is called. The probe makes them, suites judge them, and `repro` repeats them. */

export interface CallShape {
  /** The size argument is the data's size times the first number, rounded down, plus the second. */
  size: [times: number, plus: number];
  sizeArgument(dataSize: number): number;
  hasBuffer: boolean;
  hasSizePointer: boolean;
  /** The byte that the buffer and its guards hold beforehand. */
  fill: number;
}

function shape(times: number, plus: number, changes: Partial<CallShape> = {}): CallShape {
  const sizeArgument = (dataSize: number): number => Math.floor(dataSize * times) + plus;
  return { size: [times, plus], sizeArgument, hasBuffer: true, hasSizePointer: true, fill: 0xa5, ...changes };
}

export const CALL_SHAPES = {
  'size-only': shape(0, 0, { hasBuffer: false }),
  exact: shape(1, 0),
  // Another fill tells the bytes that were left alone from those that were written.
  'no-size-pointer': shape(1, 0, { hasSizePointer: false, fill: 0x5a }),
  'one-larger': shape(1, 1),
  'much-larger': shape(1, 256),
  'size-only-small': shape(0, 1, { hasBuffer: false }),
  'size-only-large': shape(1, 256, { hasBuffer: false }),
  'no-outputs': shape(0, 0, { hasBuffer: false, hasSizePointer: false }),
  'one-short': shape(1, -1),
  half: shape(0.5, 0),
  empty: shape(0, 0),
} satisfies Record<string, CallShape>;

export type CallName = keyof typeof CALL_SHAPES;

export const SHORT_CALLS: readonly CallName[] = ['one-short', 'half', 'empty'];

/** The largest answer that is read. */
export const ANSWER_LIMIT_BYTES = 4 * 1024 * 1024;

/** Such as `3, buffer, &size`: the last three arguments of a call. */
export function describeCallShape(name: CallName, dataSize: number): string {
  const { sizeArgument, hasBuffer, hasSizePointer } = CALL_SHAPES[name];
  return `${sizeArgument(dataSize)}, ${hasBuffer ? 'buffer' : 'NULL'}, ${hasSizePointer ? '&size' : 'NULL'}`;
}

const GUESSED_BYTES = 4096;

/** The size to offer a query that has reported none: a refusal must not depend on having a buffer. */
export function assumedSize(typeSize: number | undefined, wasRefused: boolean): number {
  return typeSize ?? (wasRefused ? GUESSED_BYTES : 0);
}
