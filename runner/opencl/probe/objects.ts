/** The objects that one platform's or device's recipes have made, by symbol and by address. */
import { NODE_ABI } from '../../core/records.ts';
import { answerType, constantValue } from '../catalogue/c-types.ts';
import { symbolOf, type Argument, type Reference } from '../recipe.ts';
import { allocate, readWord, writeWord } from './memory.ts';
import type { Address, Memory } from './native.ts';
import type { Platform } from './platforms.ts';

export interface Output extends Memory {
  type: string;
}

export class Objects {
  /** The steps after which dependent steps cannot run. */
  readonly failed = new Set<string>();
  readonly outputs = new Map<string, Output[]>();
  private readonly returned = new Map<string, Address>();
  private readonly symbols = new Map<Address, string>();
  private readonly extents: { start: Address; end: Address; symbol: string }[] = [];

  constructor(
    readonly platform: Platform,
    deviceIndex: number | undefined,
  ) {
    this.remember('platform', platform.handle);
    const device = platform.devices[deviceIndex ?? -1];
    if (device) this.remember('device', device);
    platform.devices.forEach((handle, index) => this.remember(`device-${index}`, handle));
  }

  remember(key: string, address: Address, { extent = 0, isNamed = true } = {}): void {
    this.returned.set(key, address);
    if (isNamed) this.name(address, key);
    if (extent && address) this.extents.push({ start: address, end: address + BigInt(extent), symbol: key });
  }

  /** An address keeps its first symbol, so that a call that gives an old object is seen to. */
  name(address: Address, symbol: string): void {
    if (address && this.symbolAt(address) === undefined) this.symbols.set(address, symbol);
  }

  /** For an object that is gone, whose address the next one may take. */
  forget(address: Address): void {
    this.symbols.delete(address);
    const extent = this.extents.findIndex(({ start }) => start === address);
    if (extent >= 0) this.extents.splice(extent, 1);
  }

  symbolAt(address: Address): string | undefined {
    const symbol = this.symbols.get(address);
    if (symbol !== undefined) return symbol;
    const extent = this.extents.find(({ start, end }) => start <= address && address < end);
    return extent && symbolOf({ ref: extent.symbol, offset: Number(address - extent.start) });
  }

  /** Turns an argument into the word that is passed, and adds the buffers that it makes to `outputs`. */
  marshal(argument: Argument, outputs: Output[] = []): bigint {
    if (argument === null) return 0n;
    if (typeof argument === 'number') return BigInt(argument);
    if (typeof argument === 'string') return constantValue(argument);
    if ('ref' in argument) return this.resolve(argument) + BigInt(argument.offset ?? 0);
    if ('text' in argument) return store(Buffer.from(`${argument.text}\0`));
    if ('hex' in argument) return store(Buffer.from(argument.hex, 'hex'));
    if ('out' in argument) {
      const output = { ...allocate(answerType(argument.out, NODE_ABI).size ?? 0), type: argument.out };
      outputs.push(output);
      return output.address;
    }
    const fields =
      'of' in argument ? argument.of.map((item) => [argument.array, item] as const) : argument.struct;
    const memory = allocate(fields.length * 8);
    let offset = 0;
    for (const [type, value] of fields) {
      const { width } = answerType(type, NODE_ABI).element;
      offset = Math.ceil(offset / width) * width;
      writeWord(memory.bytes, offset, width, this.marshal(value, outputs));
      offset += width;
    }
    return memory.address;
  }

  private resolve({ ref, output, element }: Reference): bigint {
    if (output === undefined) return this.returned.get(ref) ?? 0n;
    const buffer = this.outputs.get(ref)?.[output];
    if (!buffer || element === undefined) return buffer?.address ?? 0n;
    const { width } = answerType(buffer.type, NODE_ABI).element;
    return readWord(buffer.bytes, element * width, width);
  }
}

function store(bytes: Buffer): Address {
  const memory = allocate(bytes.length);
  bytes.copy(memory.bytes);
  return memory.address;
}
