/** One platform in a probe: its devices, and where its functions are. */
import { constantValue } from '../catalogue/c-types.ts';
import { LOOK_UP_BY_NAME, signatureOf } from '../functions.ts';
import { plus, pointersIn, stopIf, when } from '../orders.ts';
import type { Executor, Operand, Order, Register, Registers } from '../orders.ts';
import type { Step } from '../recipe.ts';
import { storeBytes } from './operands.ts';

const TAKES_PLATFORM = /Platform(Info)?$|DeviceIDs|CreateContext/;
const MOST_HANDLES = 1024n;
/** CL_ICD2_TAG_KHR. A table that starts with it need hold no function: the driver gives them out by name. */
const ICD2_TAG: Record<number, bigint> = { 4: 0x434c3331n, 8: 0x4f50454e434c3331n };

/** Calls a function that ends in `(count, handles, count_ret)` twice, to get all of its handles. */
export async function enumerate(
  executor: Executor,
  list: Order[],
  name: string,
  target: Operand,
  ...leading: bigint[]
): Promise<bigint[]> {
  const [status, count, handles] = [{ register: 0 }, { register: 1 }, { register: 2 }];
  const size = MOST_HANDLES * BigInt(executor.abi.pointerBytes);
  const replies = await executor.execute([
    ...list,
    stopIf(target, '=', 0n),
    ['lend', handles, size],
    ['call', status, signatureOf(name), target, ...leading, 0n, 0n, handles],
    ['fetch', count, handles, 4],
    ['store', handles, 4, 0n],
    stopIf(status, '!=', 0n),
    stopIf(count, '=', 0n),
    ...when(MOST_HANDLES, '<=', count, ['set', count, MOST_HANDLES]),
    ['call', status, signatureOf(name), target, ...leading, count, handles, 0n],
    stopIf(status, '!=', 0n),
    ['tell', count],
    ['read', handles, size],
  ]);
  if (replies.isDone) return [];
  const length = Number(replies.word()) * executor.abi.pointerBytes;
  return [
    ...new Set(pointersIn(replies.bytes(Number(size)).subarray(0, length), executor.abi).filter(Boolean)),
  ];
}

/** Calls a function that gives another's address, unless `to` already holds one. */
export function lookUp(to: Register, finder: Operand, leading: Operand[], name: string): Order[] {
  const text = { register: 0 };
  const prototype =
    leading.length > 0 ? signatureOf('clGetExtensionFunctionAddressForPlatform') : LOOK_UP_BY_NAME;
  const call = when(finder, '!=', 0n, ['call', to, prototype, finder, ...leading, text]);
  return [...storeBytes(text, Buffer.from(`${name}\0`)), ...when(to, '=', 0n, ...call)];
}

export class Platform {
  devices: bigint[] = [];
  library?: string;
  /** Of an ICD: its clIcdGetFunctionAddressForPlatformKHR, or zero. */
  icdFinder?: Register;
  private readonly functions = new Map<string, Register>();

  constructor(
    private readonly executor: Executor,
    private readonly registers: Registers,
    readonly handle: bigint,
    readonly dropped: boolean,
  ) {}

  async findDevices(): Promise<void> {
    // Before OpenCL 3.0, CL_DEVICE_TYPE_ALL leaves out custom devices.
    for (const type of ['CL_DEVICE_TYPE_ALL', 'CL_DEVICE_TYPE_CUSTOM']) {
      const list: Order[] = [];
      const target = this.find({ call: 'clGetDeviceIDs' }, list);
      const leading = [this.handle, constantValue(type)];
      const found = await enumerate(this.executor, list, 'clGetDeviceIDs', target, ...leading);
      this.devices = [...new Set([...this.devices, ...found])];
    }
  }

  /** Where a function's address, or zero, is once the orders that this adds to `list` have been carried out. */
  find({ call, prototype, direct }: Pick<Step, 'call' | 'prototype' | 'direct'>, list: Order[]): Register {
    const name = direct ? `${call} direct` : call;
    const known = this.functions.get(name);
    if (known) return known;
    const address = this.registers.next();
    this.functions.set(name, address);
    const { origin, dispatchSlot = 0 } = signatureOf(call, prototype);
    if (origin === 'extension') {
      const finder = this.find({ call: 'clGetExtensionFunctionAddressForPlatform' }, list);
      list.push(...lookUp(address, finder, [this.handle], call));
    } else if (origin === 'core' && this.icdFinder) {
      // The loader's own functions work on a dropped platform too, but it may refuse the platform's handle.
      const slot = direct || TAKES_PLATFORM.test(call) ? dispatchSlot : undefined;
      if (direct || this.dropped) list.push(...this.findInDriver(address, call, slot, this.icdFinder));
      else list.push(['find', address, 0n, call]);
      // A loader may be older than its driver.
      list.push(...when(address, '=', 0n, ...this.findInDriver(address, call, dispatchSlot, this.icdFinder)));
    } else if (!direct) list.push(['find', address, 0n, call]);
    return address;
  }

  /** Whether only the OpenCL library can be asked for a function, which may be an old loader that hides the driver's. */
  isUpToLibrary({ call, prototype }: Step): boolean {
    return !this.icdFinder && signatureOf(call, prototype).origin === 'core';
  }

  /** Without `slot`, the loader's function serves unless the table is tagged. */
  private findInDriver(address: Register, name: string, slot: number | undefined, finder: Register): Order[] {
    const { pointerBytes } = this.executor.abi;
    const [table, first] = [{ register: 1 }, { register: 2 }];
    const tag = ICD2_TAG[pointerBytes] ?? 0n;
    const untagged: Order =
      slot === undefined
        ? ['find', address, 0n, name]
        : ['fetch', address, plus(table, slot * pointerBytes), pointerBytes];
    const inTable: Order[] = [
      ['fetch', first, table, pointerBytes],
      ...when(first, '!=', tag, untagged),
      ...when(first, '=', tag, ...lookUp(address, finder, [this.handle], name)),
    ];
    return [['fetch', table, this.handle, pointerBytes], ...when(table, '!=', 0n, ...inTable)];
  }
}
