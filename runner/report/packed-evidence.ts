/**
 * Evidence is two thirds of a report, and only judging and `repro` read it. Where a checksum shows that it is as
 * infocheck wrote it, it stays packed, as the bytes that it was saved as, until it is needed.
 */
import { crc32 } from 'node:zlib';
import { asciiJson } from './ascii-json.ts';
import { START_UP_KEY, type DeviceRecord, type Report } from './model.ts';
import { restoreQueryFacts } from './stated-once.ts';
import { ownField } from './values.ts';

const PACKED = Symbol('all the evidence');

interface Packed {
  /** It has one entry a line, in the order of their keys. */
  text: Buffer;
  /** The text leaves out what these state, so it can only be saved beside the same ones. */
  queries: Report['queries'];
  /** The queries that the text was searched for, and does not name. */
  unnamed: Set<string>;
}

type Evidence = DeviceRecord['evidence'] & { [PACKED]?: Packed };

/** As render-json.ts lays them out. No JSON string holds a line break, so these cannot match inside one. */
const [CHECKSUM, OPENING, CLOSING] = ['\n   "evidenceChecksum": ', ',\n   "evidence": ', '\n   }'];

/** Cuts out the evidence that matches its checksum. What is left has an index into `texts` in place of each. */
export function cutEvidence(bytes: Buffer): { rest: Buffer; texts: Buffer[] } {
  const pieces: Buffer[] = [];
  const texts: Buffer[] = [];
  let done = 0;
  for (let at, closing = 0; (at = bytes.indexOf(CHECKSUM, closing)) >= 0;) {
    const opening = bytes.indexOf(OPENING, at);
    if (opening < 0 || (closing = bytes.indexOf(CLOSING, opening)) < 0) break;
    const text = bytes.subarray(opening + OPENING.length, closing + CLOSING.length);
    if (bytes.toString('latin1', at + CHECKSUM.length, opening) !== String(crc32(text))) continue;
    pieces.push(bytes.subarray(done, at), Buffer.from(`"evidence": ${texts.push(text) - 1}`));
    done = closing + CLOSING.length;
  }
  return { rest: done === 0 ? bytes : Buffer.concat([...pieces, bytes.subarray(done)]), texts };
}

/** Gives the records their evidence back, packed. The report is yet to be validated. */
export function attachEvidence({ devices, queries }: Report, texts: Buffer[]): void {
  for (const record of devices) {
    const text = typeof record.evidence === 'number' && texts[record.evidence];
    if (!text) continue;
    record.evidence = { [PACKED]: { text, queries, unnamed: new Set() } };
    // Every command reads whether the driver started, so this entry is always at hand.
    const startUp = evidenceAt(record, START_UP_KEY);
    if (startUp !== undefined) record.evidence[START_UP_KEY] = startUp;
  }
}

function labelOf(key: string): string {
  return `\n    ${asciiJson(key)}: `;
}

/** One entry. From packed evidence it comes as it was saved, without what `queries` state. */
export function evidenceAt(record: DeviceRecord, key: string): unknown {
  const text = packedText(record);
  if (!text) return ownField(record.evidence, key);
  const label = labelOf(key);
  const at = text.lastIndexOf(label);
  const line = at >= 0 && text.toString('utf8', at + label.length, text.indexOf('\n', at + 1));
  return line ? JSON.parse(line.replace(/,$/, '')) : undefined;
}

/** Those of the keys for which the record has no evidence. */
export function missingKeys(record: DeviceRecord, keys: string[]): string[] {
  const text = packedText(record);
  if (!text) return keys.filter((key) => !Object.hasOwn(record.evidence, key));
  let from = 0;
  return [...new Set(keys)].sort().filter((key) => {
    const at = text.indexOf(labelOf(key), from);
    from = Math.max(from, at);
    return at < 0;
  });
}

export function packedText({ evidence }: DeviceRecord): Buffer | undefined {
  return (evidence as Evidence)[PACKED]?.text;
}

export function countEvidence(record: DeviceRecord): number {
  const text = packedText(record);
  if (!text) return Object.keys(record.evidence).length;
  let lineBreaks = 0;
  for (let at = 0; (at = text.indexOf(0x0a, at + 1)) >= 0;) lineBreaks++;
  return lineBreaks - 1;
}

/** Changes the record in place, if its evidence is packed. */
export function unpackEvidence(record: DeviceRecord): DeviceRecord {
  const packed = (record.evidence as Evidence)[PACKED];
  if (!packed) return record;
  record.evidence = JSON.parse(packed.text.toString());
  restoreQueryFacts([record], packed.queries);
  return record;
}

/** Unpacks the evidence if an entry may be about this query, which then ends its key or its `query` field. */
export function unpackIfAbout(record: DeviceRecord, query: string): void {
  const packed = (record.evidence as Evidence)[PACKED];
  if (!packed || packed.unnamed.has(query)) return;
  if (packed.text.includes(asciiJson(query).slice(1))) unpackEvidence(record);
  else packed.unnamed.add(query);
}
