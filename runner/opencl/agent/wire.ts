/** Orders and replies as the text that the agent's worker reads and writes. */
import type { Prototype } from '../functions.ts';
import { Replies, type Operand, type Order } from '../orders.ts';

const LETTERS: Record<Order[0], string> = {
  set: '=',
  skip: '?',
  define: 'D',
  run: 'R',
  load: 'L',
  find: 'F',
  lend: 'M',
  guard: 'G',
  damage: 'X',
  put: 'P',
  store: '<',
  fetch: '>',
  call: 'C',
  together: '&',
  callback: 'H',
  await: 'W',
  clock: 'K',
  note: 'N',
  tell: 'T',
  read: 'B',
  texts: 'S',
};

const TYPE_LETTERS = { ptr: 'p', status: 'p', size: 'z', u32: 'u', i32: 'i', u64: 'q' } as const;

/** The agent's table of typed calls spells a prototype with a letter for its result and each parameter. */
export function lettersOf({ result, parameters }: Prototype): string {
  return { status: 'i', ptr: 'p', void: 'v' }[result] + parameters.map((kind) => TYPE_LETTERS[kind]).join('');
}

/** Spells alike the prototypes that a target passes alike: a pointer, a size, and an unsigned integer of their width. */
export function passedAs(letters: string, pointerBytes: number): string {
  return letters.replace(/[pz]/g, pointerBytes === 8 ? 'q' : 'u');
}

function hex(word: bigint): string {
  return (word < 0n ? BigInt.asUintN(64, word) : word).toString(16);
}

function bytesItem(data: string | Buffer): string {
  return `:${Buffer.from(data).toString('hex')}`;
}

function item(value: Operand | number | string | Buffer): string {
  if (typeof value === 'bigint') return hex(value);
  if (typeof value === 'number') return value.toString(16);
  if (typeof value === 'string' || !('register' in value)) return bytesItem(value);
  const { register, shift, plus } = value;
  return `r${register.toString(16)}${shift ? `>${hex(shift)}` : ''}${plus ? `+${hex(plus)}` : ''}`;
}

/** `indexOf` gives a prototype's place in the agent's table. */
export function encode(list: Order[], indexOf: (prototype: Prototype) => number): string {
  const texts = list.map((order) => {
    const items = order.slice(1) as Parameters<typeof item>[0][];
    if (order[0] === 'skip') items[2] = ['=', '!=', '>'].indexOf(order[3]);
    else if (order[0] === 'call') items[1] = indexOf(order[2]);
    else if (order[0] === 'define') items[1] = encode(order[2], indexOf);
    else if (order[0] === 'together') items[0] = encode(order[1], indexOf);
    else if (order[0] === 'callback') items.splice(2, 0, order[2].register);
    return `${[LETTERS[order[0]], ...items.map(item)].join(' ')};`;
  });
  return texts.join('');
}

/** The orders that add to a worker's environment. */
export function encodeSettings(settings: Record<string, string>): string {
  return Object.entries(settings)
    .map(([name, value]) => `E ${bytesItem(`${name}\0${value}`)};`)
    .join('');
}

/** Four times as long as the replies of the largest step. */
const LONGEST_LINE = 128 * 1024 * 1024;
const MOST_ITEMS = 100_000;
const WORD = /^[\da-f]{1,16}$/;

function parseItem(text: string): bigint | Buffer {
  if (WORD.test(text)) return BigInt(`0x${text}`);
  const bytes = Buffer.from(text.slice(1), 'hex');
  if (!text.startsWith(':') || 2 * bytes.length !== text.length - 1)
    throw new RangeError('a reply is malformed');
  return bytes;
}

/** Cuts a worker's bytes into the replies of its lists. It throws on anything else. */
export class ReplyReader {
  private unread = '';

  read(bytes: Buffer): Replies[] {
    const lines = bytes.toString('latin1').split('\n');
    lines[0] = this.unread + lines[0];
    this.unread = lines.pop() as string;
    if (this.unread.length > LONGEST_LINE) throw new RangeError('a reply has no end');
    return lines.map((line) => {
      const [start, ...items] = line.split(' ', MOST_ITEMS + 1);
      if (start || items.length === MOST_ITEMS) throw new RangeError('a reply is malformed');
      return new Replies(items.map(parseItem));
    });
  }
}
