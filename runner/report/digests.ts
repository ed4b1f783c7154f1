/** Replaces UUIDs, LUIDs and serial numbers by digests of the same length, which are the same in every run. */
import { createHash } from 'node:crypto';
import { isHidden, queryAt } from './hidden.ts';
import type { DeviceRecord, Report } from './model.ts';
import { ownField } from './values.ts';

export const HEX = /^(?:[\da-f]{2})+$/;
/** Hexadecimal digits as a message may show them: cut short, or with dashes as in a UUID. */
const HEX_IN_TEXT = /[\da-f]{8,}(?:-[\da-f]{4,}){0,4}/gi;
/** Anything shorter, or with fewer different characters, may stand in a text by chance. */
const TELLING = { length: 6, hexDigits: 16, characters: 4 };

/** Gives `data` itself where nothing in it changes. `keys` lead to a leaf, and `rename` changes them. */
export function mapLeaves<T>(
  data: T,
  change: (leaf: unknown, keys: string[]) => unknown,
  keys: string[] = [],
  rename = (key: string): string => key,
): T {
  if (typeof data !== 'object' || data === null) return change(data, keys) as T;
  let entries: [string, unknown][] | undefined;
  Object.keys(data).forEach((key, at) => {
    const field = data[key as keyof T];
    keys.push(key);
    const [newKey, mapped] = [rename(key), mapLeaves(field, change, keys, rename)];
    keys.pop();
    if (newKey !== key || !Object.is(mapped, field))
      (entries ??= Object.entries(data))[at] = [newKey, mapped];
  });
  if (!entries) return data;
  return (Array.isArray(data) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}

function isTelling(text: string): boolean {
  const least = HEX.test(text) ? TELLING.hexDigits : TELLING.length;
  return text.length >= least && new Set(text).size >= TELLING.characters;
}

/** Works on 16 bytes at a time, so that an answer of the wrong size still begins with its value. */
function hexDigest(hex: string): string {
  return hex.replace(/.{1,32}/g, (part) =>
    /^0+$/.test(part)
      ? part
      : createHash('sha256').update(`infocheck ${part}`).digest('hex').slice(0, part.length),
  );
}

/** Its punctuation stays. */
function textDigest(text: string): string {
  const digits = createHash('shake256', { outputLength: text.length })
    .update(`infocheck ${text}`)
    .digest('hex');
  return text.replace(/[\da-z]/gi, (_, index: number) => digits[index]!);
}

function numberDigest(number: number): number {
  return number && parseInt(hexDigest(number.toString(16).padStart(12, '0')).slice(0, 7), 16);
}

export class Digests {
  /** The identifiers that can be recognised in other text, with their digests. */
  readonly made = new Map<string, string>();

  /** Digests the values and evidence that the record still holds in the clear. */
  applyTo(record: DeviceRecord, queries: Report['queries']): void {
    const isDue = (query: string): boolean =>
      ownField(queries, query)?.identifier === 'opaque' && !isHidden(record, query);
    const done = new Set<string>();
    for (const values of [record.values, record.partialValues ?? {}]) {
      for (const query of Object.keys(values).filter(isDue)) {
        values[query] = this.ofValue(values[query]!);
        done.add(query);
      }
    }
    for (const [key, entry] of Object.entries(record.evidence)) {
      const query = queryAt(key, record);
      if (!isDue(query)) continue;
      record.evidence[key] = this.ofEvidence(entry, queries[query]?.type === 'string');
      done.add(query);
    }
    // A driver may use its version's text as a UUID. Replacing those bytes would spoil the answer that gives the version.
    const versionBytes = Buffer.from(record.version ?? '').toString('hex');
    for (const original of this.made.keys())
      if (versionBytes.includes(original.replace(/(00)+$/, ''))) this.made.delete(original);
    if (done.size > 0) record.digested = [...(record.digested ?? []), ...done].sort();
  }

  /** Replaces the identifiers that were met so far. */
  inText(text: string): string {
    for (const [original, digest] of this.made) text = text.replaceAll(original, digest);
    return text.replace(HEX_IN_TEXT, (found) => {
      const digits = found.replaceAll('-', '').toLowerCase();
      const [, digest] = [...this.made].find(([original]) => original.startsWith(digits)) ?? [];
      let next = 0;
      return digest && isTelling(digits) ? found.replace(/[^-]/g, () => digest[next++]!) : found;
    });
  }

  private ofText(text: string): string {
    return this.noting(text, HEX.test(text) ? hexDigest(text) : textDigest(text));
  }

  private noting(original: string, digest: string): string {
    if (isTelling(original)) this.made.set(original, digest);
    return digest;
  }

  private ofValue<T>(value: T): T {
    return mapLeaves(value, (leaf) => {
      if (typeof leaf === 'string') return this.ofText(leaf);
      return typeof leaf === 'number' ? numberDigest(leaf) : leaf;
    });
  }

  /** An entry holds an answer as `bytes`, at any depth, or as a `value`. */
  private ofEvidence(entry: unknown, isText: boolean): unknown {
    return mapLeaves(entry, (leaf, keys) => {
      if (keys[0] === 'value') return this.ofValue(leaf);
      if (keys.at(-1) !== 'bytes' || typeof leaf !== 'string') return leaf;
      if (!isText) return this.noting(leaf, hexDigest(leaf));
      return changeBytes(leaf, (text) => text.replace(/^[^\0]+/, (own) => this.ofText(own)));
    });
  }
}

/** Changes bytes that are written in hexadecimal digits, as Latin-1 text. */
export function changeBytes(hex: string, change: (text: string) => string): string {
  return Buffer.from(change(Buffer.from(hex, 'hex').toString('latin1')), 'latin1').toString('hex');
}
