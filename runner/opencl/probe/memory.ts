/** Buffers that the probe lends to a driver. */
import { NODE_ABI } from '../../core/records.ts';
import { mapFenced, type Memory } from './native.ts';

const ALIGNMENT = 16;
const LEAST_GUARD_BYTES = 256;
const POOL_BYTES = 1024 * 1024;

export function readWord(bytes: Buffer, offset: number, width: number): bigint {
  return width === 8 ? bytes.readBigUInt64LE(offset) : BigInt(bytes.readUIntLE(offset, width));
}

export function writeWord(bytes: Buffer, offset: number, width: number, word: bigint): void {
  if (width === 8) bytes.writeBigUInt64LE(BigInt.asUintN(64, word), offset);
  else bytes.writeUIntLE(Number(BigInt.asUintN(width * 8, word)), offset, width);
}

/** The offsets of the whole pointers in a buffer. */
export function wordsIn(bytes: Buffer): number[] {
  return Array.from(
    { length: Math.floor(bytes.length / NODE_ABI.pointerBytes) },
    (_, index) => index * NODE_ABI.pointerBytes,
  );
}

function aligned(size: number): number {
  return Math.ceil(size / ALIGNMENT) * ALIGNMENT;
}

function slice({ address, bytes }: Memory, start: number, size: number): Memory {
  return { address: address + BigInt(start), bytes: bytes.subarray(start, start + size) };
}

let pool: Memory | undefined;
let poolUsed = 0;

/** Zeroed memory that lasts as long as the probe, since a driver may keep or fill it after the call. */
export function allocate(size: number): Memory {
  // The slack keeps a small overrun of one buffer out of the next.
  const needed = aligned(size) + LEAST_GUARD_BYTES;
  if (!pool || poolUsed + needed > pool.bytes.length) {
    pool = mapFenced(Math.max(needed, POOL_BYTES));
    poolUsed = 0;
  }
  poolUsed += needed;
  return slice(pool, poolUsed - needed, size);
}

export interface GuardedBuffer extends Memory {
  /** How many guard bytes no longer hold the fill. */
  damage(): number;
}

let arena: Memory | undefined;

/**
 * A buffer between guard bytes, which an inaccessible page follows. It lasts until the next one is made.
 * The guard has room for all of the data, so a driver that ignores the buffer's size is seen and survives.
 */
export function guardedBuffer(size: number, dataSize: number, fill: number): GuardedBuffer {
  const span = ALIGNMENT + aligned(Math.max(size, dataSize) + LEAST_GUARD_BYTES);
  if (!arena || arena.bytes.length < span) arena = mapFenced(span);
  const whole = slice(arena, arena.bytes.length - span, span);
  whole.bytes.fill(fill);
  const damage = (): number => {
    const { bytes } = whole;
    // What is left once the buffer is filled again is all one byte, unless a guard changed.
    bytes.fill(fill, ALIGNMENT, ALIGNMENT + size);
    if (bytes[0] === fill && bytes.compare(bytes, 1, span, 0, span - 1) === 0) return 0;
    return bytes.reduce((changed, byte) => changed + Number(byte !== fill), 0);
  };
  return { ...slice(whole, ALIGNMENT, size), damage };
}
