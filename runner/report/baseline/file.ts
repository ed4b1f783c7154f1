import { existsSync } from 'node:fs';
import { messageOf, UserError } from '../../errors.ts';
import { inputName, readInputFile, STANDARD_INPUT } from '../input-file.ts';
import { isMark } from '../mark.ts';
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
  /** What every device of the section must have. */
  features?: string[];
}

export interface Entry {
  id: string;
  listing: Listing;
  /** The fault that it excuses. Without one, it excuses any fault that gives its status. */
  mark?: string;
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
const ENTRY = /^"?([^\s,"]+)"?\s*,\s*"?([\w()]+)"?(?:\s*,\s*"?([A-Za-z][^\s,"#]*))?[\s,\d."]*(#.*)?$/;
const FEATURES = /^"?features\s*[:=]([^#]*)/i;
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
      } else if (FEATURES.test(trimmed)) {
        line.features = parseFeatures(trimmed);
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
  const [, id, status, mark, comment] = ENTRY.exec(text) ?? [];
  if (!id || !status)
    throw new Error(
      `expected "id,Status", "features: NAMES", a [section] or a # comment, and found: ${text.slice(0, 120)}`,
    );
  const listing = SPELLINGS.get(status.toUpperCase());
  if (!listing) throw new Error(`unknown status "${status}": use ${LISTINGS.map(spelling).join(', ')}`);
  if (mark !== undefined && !isMark(mark))
    throw new Error(
      `"${mark}" is no mark, such as wrong-size or accepted@one-short; a comment begins with #`,
    );
  return { id, listing, mark, comment };
}

function parseFeatures(text: string): string[] {
  const names = FEATURES.exec(text)![1]!
    .split(/[\s,"]+/)
    .filter(Boolean);
  const bad = names.find((name) => !canBeExpected(name));
  if (bad) throw new Error(`"${bad}" is no feature's name; give names with spaces between them`);
  return names;
}

export function featuresText(names: string[], comment?: string): string {
  return ['features:', ...names, ...(comment ? [comment] : [])].join(' ');
}

/** A driver chooses the names of its extensions. */
export function canBeExpected(name: string): boolean {
  return /^\w[\w.+-]{0,200}$/.test(name);
}

/** As deqp-runner writes it. */
function spelling(listing: Listing): string {
  return listing[0] + listing.slice(1).toLowerCase();
}

export function entryText({ id, listing, mark, comment }: Entry): string {
  return `${id},${spelling(listing)}${mark ? `,${mark}` : ''}${comment ? ` ${comment}` : ''}`;
}

/** An id from a report that someone edited could otherwise write lines of its own. */
export function canBeListed(id: string): boolean {
  return /^(?![#[])[^\s,"\p{C}]{1,1024}$/u.test(id);
}

export function baselineText({ blocks, newline }: Baseline): string {
  return blocks.flatMap(({ lines }) => lines.map(({ text }) => text + newline)).join('');
}
