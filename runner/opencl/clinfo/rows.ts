/** Finds the labelled lines of the plain and `--raw` formats among whatever else a paste holds. */
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import type { Query } from '../catalogue/model.ts';
import { findQuery } from '../catalogue/queries.ts';
import type { Paste } from './paste.ts';
import { HEADINGS, LABELS } from './wordings.ts';

export interface Row {
  /** Its first query's name, or a heading such as `#DEVICES`. */
  name: string;
  /** Undefined for a part of the line that gives none. */
  queries: (Query | undefined)[];
  isRaw: boolean;
  text: string;
  /** Counts from 1. */
  line: number;
  /** The lines up to the next row, trimmed. */
  below: string[];
  /** Each of its members has a line that says Yes or No. */
  isChecklist?: boolean;
  /** Some of the lines that make up its value are missing. */
  isDamaged?: boolean;
  /** A query that its program never shows. */
  neverShown?: Query;
  /** It shows only some of the bits. */
  isPartial?: boolean;
  /** It stands for a line that the dump lacks. */
  isAbsent?: boolean;
}

/** Other programs print the same names with `:` or `=` after them. */
const RAW_ROW = /^(?:\[[^[\]]{0,64}\]\s*)?(#(?:PLATFORMS|(?:OFF)?DEVICES)|CL_\w+)(?:\s+(?![\s:=])|\s*$)/;

/** Spaces past it belong to the value. */
const LABEL_WIDTH = 48;

const LONGEST_WRAPPED_LINE = 500;
const LONGEST_LIST = 20_000;
const RAW_LIST_PART = /\w:0x|\| CL_/;
const LIST_MEMBER = /^(?:cl(?:es)?_|CL_|__opencl|SPIR|OpenCL|\|)/;

/** Longer labels first. Where spaces are as clinfo printed them, a label ends at two. */
function labelPattern(isCollapsed: boolean): RegExp {
  const labels = [...Object.keys(HEADINGS), ...Object.keys(LABELS)]
    .sort((a, b) => b.length - a.length)
    .map((label) => label.replace(/[()+.]/g, '\\$&').replaceAll(' ', '\\s'));
  return new RegExp(`^(${labels.join('|')})(?:\\s{${isCollapsed ? 1 : 2},}|\\t|\\s?$)(?![:=]\\s|==)`);
}

/** The tables of labels leave out `CL_DEVICE_`. */
export function queryInTable(name: string): Query | undefined {
  return findQuery(name) ?? findQuery(`CL_DEVICE_${name}`);
}

function queriesOfLabel(label: string): Row['queries'] {
  return (LABELS[label] ?? '').split(' ').map(queryInTable);
}

function rowAt(text: string, line: number, plainRow: RegExp): Row | undefined {
  const raw = RAW_ROW.exec(text);
  const [start, found = ''] = raw ?? plainRow.exec(text) ?? [];
  if (!start) return undefined;
  const label = found.replace('\t', ' ');
  const queries = raw ? [findQuery(label)] : queriesOfLabel(label);
  const heading = label.startsWith('CL_ICDL_') ? '#END' : HEADINGS[label];
  const name = heading ?? queries[0]?.name ?? label;
  const column = Math.min(start.length, start.indexOf(found) + Math.max(LABEL_WIDTH, found.length));
  const value = text.slice(queries[0]?.type === 'string' ? column : start.length);
  return { name, queries, isRaw: Boolean(raw), text: value, line, below: [] };
}

function isList({ queries: [query], isRaw }: Row): boolean {
  if (!query || !isRaw) return Boolean(query?.separator);
  const { isArray, element } = answerType(query.type, ANY_ABI);
  return Boolean(query.separator) || isArray || element.form === 'flags';
}

/** Whether a line is more of a list that was wrapped, and not a message or a prompt. */
export function isMoreOfList(row: Row, line: string): boolean {
  if (line.length > LONGEST_WRAPPED_LINE || row.text.length > LONGEST_LIST) return false;
  if (!isList(row)) return false;
  if (row.isRaw && RAW_LIST_PART.test(line)) return true;
  const words = line.trimEnd().split(/ +/);
  return (
    /^(?![A-Z][a-z]+\b)[\w|:;.-]+$/.test(words[0]!) &&
    !/^[.-]+$/.test(words[0]!) &&
    words.slice(1, -1).every((word) => /^[\w|:;.-]+$/.test(word) && /[_|]|0x|OpenCL/.test(word)) &&
    (words.length === 1 || /^(?:[cC_|SO]|\w+_)[\w:;.-]*$/.test(words.at(-1)!))
  );
}

/** A line is wrapped in the middle of a word, or at a space that may be lost. */
export function joined(text: string, line: string): string {
  const isNewWord = /\S$/.test(text) && (LIST_MEMBER.test(line) || /:0x[\da-f]{6}$/.test(text));
  return isNewWord ? `${text} ${line}` : text + line;
}

/** For a device queue with no properties, `--raw` of clinfo 2.2.17 and older repeats those of the line above. */
function isLeftOver({ name, text }: Row, above: Row | undefined, lineAbove = ''): boolean {
  return (
    name === 'CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES' &&
    text === above?.text &&
    lineAbove.includes('CL_DEVICE_QUEUE_PROPERTIES')
  );
}

export function rowsOf({ lines, isCollapsed }: Paste): Row[] {
  const plainRow = labelPattern(isCollapsed);
  const rows: Row[] = [];
  lines.forEach((line, index) => {
    const last = rows.at(-1);
    const row = rowAt(line, index + 1, plainRow);
    if (row && isLeftOver(row, last, lines[index - 1])) return;
    // In `--raw`, a wrapped line can start with the name of a flag.
    if (row && (row.queries[0] || row.name.startsWith('#') || !last || !isMoreOfList(last, line))) {
      rows.push(row);
    } else if (last?.below.length === 0 && isMoreOfList(last, line)) {
      last.text = joined(last.text, line);
    } else {
      last?.below.push(line.trimEnd());
    }
  });
  return rows;
}
