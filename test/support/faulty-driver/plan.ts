/** Writes faults as the rules that fixtures/faulty-driver/plan.c reads: one line for each action. */
import { encode, findQuery, layoutOf, littleEndian, numberOf, type Schema } from './encode.ts';
import type { ArgumentTest, Fault, Reading } from './fault.ts';

type Fields = Record<string, string | number | bigint | Uint8Array | undefined>;

const FLOOD_LINE = `${'flood '.repeat(170)}...\n`;
const SCALE_DIVISOR = 1e9;
const RESULT = 14;
const FARTHEST_AHEAD = 2n ** 63n - 1n;

export function planOf(faults: Fault[]): string[] {
  return faults.flatMap((fault, faultIndex) => {
    const query = typeof fault.query === 'string' ? findQuery(fault.query) : undefined;
    const call = fault.call ?? query?.call;
    const actions = actionsOf(fault, query?.schema);
    if (!call || actions.length === 0)
      throw new Error(`Fault ${faultIndex} needs a call or query, and an action.`);
    // The last test that is written is tried first.
    const tests = [fault.argument ?? []].flat().toReversed().flatMap(testLines);
    return actions.flatMap(({ source, ...action }, actionIndex) => [
      line({
        call,
        query: query?.value ?? fault.query,
        when: `,${[fault.when ?? []].flat().join(',')},`,
        device: fault.device,
        in_callback: fault.inCallback === true ? '*' : fault.inCallback,
        after: fault.after,
        times: fault.times,
        seen: fault.acrossProcesses ? `count-${faultIndex}-${actionIndex}` : undefined,
        offset: fault.offset,
        index: fault.output,
        ...action,
      }),
      ...tests,
      ...(source ? [`source ${source}`] : []),
    ]);
  });
}

function readingLine({ index = 0, offset, width, query = [] }: Reading): string {
  const asks = [query].flat().map(findQuery);
  return line({
    index: index === 'result' ? RESULT : index,
    offset,
    width,
    asks: asks.map(({ call, value }) => `${call},${value}`).join() || undefined,
    of_each: Number(asks.at(-1)?.call === 'clGetKernelArgInfo'),
  });
}

function testLines({
  equals,
  atLeast,
  atMost,
  has,
  matches,
  count = 1,
  not,
  ...reading
}: ArgumentTest): string[] {
  const from = equals ?? atLeast ?? 0;
  const isBound = typeof from === 'object';
  const least = isBound ? 0n : numberOf(from);
  const comparison = line({
    at_least: least,
    at_most: equals !== undefined ? least : isBound ? FARTHEST_AHEAD : atMost,
    has: numberOf(has ?? 0),
    matches: matches === undefined ? undefined : Buffer.from(matches),
    count,
    negated: Number(not ?? false),
  });
  return [`test ${readingLine(reading)} ${comparison}`, ...(isBound ? [`bound ${readingLine(from)}`] : [])];
}

function line(fields: Fields): string {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) => `${key}=${value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value}`,
    )
    .join(' ');
}

/** Without a query's schema, a string is text and a number has 4 bytes, or 8 as a bigint. */
function bytesOf(value: NonNullable<Fault['answer']> | null, schema: Schema | undefined): Buffer {
  if (schema) return encode(schema, value);
  if (value instanceof Uint8Array) return Buffer.from(value);
  if (typeof value === 'string') return Buffer.from(`${value}\0`);
  return littleEndian(value, typeof value === 'bigint' ? 8 : 4);
}

function actionsOf(fault: Fault, schema: Schema | undefined): Fields[] {
  const stream = (to?: string): number => (to === 'stderr' ? 2 : 1);
  const isText = !schema || layoutOf(schema)['x-form'] === 'text';
  // In the order in which they take effect.
  const writers: { [Key in keyof Fault]?: (value: Exclude<Fault[Key], undefined>) => Fields } = {
    print: ({ text, to }) => ({ action: 'print', bytes: Buffer.from(text), number: 1, index: stream(to) }),
    flood: ({ megabytes, to }) => ({
      action: 'print',
      bytes: Buffer.from(FLOOD_LINE.repeat(64)),
      number: Math.ceil(megabytes * 16),
      index: stream(to),
    }),
    delayMs: (number) => ({ action: 'delay', number }),
    stackBytes: (number) => ({ action: 'stack', number }),
    fork: (kind) => ({ action: 'fork', number: Number(kind === 'daemon') }),
    crash: (action) => ({ action }),
    setArgument: ({ index, value, offset }) =>
      value instanceof Uint8Array
        ? { action: 'set-pointer', bytes: value, index }
        : {
            action: offset === undefined ? 'set-argument' : 'set-field',
            number: numberOf(value),
            index,
            offset,
          },
    replaceArgument: (reading) => ({
      action: 'set-to-reading',
      index: reading.index,
      source: readingLine(reading),
    }),
    status: (status) => ({ action: 'status', number: numberOf(status) }),
    answer: (value) => ({ action: 'answer', bytes: bytesOf(value, schema) }),
    answerOf: (reading) => ({ action: 'answer-of', source: readingLine(reading) }),
    addOf: (reading) => ({ action: 'add-of', source: readingLine(reading) }),
    scale: (factor) => ({
      action: 'scale',
      number: BigInt(Math.round(factor * SCALE_DIVISOR)),
      divisor: SCALE_DIVISOR,
    }),
    width: (number) => ({ action: 'width', number }),
    xor: (value) => ({ action: 'xor', bytes: bytesOf(value, schema) }),
    add: (number) => ({ action: 'add', number }),
    drift: (by) => ({ action: `drift-by-${by}` }),
    shift: (number) => ({ action: 'shift', number }),
    without: (name) => ({ action: isText ? 'drop-word' : 'drop-entry', bytes: Buffer.from(name) }),
    replace: ([from, to]) => ({ action: 'replace', bytes: Buffer.from(from), other: Buffer.from(to) }),
    prepend: (text) => ({ action: 'prepend', bytes: Buffer.from(text) }),
    append: (value) =>
      typeof value === 'string'
        ? { action: 'append-text', bytes: Buffer.from(value) }
        : { action: 'append', bytes: bytesOf(value, schema) },
    nul: (how) => ({ action: `nul-${how}` }),
    reportedSize: (size) => {
      if (typeof size === 'object') return { action: 'size-plus', number: size.plus };
      if (typeof size === 'string')
        return { action: size === 'buffer' ? 'size-of-buffer' : 'size-unwritten' };
      return { action: 'size-is', number: size };
    },
    shortBuffer: (how) => ({ action: `short-${how}` }),
    checksSizeWithoutBuffer: () => ({ action: 'check-size-without-buffer' }),
    unwritten: (number) => ({ action: 'unwritten', number }),
    overrun: (number) => ({ action: 'overrun', number }),
    pad: () => ({ action: 'pad' }),
    correctProtocol: () => ({ action: 'serve' }),
  };
  return (Object.keys(writers) as (keyof Fault)[])
    .filter((key) => fault[key] !== undefined)
    .map((key) => writers[key]!(fault[key] as never));
}
