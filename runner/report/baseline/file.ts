/** The text of a baseline: for each section its faults, in commented groups, and then what its devices must have. */
import { existsSync } from 'node:fs';
import { messageOf, UserError } from '../../errors.ts';
import { namesCases } from '../comparison.ts';
import { asProducts, formatsIn, isFormat } from '../features.ts';
import { inputName, readInputFile, STANDARD_INPUT } from '../input-file.ts';
import { isMark, onAnyCase } from '../mark.ts';
import { LISTINGS, type Listing } from '../model.ts';
import { parseSection, type Section } from './section.ts';

export interface Baseline {
  fileName: string;
  newline: string;
  /** The first block is what comes before any section. */
  blocks: Block[];
}

export interface Block {
  section?: Section;
  /** The header as it was written, and its line. */
  header?: string;
  line?: number;
  /** Of the infocheck that last updated it. */
  version?: string;
  groups: Group[];
  /** The least number of devices. */
  devices?: number;
  /** Features and image formats, by the device that they speak of, such as `device-1`. Under `EVERY_DEVICE` are those of all. */
  capabilities: Map<string, string[]>;
}

/** Comment lines with the entries right under them. Either may be empty. */
export interface Group {
  comments: string[];
  entries: Entry[];
}

export interface Entry {
  id: string;
  listing: Listing;
  mark?: string;
  comment?: string;
  line?: number;
}

export const EVERY_DEVICE = '';
/** Starts a finding's title, which an update writes anew. */
export const HEADING = '## ';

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
  ['UNEXPECTEDIMPROVEMENT', 'PASS'],
  ['UNEXPECTEDIMPROVEMENT(PASS)', 'PASS'],
]);

