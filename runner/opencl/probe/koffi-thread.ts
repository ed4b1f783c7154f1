/** Carries out orders in this process. */
import { NODE_ABI } from '../../core/records.ts';
import { CALLBACK_ARGUMENTS, LOCAL_REGISTERS, pointersIn } from '../orders.ts';
import type { CallOrder, Operand, Order, Register } from '../orders.ts';
import { KoffiCallbacks } from './koffi-callbacks.ts';
import { fetch, Lender, read, store } from './memory.ts';
import type { Journal } from './journal.ts';
import { findSymbol, functionAt, memcpy, openLibrary, strlen } from './native.ts';

const globals: bigint[] = [];
const lists: Order[][] = [];

export class KoffiThread {
  readonly replies: (bigint | Buffer)[] = [];
  private readonly locals = new Array<bigint>(LOCAL_REGISTERS).fill(0n);
  private readonly lender = new Lender();

  constructor(
    private readonly journal: Journal,
    readonly callbacks = new KoffiCallbacks(journal),
  ) {}

  /** Gives a promise only if an order has to wait. */
  run(list: Order[], start = 0): void | Promise<void> {
    for (let at = start; at < list.length; at++) {
      const order = list[at] as Order;
      if (order[0] === 'skip') {
        const left = this.value(order[2]);
        const right = this.value(order[4]);
        if (order[3] === '>' ? left > right : (left === right) === (order[3] === '=')) at += order[1];
      } else {
        const waiting = this.carryOut(order);
        if (waiting instanceof Promise) return waiting.then(() => this.run(list, at + 1));
      }
    }
  }

  private readonly value = (operand: Operand): bigint => {
    if (typeof operand === 'bigint') return operand;
    const { register, shift, plus } = operand;
    const held = (register < LOCAL_REGISTERS ? this.locals : globals)[register] ?? 0n;
    return shift || plus ? (held >> (shift ?? 0n)) + (plus ?? 0n) : held;
  };

  private set({ register }: Register, value: bigint | number | null | undefined): void {
    (register < LOCAL_REGISTERS ? this.locals : globals)[register] = BigInt(value ?? 0);
  }

  private values(order: Order, start: number): bigint[] {
    return (order.slice(start) as Operand[]).map(this.value);
  }

  private carryOut(order: Exclude<Order, ['skip', ...unknown[]]>): unknown {
    const { value, lender, replies } = this;
    switch (order[0]) {
      case 'call':
        this.callbacks.callsInProgress++;
        this.set(order[1], functionAt(value(order[3]), order[2])(...this.values(order, 4)));
        return this.callbacks.callsInProgress--;
      case 'note':
        return this.journal.noteCall(Number(value(order[1])), Number(value(order[2])));
      case 'store':
        return store(value(order[1]), order[2], value(order[3]));
      case 'fetch':
        return this.set(order[1], fetch(value(order[2]), order[3]));
      case 'tell':
        return replies.push(...this.values(order, 1));
      case 'set':
        return this.set(order[1], value(order[2]));
      case 'guard':
        return this.set(order[1], lender.guard(Number(value(order[2])), Number(value(order[3])), order[4]));
      case 'damage':
        return this.set(order[1], lender.damage());
      case 'read':
        return replies.push(read(value(order[1]), Number(value(order[2]))));
      case 'run':
        this.values(order, 2).forEach((argument, index) => (this.locals[index] = argument));
        return this.run(lists[Number(value(order[1]))] ?? []);
      case 'lend':
        return this.set(order[1], lender.lend(Number(value(order[2]))));
      case 'put':
        return memcpy(value(order[1]), order[2], order[2].length);
      case 'define':
        return this.set(order[1], lists.push(order[2]) - 1);
      case 'find':
        return this.set(order[1], findSymbol(value(order[2]), order[3]));
      case 'load': {
        const [handle, reason] = openLibrary(order[3], order[2]);
        this.set(order[1], handle);
        return replies.push(Buffer.from(reason));
      }
      case 'together':
        return Promise.all(order[1].map((call) => this.callInBackground(call)));
      case 'callback': {
        const list = lists[Number(value(order[2]))] ?? [];
        const data = lender.lend(8);
        this.set(order[2], data);
        return this.set(
          order[1],
          this.callbacks.make(data, order[3], (args) => this.runInCallback(list, args)),
        );
      }
      case 'await':
        return this.callbacks
          .wait(value(order[1]), Number(value(order[2])))
          .then((items) => replies.push(...items));
      case 'clock':
        return this.set(order[1], process.hrtime.bigint());
      case 'texts': {
        const pointers = pointersIn(read(value(order[1]), Number(value(order[2]))), NODE_ABI).filter(Boolean);
        return replies.push(Buffer.concat(pointers.map((text) => read(text, strlen(text) + 1))));
      }
    }
  }

  private runInCallback(list: Order[], args: bigint[]): (bigint | Buffer)[] {
    const thread = new KoffiThread(this.journal, this.callbacks);
    CALLBACK_ARGUMENTS.forEach((register, index) => thread.set(register, args[index]));
    void thread.run(list);
    return thread.replies;
  }

  private callInBackground(order: CallOrder): Promise<void> {
    const target = functionAt(this.value(order[3]), order[2]);
    return new Promise((resolve) =>
      target.async(...this.values(order, 4), (_, result) => resolve(this.set(order[1], result))),
    );
  }
}
