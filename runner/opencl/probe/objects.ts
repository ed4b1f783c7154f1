/** The symbols of the objects that one platform's or device's recipes have made, by address. */
import type { Abi } from '../../report/model.ts';
import { symbolOf, type Outcome } from '../recipe.ts';

export class Objects {
  /** The steps after which dependent steps cannot run. */
  readonly failed = new Set<string>();
  private readonly symbols = new Map<bigint, string>();
  private readonly extents: { start: bigint; end: bigint; symbol: string }[] = [];
  /** References beyond the first, which recipes took with clRetain. A root has no end of them. */
  private readonly retained = new Map<bigint, number>();
  /** The last symbol of each address that was released. An object lives on while another one needs it. */
  private readonly released = new Map<bigint, string>();

  private readonly answers = new Map<string, Outcome[]>();

  constructor(
    readonly abi: Abi,
    roots: Map<string, bigint>,
  ) {
    for (const [symbol, address] of roots) {
      this.name(address, symbol);
      this.retained.set(address, Infinity);
    }
  }

  /** The outcomes of the queries of the callback that a step waited for. */
  answersOf(wait: string): Outcome[] {
    if (!this.answers.has(wait)) this.answers.set(wait, []);
    return this.answers.get(wait) as Outcome[];
  }

  /** An address keeps its first symbol, so that a call that gives an old object is seen to. */
  name(address: bigint, symbol: string, extent = 0): void {
    if (address && this.symbolAt(address) === undefined) this.symbols.set(address, symbol);
    if (address && extent) this.extents.push({ start: address, end: address + BigInt(extent), symbol });
  }

  /** Forgets an object once it is gone, since the next one may take its address. */
  countReference(address: bigint, change: 1 | -1): void {
    const extra = (this.retained.get(address) ?? 0) + change;
    this.retained.set(address, Math.max(extra, 0));
    if (extra >= 0) return;
    const symbol = this.symbols.get(address);
    if (symbol) this.released.set(address, symbol);
    this.symbols.delete(address);
    const extent = this.extents.findIndex(({ start }) => start === address);
    if (extent >= 0) this.extents.splice(extent, 1);
  }

  forget(symbol: string): void {
    for (const [address, name] of this.symbols) if (name === symbol) this.countReference(address, -1);
  }

  /** For a handle in an answer, such as a kernel's program, which the recipe may have released. */
  handleAt(address: bigint): string | undefined {
    return this.symbolAt(address) ?? this.released.get(address);
  }

  symbolAt(address: bigint): string | undefined {
    const symbol = this.symbols.get(address);
    if (symbol !== undefined) return symbol;
    const extent = this.extents.find(({ start, end }) => start <= address && address < end);
    return extent && symbolOf({ ref: extent.symbol, offset: Number(address - extent.start) });
  }
}
