import { existsSync } from 'node:fs';
import { messageOf, UserError } from '../../errors.ts';
import { inputName, readInputFile, STANDARD_INPUT } from '../input-file.ts';
import { LISTINGS, type Listing } from '../model.ts';
import { parseSection, type Section } from './section.ts';

export interface Baseline {
  fileName: string;
  /** The names that a section may begin with, where the caller knows them. */
  backends?: string[];
  newline: string;
  /** The first block is what comes before any section. */
  blocks: Block[];
}

export interface Block {
  section?: Section;
  /** Every line as it was written, from the header on. */
  lines: Line[];
}

export interface Line {
  text: string;
  /** Counts from 1. Absent on a line that an update added. */
  number?: number;
  entry?: Entry;
}

export interface Entry {
  id: string;
  listing: Listing;
  comment?: string;
}

/** Our own names, and the other ones in deqp-runner's files and in our console output. */
const SPELLINGS = new Map<string, Listing>([
  ...LISTINGS.map((listing): [string, Listing] => [listing, listing]),
  ['EXPECTEDFAIL', 'FAIL'],
  ['XFAIL', 'FAIL'],
  ['FLAKY', 'FLAKE'],
  ['KNOWNFLAKE', 'FLAKE'],
  ['MISSING', 'UNRESOLVED'],
  ['WARN', 'PASS'],
  ['UNEXPECTEDPASS', 'PASS'],
  ['UNEXPECTEDIMPROVEMENT(PASS)', 'PASS'],
]);

/** Spreadsheets add quotes and empty cells, and deqp-runner's results.csv a duration. */
const ENTRY = /^"?([^\s,"]+)"?\s*,\s*"?([\w()]+)"?[\s,\d.]*(#.*)?$/;
const NO_ENTRY = /^(?:"?#|[\s,]*$)/;
const MAX_LINE_LENGTH = 4096;

/** `mayBeMissing` is for a baseline that is about to be written. */
export function readBaseline(
  path: string,
  backends?: string[],
  { mayBeMissing = false }: { mayBeMissing?: boolean } = {},
): Baseline {
  const isNew = mayBeMissing && path !== STANDARD_INPUT && !existsSync(path);
  const text = isNew ? '' : readInputFile(path);
  if (mayBeMissing && text.includes('\ufffd')) {
    throw new UserError(`${path} is not UTF-8, and an update would damage its comments: save it as UTF-8`);
  }
  return parseBaseline(text, inputName(path), backends);
}

export function parseBaseline(content: string, fileName: string, backends?: string[]): Baseline {
  const texts = content.split(/\r\n|\r|\n/);
  if (texts.at(-1) === '') texts.pop();
  const blocks: Block[] = [{ lines: [] }];
  const earlier = new Map<string, Line>();
  for (const [index, text] of texts.entries()) {
    const line: Line = { text, number: index + 1 };
    const trimmed = text.trim();
    try {
      if (text.length > MAX_LINE_LENGTH)
        throw new Error(`the line is longer than ${MAX_LINE_LENGTH} characters`);
      if (trimmed.startsWith('[')) {
        blocks.push({ section: parseSection(trimmed, backends), lines: [] });
        earlier.clear();
      } else if (!NO_ENTRY.test(trimmed)) {
        const { id, listing } = (line.entry = parseEntry(trimmed));
        const twin = earlier.get(id);
        if (twin && twin.entry?.listing !== listing)
          throw new Error(`line ${twin.number} gives ${id} another status`);
        earlier.set(id, line);
      }
    } catch (error) {
      throw new UserError(`${fileName}:${line.number}: ${messageOf(error)}`);
    }
    blocks.at(-1)!.lines.push(line);
  }
  return { fileName, backends, newline: content.includes('\r\n') ? '\r\n' : '\n', blocks };
}

function parseEntry(text: string): Entry {
  const [, id, status, comment] = ENTRY.exec(text) ?? [];
  if (!id || !status)
    throw new Error(`expected "id,Status", a [section] or a # comment, and found: ${text.slice(0, 120)}`);
  const listing = SPELLINGS.get(status.toUpperCase());
  if (!listing) throw new Error(`unknown status "${status}": use ${LISTINGS.map(spelling).join(', ')}`);
  return { id, listing, comment };
}

/** As deqp-runner writes it. */
function spelling(listing: Listing): string {
  return listing[0] + listing.slice(1).toLowerCase();
}

export function entryText({ id, listing, comment }: Entry): string {
  return `${id},${spelling(listing)}${comment ? ` ${comment}` : ''}`;
}

/** An id from a report that someone edited could otherwise write lines of its own. */
export function canBeListed(id: string): boolean {
  return /^(?![#[])[^\s,"\p{C}]{1,1024}$/u.test(id);
}

export function baselineText({ blocks, newline }: Baseline): string {
  return blocks.flatMap(({ lines }) => lines.map(({ text }) => text + newline)).join('');
}
