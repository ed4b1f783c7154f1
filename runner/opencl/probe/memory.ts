/** The memory that one thread of orders lends to a driver through koffi. */
import { NODE_ABI } from '../../core/records.ts';
import { mapFenced, memcpy, type Memory } from './native.ts';

const ALIGNMENT = 16;
const LEAST_GUARD_BYTES = 256;
const POOL_BYTES = 1024 * 1024;

const word = new BigUint64Array(1);
const wordBytes = new Uint8Array(word.buffer);

function lowBytes(width: number): Uint8Array {
  return NODE_ABI.byteOrder === 'big' ? wordBytes.subarray(8 - width) : wordBytes;
}

export function store(address: bigint, width: number, value: bigint): void {
  word[0] = value;
  memcpy(address, lowBytes(width), width);
}

export function fetch(address: bigint, width: number): bigint {
  word[0] = 0n;
  memcpy(lowBytes(width), address, width);
  return word[0];
}

export function read(address: bigint, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  memcpy(bytes, address, size);
  return bytes;
}

function withSlack(size: number): number {
  return Math.ceil(size / ALIGNMENT) * ALIGNMENT + LEAST_GUARD_BYTES;
}

export class Lender {
  private pool?: Memory;
  private poolUsed = 0;
  private arena?: Memory;
  private guarded = { start: 0, size: 0, fill: 0 };

  lend(size: number): bigint {
    // The slack keeps a small overrun of one buffer out of the next.
    const needed = withSlack(size);
    if (!this.pool || this.poolUsed + needed > this.pool.bytes.length) {
      this.pool = mapFenced(Math.max(needed, POOL_BYTES));
      this.poolUsed = 0;
    }
    this.poolUsed += needed;
    return this.pool.address + BigInt(this.poolUsed - needed);
  }

  guard(size: number, room: number, fill: number): bigint {
    const span = ALIGNMENT + withSlack(Math.max(size, room));
    if (!this.arena || this.arena.bytes.length < span) this.arena = mapFenced(span);
    const start = this.arena.bytes.length - span;
    this.guarded = { start, size, fill };
    this.arena.bytes.fill(fill, start);
    return this.arena.address + BigInt(start + ALIGNMENT);
  }

  damage(): number {
    const { bytes } = this.arena as Memory;
    const { start, size, fill } = this.guarded;
    const end = start + ALIGNMENT + size;
    let changed = 0;
    for (let at = start; at < start + ALIGNMENT; at++) if (bytes[at] !== fill) changed++;
    // Bytes that equal their neighbours are all alike.
    if (bytes[end] === fill && bytes.compare(bytes, end + 1, bytes.length, end, bytes.length - 1) === 0)
      return changed;
    return bytes.subarray(end).reduce((sum, byte) => sum + Number(byte !== fill), changed);
  }
}