/** Spreadsheets add quotes and empty cells, and deqp-runner's results.csv a duration. */
const ENTRY = /^"?([^\s,"]+)"?\s*,\s*"?([\w()]+)"?(?:\s*,\s*"?([A-Za-z][^\s,"#]*))?[\s,\d."]*(#.*)?$/;
const SETTING = /^"?(infocheck|devices|features|formats)(?: of (device-\d+))?\s*[:=]([^#]*)(#.*)?/i;
const MAX_LINE_LENGTH = 65536;
const MOST_FORMATS_A_LINE = 65536;
const ROW_OF_WORDS = /\S.{0,100}(?= |$)|\S+/g;

/** `mayBeMissing` is for a baseline that is about to be written. */
export function readBaseline(path: string, backends?: string[], { mayBeMissing = false } = {}): Baseline {
  const isNew = mayBeMissing && path !== STANDARD_INPUT && !existsSync(path);
  const text = isNew ? '' : readInputFile(path);
  if (mayBeMissing && text.includes('\ufffd'))
    throw new UserError(`${path} is not UTF-8, and an update would damage its comments: save it as UTF-8`);
  return parseBaseline(text, inputName(path), backends);
}

export const emptyBlock = (fields?: Partial<Block>): Block => ({
  groups: [],
  capabilities: new Map(),
  ...fields,
});

export const entriesOf = ({ groups }: Block): Entry[] => groups.flatMap(({ entries }) => entries);

export function parseBaseline(content: string, fileName: string, backends?: string[]): Baseline {
  const blocks = [emptyBlock()];
  let group: Group | undefined;
  for (const [index, written] of content.split(/\r\n|\r|\n/).entries()) {
    const [text, line, block] = [written.trim(), index + 1, blocks.at(-1)!];
    const newGroup = (): Group => block.groups[block.groups.push({ comments: [], entries: [] }) - 1]!;
    try {
      if (text.length > MAX_LINE_LENGTH)
        throw new Error(`the line is longer than ${MAX_LINE_LENGTH} characters`);
      if (/^"?#/.test(text)) {
        if (!group || group.entries.length > 0) group = newGroup();
        group.comments.push(text);
      } else if (text.startsWith('[')) {
        const section = parseSection(text, backends);
        blocks.push(emptyBlock({ section, header: text, line, version: blocks[0]!.version }));
        group = undefined;
      } else if (SETTING.test(text) || /^[\s,]*$/.test(text)) {
        const [, name, device = EVERY_DEVICE, value = '', comment] = SETTING.exec(text) ?? [];
        if (name) readSetting(block, name.toLowerCase(), device.toLowerCase(), value);
        if (comment) newGroup().comments.push(comment);
        group = undefined;
      } else {
        const entry = { ...parseEntry(text), line };
        const twin = entriesOf(block).find(({ id }) => id.toLowerCase() === entry.id.toLowerCase());
        if (twin && twin.listing !== entry.listing)
          throw new Error(`line ${twin.line} gives ${entry.id} another status`);
        // Comments at the top of the file are the file's own.
        const isAtTop = !block.section && group === block.groups[0] && group?.entries.length === 0;
        if (!group || isAtTop) group = newGroup();
        group.entries.push(entry);
      }
    } catch (error) {
      throw new UserError(`${fileName}:${line}: ${messageOf(error)}`);
    }
  }
  for (const entry of blocks.filter(({ version }) => !namesCases(version)).flatMap(entriesOf))
    entry.mark &&= onAnyCase(entry.mark);
  return { fileName, newline: content.includes('\r\n') ? '\r\n' : '\n', blocks };
}

function readSetting(block: Block, name: string, device: string, text: string): void {
  const value = text.replace(/^[\s,"]+|[\s,"]+$/g, '');
  if (name === 'infocheck') {
    if (!/^\d[\w.+-]*$/.test(value)) throw new Error(`"${value}" is no version of infocheck, such as 0.3.0`);
    block.version = value;
  } else if (name === 'devices') {
    if (!/^\d{1,6}$/.test(value)) throw new Error(`"${value}" is no number of devices`);
    block.devices = Number(value);
  } else {
    const names = name === 'features' ? parseFeatures(value) : parseFormats(value);
    block.capabilities.set(device, [...(block.capabilities.get(device) ?? []), ...names]);
  }
}

function parseEntry(text: string): Entry {
  const [, id, status, mark, comment] = ENTRY.exec(text) ?? [];
  const expected = 'expected "id,Status", "features: NAMES", a [section] or a # comment';
  if (!id || !status) throw new Error(`${expected}, and found: ${text.slice(0, 120)}`);
  const listing = SPELLINGS.get(status.toUpperCase());
  if (!listing) throw new Error(`unknown status "${status}": use ${LISTINGS.map(spelling).join(', ')}`);
  if (mark !== undefined && !isMark(mark))
    throw new Error(`"${mark}" is no mark, such as accepted@one-short; a comment begins with #`);
  return { id, listing, mark, comment };
}

function parseFeatures(text: string): string[] {
  const names = text.split(/[\s,"]+/).filter(Boolean);
  const bad = names.find((name) => !canBeExpected(name) || isFormat(name));
  if (bad) throw new Error(`"${bad}" is no feature's name; give names with spaces between them`);
  return names;
}

function parseFormats(text: string): string[] {
  const parts = text.split(/\s+/);
  const count = parts.reduce((product, part) => product * part.split(',').length, 1);
  if (parts.length === 4 && /^[\w\s,-]+$/.test(text) && count <= MOST_FORMATS_A_LINE) return formatsIn(text);
  throw new Error('formats are four lists, such as: read-only,write-only 2d,3d R,RGBA FLOAT,HALF_FLOAT');
}

/** A driver chooses the names of its extensions. */
export const canBeExpected = (name: string): boolean => /^\w[\w.+/-]{0,200}$/.test(name);

/** An id from a report that someone edited could otherwise write lines of its own. */
export const canBeListed = (id: string): boolean => /^(?![#[])[^\s,"\p{C}]{1,1024}$/u.test(id);

/** As deqp-runner writes it. */
const spelling = (listing: Listing): string => listing[0] + listing.slice(1).toLowerCase();

export function entryText({ id, listing, mark, comment }: Entry): string {
  return `${id},${spelling(listing)}${mark ? `,${mark}` : ''}${comment ? ` ${comment}` : ''}`;
}

function capabilityLines({ capabilities, devices }: Block): string[] {
  const lines = devices === undefined ? [] : [`devices: ${devices}`];
  for (const [device, names] of [...capabilities].sort(([a], [b]) => a.localeCompare(b))) {
    const features = names.filter((name) => !isFormat(name)).sort();
    const of = device && ` of ${device}`;
    for (const row of features.join(' ').match(ROW_OF_WORDS) ?? []) lines.push(`features${of}: ${row}`);
    for (const row of asProducts(names.filter(isFormat))) lines.push(`formats${of}: ${row}`);
  }
  return lines;
}

export function baselineText({ blocks, newline }: Baseline): string {
  const paragraphs = blocks.flatMap((block) => {
    const { header, version } = block;
    const stamp = version && (!header || version !== blocks[0]!.version) ? [`infocheck: ${version}`] : [];
    const groups = block.groups.map(({ comments, entries }) => [...comments, ...entries.map(entryText)]);
    const [first = [], ...rest] = [...groups, capabilityLines(block)];
    return header ? [[header, ...stamp, ...first], ...rest] : [stamp, first, ...rest];
  });
  const texts = paragraphs.map((lines) => lines.map((line) => line + newline).join(''));
  return texts.filter(Boolean).join(newline);
}
