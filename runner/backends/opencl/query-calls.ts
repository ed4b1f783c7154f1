/** The ways in which an info query is called. The probe makes them, suites judge them, and `repro` repeats them. */

export interface CallShape {
  /** The size argument, given the size of the data. */
  sizeArgument(dataSize: number): number;
  hasBuffer: boolean;
  hasSizePointer: boolean;
  /** The byte that the buffer and its guards hold beforehand. */
  fill: number;
}

function shape(sizeArgument: CallShape['sizeArgument'], changes: Partial<CallShape> = {}): CallShape {
  return { sizeArgument, hasBuffer: true, hasSizePointer: true, fill: 0xa5, ...changes };
}

export const CALL_SHAPES = {
  'size-only': shape(() => 0, { hasBuffer: false }),
  exact: shape((size) => size),
  // Another fill tells the bytes that were left alone from those that were written.
  'no-size-pointer': shape((size) => size, { hasSizePointer: false, fill: 0x5a }),
  'one-larger': shape((size) => size + 1),
  'much-larger': shape((size) => size + 256),
  'size-only-small': shape(() => 1, { hasBuffer: false }),
  'size-only-large': shape((size) => size + 256, { hasBuffer: false }),
  'no-outputs': shape(() => 0, { hasBuffer: false, hasSizePointer: false }),
  'one-short': shape((size) => size - 1),
  half: shape((size) => size >> 1),
  empty: shape(() => 0),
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
