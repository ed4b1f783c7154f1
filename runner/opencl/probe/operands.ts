/** Turns the arguments of one platform's or device's steps into operands. */
import { answerType, constantValue } from '../catalogue/c-types.ts';
import { plus, type Executor, type Operand, type Order, type Register, type Registers } from '../orders.ts';
import type { Argument, CallStep, Reference } from '../recipe.ts';

export interface Output {
  address: Register;
  type: string;
  size: number;
}

/** Where the executor holds what a step made. */
interface Made {
  /** Not zero if the steps that need it can go ahead. */
  isUsable: Register;
  returned: Register;
  outputs: Output[];
  callback?: { data: Register; step: CallStep };
}

export function storeBytes(bytes: Buffer, address: Register, list: Order[]): Register {
  list.push(['lend', address, BigInt(bytes.length)], ['put', address, bytes]);
  return address;
}

export class Operands {
  private readonly steps = new Map<string, Made>();

  constructor(
    private readonly executor: Executor,
    readonly registers: Registers,
    private readonly roots: Map<string, Operand>,
  ) {}

  made(key: string): Made {
    let made = this.steps.get(key);
    if (!made)
      this.steps.set(
        key,
        (made = { isUsable: this.registers.next(), returned: this.registers.next(), outputs: [] }),
      );
    return made;
  }

  /** Adds the orders that prepare it to `list`, and the buffers that the call is to fill to `outputs`. */
  of(argument: Argument, list: Order[], outputs: Output[] = []): Operand {
    if (argument === null || typeof argument === 'number') return BigInt(argument ?? 0);
    if (typeof argument === 'string') return constantValue(argument);
    if ('ref' in argument) return plus(this.resolve(argument, list), argument.offset ?? 0);
    const { abi } = this.executor;
    const address = this.registers.next();
    if ('text' in argument) return storeBytes(Buffer.from(`${argument.text}\0`), address, list);
    if ('hex' in argument) return storeBytes(Buffer.from(argument.hex, 'hex'), address, list);
    if ('out' in argument) {
      const { size = 0 } = answerType(argument.out, abi);
      list.push(['lend', address, BigInt(size)]);
      outputs.push({ address, type: argument.out, size });
      return address;
    }
    const fields =
      'of' in argument ? argument.of.map((item) => [argument.array, item] as const) : argument.struct;
    list.push(['lend', address, BigInt(fields.length * 8)]);
    let offset = 0;
    for (const [type, value] of fields) {
      const { width, alignment } = answerType(type, abi).element;
      offset = Math.ceil(offset / alignment) * alignment;
      list.push(['store', plus(address, offset), width, this.of(value, list, outputs)]);
      offset += width;
    }
    return address;
  }

  private resolve({ ref, output, element }: Reference, list: Order[]): Operand {
    if (output === undefined) return this.roots.get(ref) ?? this.made(ref).returned;
    const buffer = this.made(ref).outputs[output];
    if (!buffer || element === undefined) return buffer?.address ?? 0n;
    const { width } = answerType(buffer.type, this.executor.abi).element;
    const word = this.registers.next();
    list.push(['fetch', word, plus(buffer.address, element * width), width]);
    return word;
  }
}
