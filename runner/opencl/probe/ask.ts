/** The calls of one info query, and what each did to its outputs. */
import type { Abi } from '../../report/model.ts';
import { answerType } from '../catalogue/c-types.ts';
import { integerValue } from '../catalogue/decode.ts';
import type { Prototype } from '../functions.ts';
import { stopIf, when } from '../orders.ts';
import type { CallOrder, Operand, Order, Register, Registers, Replies } from '../orders.ts';
import { ANSWER_LIMIT_BYTES, assumedSize, CALL_SHAPES, SHORT_CALLS, type CallName } from '../query-calls.ts';
import { argumentsOf, type Outcome, type QueryCall, type QueryStep } from '../recipe.ts';
import type { Objects } from './objects.ts';
import type { Operands } from './operands.ts';
import { clearPadding, scrub } from './scrub.ts';

const local = (register: number): Register => ({ register });
/** The arguments of a query's list. The query's own follow. */
const [TARGET, SIZE_IF_UNTOLD, SIZE_IF_REFUSED] = [local(0), local(1), local(2)];
const [SLOT, BUFFER, DATA_SIZE, SIZE] = [local(24), local(25), local(26), local(27)];
const [STATUS, DAMAGE, FIRST_STATUS] = [local(28), local(29), local(30)];
/** As many as Node has worker threads. */
const THREADS = [0, 1, 2, 3].map((at) => ({
  name: `thread-${at}`,
  buffer: local(32 + 2 * at),
  status: local(33 + 2 * at),
}));

const SHAPES = Object.keys(CALL_SHAPES) as CallName[];
/** Orders and replies know a call by its place here. */
export const CALL_NAMES: readonly string[] = [...SHAPES, ...THREADS.map(({ name }) => name)];
/** Follows a query's replies where more come after them. */
export const END_OF_CALLS = 0xffn;
const LIMIT = BigInt(ANSWER_LIMIT_BYTES);
const UNWRITTEN_SHOWN = 8;

function untouched({ pointerBytes }: Abi): bigint {
  return pointerBytes === 8 ? 0xcdcdcdcdcdcdcdcdn : 0xcdcdcdcdn;
}

/** The orders that ask any query through functions of one prototype. */
function queryList(prototype: Prototype, ask: QueryStep['ask'], hasTexts: boolean, abi: Abi): Order[] {
  const leading = prototype.parameters.slice(3).map((_, index) => local(3 + index));
  const callWith = (status: Register, ...last: Operand[]): CallOrder => [
    'call',
    status,
    prototype,
    TARGET,
    ...leading,
    ...last,
  ];
  const readBack = (buffer: Register, status: Register): Order[] => {
    const texts: Order[] = hasTexts ? [['texts', buffer, DATA_SIZE]] : [];
    return when(status, '=', 0n, ['read', buffer, DATA_SIZE], ...texts);
  };
  const call = (name: CallName): Order[] => {
    const {
      size: [times, plus],
      hasBuffer,
      hasSizePointer,
      fill,
    } = CALL_SHAPES[name];
    const size = times
      ? { ...DATA_SIZE, shift: BigInt(-Math.log2(times)), plus: BigInt(plus) }
      : BigInt(plus);
    const index = BigInt(CALL_NAMES.indexOf(name));
    const orders: (Order | false)[] = [
      ['note', index, DATA_SIZE],
      hasBuffer && ['guard', BUFFER, size, DATA_SIZE, fill],
      hasSizePointer && ['store', SLOT, abi.pointerBytes, untouched(abi)],
      callWith(STATUS, size, hasBuffer ? BUFFER : 0n, hasSizePointer ? SLOT : 0n),
      hasSizePointer && ['fetch', SIZE, SLOT, abi.pointerBytes],
      hasBuffer && ['damage', DAMAGE],
      ['tell', index, STATUS, hasSizePointer ? SIZE : untouched(abi), hasBuffer ? DAMAGE : 0n],
      ...(keepsBytes(name) ? readBack(BUFFER, STATUS) : []),
    ];
    return orders.filter((order) => order !== false);
  };
  const takeToldSize = when(SIZE, '!=', untouched(abi), stopIf(SIZE, '>', LIMIT), ['set', DATA_SIZE, SIZE]);
  const list: Order[] = [
    ...when(SLOT, '=', 0n, ['lend', SLOT, 8n]),
    ['set', DATA_SIZE, 0n],
    ...call('size-only'),
    ['set', FIRST_STATUS, STATUS],
    ['set', DATA_SIZE, SIZE_IF_REFUSED],
    ...when(STATUS, '=', 0n, ['set', DATA_SIZE, SIZE_IF_UNTOLD], ...takeToldSize),
    ...(ask === 'protocol' ? call('exact') : when(DATA_SIZE, '!=', 0n, ...call('exact'))),
  ];
  if (ask === 'value') return list;
  list.push(stopIf(FIRST_STATUS, '!=', 0n));
  if (ask === 'protocol') {
    const whole = SHAPES.slice(2).filter((name) => !SHORT_CALLS.includes(name));
    return [...list, ...whole.flatMap(call), stopIf(DATA_SIZE, '=', 0n), ...SHORT_CALLS.flatMap(call)];
  }
  return [
    ...list,
    ['note', BigInt(CALL_NAMES.indexOf('exact')), DATA_SIZE],
    ...THREADS.map(({ buffer }): Order => ['lend', buffer, DATA_SIZE]),
    ['together', THREADS.map(({ buffer, status }) => callWith(status, DATA_SIZE, buffer, 0n))],
    ...THREADS.flatMap(({ name, buffer, status }): Order[] => [
      ['tell', BigInt(CALL_NAMES.indexOf(name)), status, untouched(abi), 0n],
      ...readBack(buffer, status),
    ]),
  ];
}

