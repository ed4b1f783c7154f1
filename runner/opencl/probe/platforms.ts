/** Finds platforms through the loader and, for those that it drops in silence, in their own libraries. */
import { constantValue } from '../catalogue/c-types.ts';
import { parsePrototype, signatureOf } from '../functions.ts';
import type { Greeting } from '../messages.ts';
import { plus, pointersIn, stopIfZero, stopUnlessZero } from '../orders.ts';
import type { Executor, Operand, Order, Register, Registers } from '../orders.ts';
import { storeBytes } from './operands.ts';

const SYSTEM_LIBRARIES: Partial<Record<string, string>> = {
  darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL',
};
const TAKES_PLATFORM = /Platform(Info)?$|DeviceIDs|CreateContext/;
const MOST_HANDLES = 1024;

/** Calls a function that ends in `(count, handles, count_ret)` twice, to get all of its handles. */
async function enumerate(
  executor: Executor,
  list: Order[],
  name: string,
  target: Operand,
  ...leading: bigint[]
): Promise<bigint[]> {
  const [status, count, handles] = [{ register: 0 }, { register: 1 }, { register: 2 }];
  const size = BigInt(MOST_HANDLES * executor.abi.pointerBytes);
  const replies = await executor.execute([
    ...list,
    stopIfZero(target),
    ['lend', handles, size],
    ['call', status, signatureOf(name), target, ...leading, 0n, 0n, handles],
    ['fetch', count, handles, 4],
    ['store', handles, 4, 0n],
    stopUnlessZero(status),
    stopIfZero(count),
    ['skip', 1, BigInt(MOST_HANDLES), '>', count],
    ['set', count, BigInt(MOST_HANDLES)],
    ['call', status, signatureOf(name), target, ...leading, count, handles, 0n],
    stopUnlessZero(status),
    ['tell', count],
    ['read', handles, size],
  ]);
  if (replies.isDone) return [];
  const length = Number(replies.word()) * executor.abi.pointerBytes;
  return [
    ...new Set(pointersIn(replies.bytes(Number(size)).subarray(0, length), executor.abi).filter(Boolean)),
  ];
}

/** Orders a call of a function that gives another's address, unless `to` already holds one. */
function lookUp(to: Register, finder: Operand, leading: Operand[], name: string, list: Order[]): void {
  const text = storeBytes(Buffer.from(`${name}\0`), { register: 0 }, list);
  const prototype = parsePrototype(leading.length > 0 ? 'ptr(ptr ptr)' : 'ptr(ptr)');
  list.push(
    ['skip', 2, to, '!=', 0n],
    ['skip', 1, finder, '=', 0n],
    ['call', to, prototype, finder, ...leading, text],
  );
}

export class Platform {
  devices: bigint[] = [];
  library?: string;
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
      const target = this.find('clGetDeviceIDs', list);
      const found = await enumerate(
        this.executor,
        list,
        'clGetDeviceIDs',
        target,
        this.handle,
        constantValue(type),
      );
      this.devices = [...new Set([...this.devices, ...found])];
    }
  }

  /** Where a function's address, or zero, is once the orders that this adds to `list` have been carried out. */
  find(name: string, list: Order[]): Register {
    const known = this.functions.get(name);
    if (known) return known;
    const address = this.registers.next();
    this.functions.set(name, address);
    const { origin, dispatchSlot = 0 } = signatureOf(name);
    const { pointerBytes } = this.executor.abi;
    if (origin === 'extension') {
      lookUp(address, this.find('clGetExtensionFunctionAddressForPlatform', list), [this.handle], name, list);
    } else if (this.dropped && origin === 'core' && TAKES_PLATFORM.test(name)) {
      // The loader's own functions work on a dropped platform too, but it may refuse the platform's handle.
      list.push(
        ['fetch', address, this.handle, pointerBytes],
        ['skip', 1, address, '=', 0n],
        ['fetch', address, plus(address, dispatchSlot * pointerBytes), pointerBytes],
      );
    } else list.push(['find', address, 0n, name]);
    return address;
  }
}

/** The platforms that a driver library offers to any loader, or why it offers none. */
async function platformsOfLibrary(
  executor: Executor,
  registers: Registers,
  path: string,
): Promise<bigint[] | string> {
  const [library, finder, entry] = [registers.next(), registers.next(), registers.next()];
  const list: Order[] = [
    ['load', library, 0, path],
    stopIfZero(library),
    ['find', finder, library, 'clGetExtensionFunctionAddress'],
    ['find', entry, library, 'clIcdGetPlatformIDsKHR'],
  ];
  lookUp(entry, finder, [], 'clIcdGetPlatformIDsKHR', list);
  const replies = await executor.execute([...list, ['tell', entry]]);
  const reason = replies.bytes().toString();
  if (reason) return reason;
  if (!replies.word()) return `${path} is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR`;
  return enumerate(executor, [], 'clGetPlatformIDs', entry);
}

export async function findPlatforms(
  executor: Executor,
  registers: Registers,
  libraries: string[],
): Promise<{ platforms: Platform[]; greeting: Greeting }> {
  const entry = registers.next();
  const opened = await executor.execute([
    ['load', entry, 1, SYSTEM_LIBRARIES[executor.os] ?? 'libOpenCL.so.1'],
  ]);
  const loaderError = opened.bytes().toString();
  if (loaderError) return { platforms: [], greeting: { loaderError, loadErrors: {}, platforms: [] } };
  const shown = await enumerate(
    executor,
    [['find', entry, 0n, 'clGetPlatformIDs']],
    'clGetPlatformIDs',
    entry,
  );
  const platforms = shown.map((handle) => new Platform(executor, registers, handle, false));
  const loadErrors: Greeting['loadErrors'] = {};
  for (const library of libraries) {
    const offered = await platformsOfLibrary(executor, registers, library);
    if (typeof offered === 'string') loadErrors[library] = offered;
    for (const handle of typeof offered === 'string' ? [] : offered) {
      const platform =
        platforms.find((known) => known.handle === handle) ?? new Platform(executor, registers, handle, true);
      if (!platforms.includes(platform)) platforms.push(platform);
      platform.library ??= library;
    }
  }
  for (const platform of platforms) await platform.findDevices();
  const summaries = platforms.map(({ library, dropped, devices }) => ({
    library,
    dropped,
    deviceCount: devices.length,
  }));
  return { platforms, greeting: { loadErrors, platforms: summaries } };
}
