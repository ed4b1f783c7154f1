/** Reads every element back, and holds it against the same arithmetic on the host. */
import { out } from '../suite/arguments.ts';
import { succeeding, type Arrays } from './arrays.ts';
import { firstElements, OPERATIONS, PERIOD, PRECISIONS, type Elements, type Precision } from './kernels.ts';

const PERIODS_IN_A_PIECE = 16384;
const EPSILON: Record<Precision, number> = { double: 2 ** -52, float: 2 ** -23 };
/** A device may round towards zero, in each of a round's five operations. */
const ERRORS_IN_A_ROUND = 5;

function expectedElements(index: number, rounds: number, precision: Precision): Elements {
  const elements = firstElements(index);
  const rounded = precision === 'float' ? Math.fround : Number;
  for (let round = 0; round < rounds; round++) {
    for (const { writes, compute } of OPERATIONS) elements[writes] = rounded(compute(elements));
  }
  return elements;
}

/** Says what is wrong, if anything is. */
export async function firstWrongResult(arrays: Arrays, rounds: number): Promise<string | undefined> {
  const { device, queue, precision, length } = arrays;
  const width = PRECISIONS[precision];
  const expected = Array.from({ length: PERIOD }, (_, index) => expectedElements(index, rounds, precision));
  const tolerance = ERRORS_IN_A_ROUND * rounds * EPSILON[precision];
  const pieceLength = PERIOD * PERIODS_IN_A_PIECE;
  const host = device.call('aligned_alloc', [64, pieceLength * width]);

  for (const name of ['a', 'b', 'c'] as const) {
    for (let start = 0; start < length; start += pieceLength) {
      const count = Math.min(pieceLength, length - start);
      const args = [queue, arrays.buffers[name], true, start * width, count * width, host, 0, null, null];
      const piece = host.after(await succeeding(device.call('clEnqueueReadBuffer', args)));
      // The values repeat, so the first period is checked here and the rest against the period before it.
      const headBytes = Math.min(PERIOD, count) * width;
      const copy = await device.call('memcpy', [out(`cl_uint[${headBytes / 4}]`), piece, headBytes]).result();
      const words = copy.output<number[]>().value;
      const isLittle = device.abi.byteOrder === 'little';
      const head = new DataView(new ArrayBuffer(headBytes));
      words.forEach((word, index) => head.setUint32(4 * index, word, isLittle));
      for (let index = 0; index * width < headBytes; index++) {
        const value = head[width === 8 ? 'getFloat64' : 'getFloat32'](index * width, isLittle);
        const wanted = expected[index]?.[name] ?? NaN;
        if (!(Math.abs(value - wanted) <= tolerance * Math.abs(wanted))) {
          return `${name}[${start + index}] is ${value}; expected ${wanted}`;
        }
      }
      const rest = await device
        .call('memcmp', [piece, piece.plus(headBytes), count * width - headBytes])
        .result();
      if (!rest.succeeded)
        return `an element from ${name}[${start}] to ${name}[${start + count - 1}] is wrong`;
    }
  }
  return undefined;
}
