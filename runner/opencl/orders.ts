/**
 * How the probe's logic reaches C. koffi carries orders out in a child process, and the agent on another machine.
 * Nothing waits for an order's result: it stays in a register, where later orders use or test it.
 */
import type { Abi } from '../report/model.ts';
import type { Prototype } from './functions.ts';

/** Holds 64 bits, and starts as zero. As an operand it is shifted right, then added to. */
export interface Register {
  register: number;
  shift?: bigint;
  plus?: bigint;
}

export type Operand = bigint | Register;

/** Each thread that carries out orders has its own registers below this number. */
export const LOCAL_REGISTERS = 48;
export const CALLBACK_ARGUMENTS: Register[] = [44, 45, 46, 47].map((register) => ({ register }));
const REST_OF_LIST = 0xffff;

type Test = '=' | '!=' | '>';

export type CallOrder = ['call', to: Register, prototype: Prototype, target: Operand, ...args: Operand[]];

export type Order =
  | ['set', to: Register, value: Operand]
  /** Skips the next orders if the test holds. `when` and `stopIf` write it. */
  | ['skip', count: number, left: Operand, test: Test, right: Operand]
  /** Keeps a list for later. Running it puts its arguments into the first local registers. */
  | ['define', to: Register, list: Order[]]
  | ['run', list: Operand, ...args: Operand[]]
  /** Replies with the dynamic linker's reason, which is empty if the library opened. */
  | ['load', to: Register, isGlobal: number, path: string]
  /** In library 0, a symbol is found as a linked program finds it, so preloaded interposers count. */
  | ['find', to: Register, library: Operand, name: string]
  /** Zeroed memory that lasts as long as the probe, since a driver may keep or fill it after the call. */
  | ['lend', to: Register, size: Operand]
  /**
   * A buffer between guard bytes, which an inaccessible page follows. It lasts until the next one is made.
   * The guard has `room` for all of the data, so a driver that ignores the buffer's size is seen and survives.
   */
  | ['guard', to: Register, size: Operand, room: Operand, fill: number]
  /** Counts the guard bytes that no longer hold the fill. */
  | ['damage', to: Register]
  | ['put', address: Operand, bytes: Buffer]
  | ['store', address: Operand, width: number, value: Operand]
  | ['fetch', to: Register, address: Operand, width: number]
  | CallOrder
  /** Makes the calls at once, each on a thread of its own. */
  | ['together', calls: CallOrder[]]
  /**
   * Makes a function that runs the stored list in `data`, the first time that it is called, on the caller's thread
   * and with CALLBACK_ARGUMENTS set. It leaves in `data` what the function must be given as its last argument.
   */
  | ['callback', to: Register, data: Register, arity: number]
  /** Waits for a callback. Replies with how often it ran, whether it was moved, and its list's replies. */
  | ['await', data: Operand, milliseconds: Operand]
  /** Reads the monotonic clock, in nanoseconds. */
  | ['clock', to: Register]
  /** Puts two numbers where they outlive a crash. */
  | ['note', call: Operand, dataSize: Operand]
  /** These reply with words, with bytes, and with the C strings that an array's pointers lead to, NULs included. */
  | ['tell', ...words: Operand[]]
  | ['read', address: Operand, size: Operand]
  | ['texts', address: Operand, size: Operand];

/** What a list of orders replied. It may come from another machine, so nothing about it is taken for granted. */
export class Replies {
  private next = 0;

  constructor(private readonly items: (bigint | Buffer)[]) {}

  get isDone(): boolean {
    return this.next >= this.items.length;
  }

  word(): bigint {
    const item = this.items[this.next++];
    if (typeof item !== 'bigint') throw new RangeError('a reply lacks a number');
    return item;
  }

  status(): number {
    return Number(BigInt.asIntN(32, this.word()));
  }

  bytes(size?: number): Buffer {
    const item = this.items[this.next++];
    if (typeof item !== 'object' || item.length !== (size ?? item.length))
      throw new RangeError('a reply lacks its bytes');
    return item;
  }
}

/** Carries out lists of orders, one after another. */
export interface Executor {
  readonly abi: Abi;
  /** As Node names it. */
  readonly os: string;
  /** A callback is due, and it runs every callback on its main thread, which must then be free. */
  readonly mayMoveCallback?: boolean;
  execute(list: Order[]): Promise<Replies>;
  whyNotCallable?(prototype: Prototype): string | undefined;
}

/** The registers of one executor. */
export class Registers {
  private used = LOCAL_REGISTERS;

  next(): Register {
    return { register: this.used++ };
  }
}

export function plus(operand: Operand, offset: number): Operand {
  if (offset === 0) return operand;
  return typeof operand === 'bigint' ? operand + BigInt(offset) : { ...operand, plus: BigInt(offset) };
}

/** Carries out `block` only if the test holds. Blocks nest, since each is flat by the time that it is counted. */
export function when(left: Operand, test: '=' | '!=' | '<=', right: Operand, ...block: Order[]): Order[] {
  const opposite = ({ '=': '!=', '!=': '=', '<=': '>' } as const)[test];
  return [['skip', block.length, left, opposite, right], ...block];
}

/** Ends the list if the test holds. */
export function stopIf(left: Operand, test: Test, right: Operand): Order {
  return ['skip', REST_OF_LIST, left, test, right];
}

export function pointerIn(bytes: Buffer, offset: number, { pointerBytes, byteOrder }: Abi): bigint {
  const end = byteOrder === 'big' ? 'BE' : 'LE';
  return pointerBytes === 8
    ? bytes[`readBigUInt64${end}`](offset)
    : BigInt(bytes[`readUInt32${end}`](offset));
}

/** The whole pointers in a buffer. */
export function pointersIn(bytes: Buffer, abi: Abi): bigint[] {
  const length = Math.floor(bytes.length / abi.pointerBytes);
  return Array.from({ length }, (_, index) => pointerIn(bytes, index * abi.pointerBytes, abi));
}
