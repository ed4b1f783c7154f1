/** Takes out of a report what tells whose machine it came from: the home folder, UUIDs and bus addresses. */
import { createHash } from 'node:crypto';
import { withoutHome } from '../private-paths.ts';
import type { DeviceRecord, Report, Result } from './model.ts';
import type { QueryTraits } from './traits.ts';

type Identifier = NonNullable<QueryTraits['identifier']>;

const HEX = /^(?:[\da-f]{2})+$/;
/** Hexadecimal digits as a message may show them: cut short, or with dashes as in a UUID. */
const HEX_IN_TEXT = /[\da-f]{8,}(?:-[\da-f]{4,}){0,4}/gi;

/** Works on 16 bytes at a time, so that an answer of the wrong size still begins with its value. */
function opaqueDigest(hex: string): string {
  return hex.replace(/.{1,32}/g, (part) =>
    /^0+$/.test(part)
      ? part
      : createHash('sha256').update(`infocheck ${part}`).digest('hex').slice(0, part.length),
  );
}

/**
 * An address is a few small numbers, which several queries give at several widths. Each byte is exchanged for
 * another with the same highest bit, which keeps equal numbers equal, unlike ones unlike, and all in range.
 */
function addressDigest(hex: string): string {
  return hex.replace(/../g, (digits) => {
    const byte = parseInt(digits, 16);
    const highest = byte && 1 << (31 - Math.clz32(byte));
    return (byte && highest + ((byte * 77 + 45) % highest)).toString(16).padStart(2, '0');
  });
}

function mapLeaves<T>(data: T, change: (leaf: unknown, key: string) => unknown, key = ''): T {
  if (typeof data !== 'object' || data === null) return change(data, key) as T;
  if (Array.isArray(data)) return data.map((item) => mapLeaves(item, change)) as T;
  return Object.fromEntries(
    Object.entries(data).map(([name, field]) => [name, mapLeaves(field, change, name)]),
  ) as T;
}

class Digests {
  /** Each opaque identifier that was met, with its digest. */
  readonly made = new Map<string, string>();

  ofBytes(hex: string, kind: Identifier): string {
    if (kind === 'address') return addressDigest(hex);
    if (!this.made.has(hex)) this.made.set(hex, opaqueDigest(hex));
    return this.made.get(hex)!;
  }

  ofValue<T>(value: T, kind: Identifier): T {
    return mapLeaves(value, (leaf) => {
      if (typeof leaf === 'string' && HEX.test(leaf) && kind === 'opaque') return this.ofBytes(leaf, kind);
      if (typeof leaf === 'string') return textDigest(leaf);
      if (typeof leaf !== 'number' || !Number.isSafeInteger(leaf) || leaf < 0) return leaf;
      return parseInt(addressDigest(leaf.toString(16).padStart(14, '0')), 16);
    });
  }

  /** An entry holds an answer as `bytes`, at any depth, or as a `value`. */
  ofEvidence(entry: object, kind: Identifier, isText: boolean): object {
    if ('value' in entry) return { ...entry, value: this.ofValue(entry.value, kind) };
    return mapLeaves(entry, (leaf, key) => {
      if (key !== 'bytes' || typeof leaf !== 'string') return leaf;
      if (!isText) return this.ofBytes(leaf, kind);
      const text = Buffer.from(leaf, 'hex').toString('latin1');
      return Buffer.from(
        text.replace(/^[^\0]+/, (own) => this.ofValue(own, kind)),
        'latin1',
      ).toString('hex');
    });
  }

  readonly inText = (text: string): string =>
    text.replace(HEX_IN_TEXT, (found) => {
      const digits = found.replaceAll('-', '').toLowerCase();
      const [original, digest] = [...this.made].find(([hex]) => hex.includes(digits)) ?? [];
      if (!original || !digest || /^0+$/.test(digits)) return found;
      let next = original.indexOf(digits);
      return found.replace(/[^-]/g, () => digest[next++]!);
    });
}

/** For an identifier that is a string, such as a serial number. Its punctuation stays. */
function textDigest(text: string): string {
  const digits = createHash('shake256', { outputLength: text.length })
    .update(`infocheck ${text}`)
    .digest('hex');
  return text.replace(/[\da-z]/gi, (_, index: number) => digits[index]!);
}

/** The identifiers that a record may still hold in the clear, by query. */
function undigestedQueries({ digested }: DeviceRecord, { queries }: Report): Map<string, Identifier> {
  const due = new Map<string, Identifier>();
  for (const query in queries) {
    const { identifier } = queries[query]!;
    if (identifier && !digested?.includes(query)) due.set(query, identifier);
  }
  return due;
}

function queryAt(key: string, { evidence }: DeviceRecord): string {
  const { query } = (evidence[key] ?? {}) as { query?: string };
  return query ?? key.slice(Math.max(key.lastIndexOf('/'), key.lastIndexOf(':')) + 1);
}

/** The entries of evidence that hold such an identifier. */
function undigestedKeys(record: DeviceRecord, due: Map<string, Identifier>): string[] {
  return due.size === 0 ? [] : Object.keys(record.evidence).filter((key) => due.has(queryAt(key, record)));
}

function digestRecord(record: DeviceRecord, results: Result[], report: Report, digests: Digests): void {
  const due = undigestedQueries(record, report);
  const done = new Set<string>();
  for (const values of [record.values, record.partialValues ?? {}]) {
    for (const [query, kind] of [...due].filter(([name]) => Object.hasOwn(values, name))) {
      values[query] = digests.ofValue(values[query]!, kind);
      done.add(query);
    }
  }
  for (const key of undigestedKeys(record, due)) {
    const [query, entry] = [queryAt(key, record), record.evidence[key]];
    if (typeof entry !== 'object' || !entry) continue;
    record.evidence[key] = digests.ofEvidence(
      entry,
      due.get(query)!,
      report.queries[query]?.type === 'string',
    );
    done.add(query);
  }
  if (done.size === 0) return;
  for (const { step, facet, expected } of results.flatMap(({ device, citations = [] }) =>
    device === record.id ? citations : [],
  )) {
    const kind = facet === 'value' && due.get(queryAt(step, record));
    if (kind && expected && ('oneOf' in expected || 'noneOf' in expected))
      Object.assign(expected, digests.ofValue(expected, kind));
  }
  record.digested = [...(record.digested ?? []), ...done].sort();
}

/**
 * Changes the report in place, and a second time changes nothing. A digest has the length of its original
 * and is the same in every run, so checks and `diff` can still compare them.
 */
export function concealMachine(report: Report): Report {
  const digests = new Digests();
  const cited = report.results.filter(({ citations }) => citations);
  for (const record of report.devices) digestRecord(record, cited, report, digests);
  const conceal = (text: string): string => withoutHome(digests.made.size > 0 ? digests.inText(text) : text);
  const inProse = (leaf: unknown): unknown => (typeof leaf === 'string' ? conceal(leaf) : leaf);
  report.problems = report.problems.map(conceal);
  report.selection = mapLeaves(report.selection, inProse);
  for (const record of report.devices) {
    record.name = conceal(record.name);
    if (record.library) record.library = conceal(record.library);
    if (record.output) record.output = conceal(record.output);
  }
  for (const result of report.results) {
    if (result.message) result.message = conceal(result.message);
    if (result.output) result.output = conceal(result.output);
    for (const exchange of result.calls ?? []) {
      exchange.call = conceal(exchange.call);
      if (exchange.answer) exchange.answer = conceal(exchange.answer);
    }
  }
  return report;
}
