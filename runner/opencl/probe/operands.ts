/** Turns the arguments of one platform's or device's steps into operands. */
import type { Abi } from '../../report/model.ts';
import { answerType, constantValue } from '../catalogue/c-types.ts';
import { plus, type Operand, type Order, type Register, type Registers } from '../orders.ts';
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

export function storeBytes(address: Register, bytes: Buffer): Order[] {
  return [
    ['lend', address, BigInt(bytes.length)],
    ['put', address, bytes],
  ];
}

export class Operands {
  private readonly steps = new Map<string, Made>();

  constructor(
    private readonly abi: Abi,
    readonly registers: Registers,
    private readonly roots: Map<string, Operand>,
  ) {}

  made(key: string): Made {
    const made = this.steps.get(key) ?? {
      isUsable: this.registers.next(),
      returned: this.registers.next(),
      outputs: [],
    };
    this.steps.set(key, made);
    return made;
  }

  /** Adds the orders that prepare it to `list`, and the buffers that the call is to fill to `outputs`. */
  of(argument: Argument, list: Order[], outputs: Output[] = []): Operand {
    if (argument === null || typeof argument === 'number') return BigInt(argument ?? 0);
    if (typeof argument === 'string') return constantValue(argument);
    if ('ref' in argument) return plus(this.resolve(argument, list), argument.offset ?? 0);
    const address = this.registers.next();
    if ('text' in argument || 'hex' in argument) {
      const bytes = 'text' in argument ? Buffer.from(`${argument.text}\0`) : Buffer.from(argument.hex, 'hex');
      list.push(...storeBytes(address, bytes));
      return address;
    }
    if ('out' in argument) {
      const { size = 0 } = answerType(argument.out, this.abi);
      list.push(['lend', address, BigInt(size)]);
      outputs.push({ address, type: argument.out, size });
      return address;
    }
    const fields =
      'of' in argument ? argument.of.map((item) => [argument.array, item] as const) : argument.struct;
    list.push(['lend', address, BigInt(fields.length * 8)]);
    let offset = 0;
    for (const [type, value] of fields) {
      const { width, alignment } = answerType(type, this.abi).element;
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
    const { width } = answerType(buffer.type, this.abi).element;
    const word = this.registers.next();
    list.push(['fetch', word, plus(buffer.address, element * width), width]);
    return word;
  }
}