function keepsBytes(name: string): boolean {
  return CALL_SHAPES[name as CallName]?.hasBuffer !== false && !SHORT_CALLS.includes(name as CallName);
}

/** The lists that one executor keeps, so that a query costs it a single order. */
export class QueryLists {
  private readonly lists = new Map<string, Register>();

  constructor(
    private readonly abi: Abi,
    private readonly registers: Registers,
  ) {}

  /** Gives the order that asks a query, after adding what must come before it to `list`. */
  order(target: Operand, prototype: Prototype, step: QueryStep, operands: Operands, list: Order[]): Order {
    const { element, size } = answerType(step.type, this.abi);
    const hasTexts = element.form === 'string-pointer';
    const key = `${prototype.text} ${step.ask} ${hasTexts}`;
    if (!this.lists.has(key)) {
      const stored = this.registers.next();
      this.lists.set(key, stored);
      // It comes first, since the rest of this step's list may be skipped.
      list.unshift(['define', stored, queryList(prototype, step.ask, hasTexts, this.abi)]);
    }
    const args = argumentsOf(step).map((argument) => operands.of(argument, list));
    const assumed = [BigInt(assumedSize(size, false)), BigInt(assumedSize(size, true))];
    return ['run', this.lists.get(key) as Register, target, ...assumed, ...args];
  }
}

/** The offsets that kept the fill in two calls with different fills. */
function unwrittenIn({ exact, 'no-size-pointer': other }: Partial<Record<string, Buffer>>): number[] {
  if (!exact || !other || exact.equals(other)) return [];
  const keptFill = (offset: number): boolean =>
    exact[offset] === CALL_SHAPES.exact.fill && other[offset] === CALL_SHAPES['no-size-pointer'].fill;
  return [...exact.keys()].filter(keptFill).slice(0, UNWRITTEN_SHOWN);
}

export function readCalls(replies: Replies, step: QueryStep, objects: Objects): Outcome {
  const { element } = answerType(step.type, objects.abi);
  const calls: Record<string, QueryCall> = {};
  const written: Partial<Record<string, Buffer>> = {};
  for (let index; !replies.isDone && (index = replies.word()) !== END_OF_CALLS;) {
    const name = CALL_NAMES[Number(index)];
    if (!name || name in calls || (name !== 'size-only' && !calls['size-only']))
      throw new RangeError('a reply names a call that was not ordered');
    const call: QueryCall = (calls[name] = { status: replies.status() });
    const size = replies.word();
    const overrun = Number(replies.word());
    if (call.status === 0 && size !== untouched(objects.abi)) call.size = integerValue(size);
    if (call.status === 0 && keepsBytes(name)) {
      const bytes = (written[name] = replies.bytes());
      const texts = element.form === 'string-pointer' ? replies.bytes().toString().split('\0') : undefined;
      clearPadding(bytes, element);
      if (name === 'exact' || !written.exact?.equals(bytes))
        Object.assign(call, scrub(bytes, element, objects, texts));
    }
    if (overrun) call.overrun = overrun;
  }
  if (!calls['size-only']) return { missing: true };
  if (Number(calls['size-only']?.size) > ANSWER_LIMIT_BYTES) return { calls, tooLarge: true };
  const unwritten = unwrittenIn(written);
  return unwritten.length ? { calls, unwritten } : { calls };
}
