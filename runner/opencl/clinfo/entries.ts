/** Turns one row into entries, rewording the plain format as `--raw` has it. */
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import type { Query } from '../catalogue/model.ts';
import { errorIn, type Entry } from './dump.ts';
import { collapsed } from './paste.ts';
import type { Row } from './rows.ts';
import { pciAddressOf } from './values.ts';
import {
  BIT_WORDS,
  CHECKLIST_TYPES,
  MISPRINTED_IN_RAW,
  NOTHING,
  SHORT_OF_A_BIT,
  SHOWN_AS_RANGES,
  UNITS,
} from './wordings.ts';

const REMARKS = new RegExp(`\\([^()]*\\)|(?<=[\\d ])(?:${UNITS.join('|')})\\b`, 'g');
const NAME_VERSION = /^(.*?) ?(0x[\da-f]{1,8}|(?<= )0) \(\d+\.\d+\.\d+\)$/;
/** What people and pagers put in place of text that they leave out. */
const ELISION = /\.\.\.|…|^\W*snip\W*$/i;

function bitsOfRanges(text: string): string | undefined {
  let bits = 0n;
  for (const range of NOTHING.includes(text) ? [] : text.split(', ')) {
    const [, first, last = first] = /^(\d\d?)(?:-(\d\d?))?$/.exec(range) ?? [];
    if (!first || !last) return undefined;
    bits |= (2n << BigInt(last)) - (1n << BigInt(first));
  }
  return bits.toString();
}

function nameVersionList({ text, below }: Row): string | undefined {
  if (NOTHING.includes(collapsed(text))) return '';
  const lines = [text, ...below.filter((line) => /0x|\.\d+\)$/.test(line) || ELISION.test(line))];
  const matches = lines.map((line) => NAME_VERSION.exec(collapsed(line)));
  return matches.every((match) => match?.[1])
    ? matches.map((match) => `${match![1]}:${match![2]}`).join(' ')
    : undefined;
}

function checklistEntries(query: Query, { text, below, line }: Row): Entry[] {
  // clinfo does not show the answer for a precision whose extension is not listed.
  if (text.trim() === '(n/a)') return [];
  const lines = new Set(below.map(collapsed));
  const words = BIT_WORDS[query.type] ?? [];
  const shown = words.filter((word) => lines.has(`${word} Yes`) || lines.has(`${word} No`));
  const isPartial = SHORT_OF_A_BIT.includes(query.name) && !shown.includes(words.at(-1)!);
  if (shown.length < words.length - Number(isPartial)) return [{ query, line }];
  return [{ query, line, isPartial, text: shown.filter((word) => lines.has(`${word} Yes`)).join(', ') }];
}

/** NVIDIA's bus, slot and domain. clinfo also prints the domain 0 where its query fails. */
function nvidiaTopology(text: string): (string | undefined)[] {
  const [domain, bus, device = 0, last = 0] = pciAddressOf(text) ?? [];
  return bus === undefined
    ? []
    : [bus, device * 8 + last, domain || undefined].map((part) => part?.toString());
}

function severalEntries({ queries, text, line }: Row): Entry[] {
  const isTopology = queries[0]?.name === 'CL_DEVICE_PCI_BUS_ID_NV';
  const parts = isTopology ? nvidiaTopology(collapsed(text)) : text.replace(REMARKS, '').split(/[x/.,]/);
  return queries.flatMap((query, index) => {
    if (!query || (isTopology && !parts[index])) return [];
    return { query, line, text: parts.length === queries.length ? parts[index] : undefined };
  });
}

function plainText(query: Query, row: Row): string | undefined {
  if (query.type === 'cl_name_version[]') return nameVersionList(row);
  const text = collapsed(row.text);
  if (SHOWN_AS_RANGES.includes(query.name)) return bitsOfRanges(text);
  const { element, isArray } = answerType(query.type, ANY_ABI);
  if (!['unsigned', 'signed', 'version'].includes(element.form) || NOTHING.includes(text)) return row.text;
  const numbers = text.replace(REMARKS, '');
  return isArray ? numbers.replaceAll('x', ' ') : numbers;
}

/** A line that shows several queries shows one error for all, and for vector widths under one name. */
function errorEntries({ queries, text, line }: Row, failed: Query | undefined): Entry[] {
  const isTold = queries.includes(failed) && !failed?.name.includes('VECTOR_WIDTH');
  const query = queries.length === 1 ? queries[0] : isTold ? failed : undefined;
  return query ? [{ query, text, line }] : [];
}

/** A list was shortened by a person or a pager, or a mail program moved a value below its label. */
function isDamagedByPaste({ separator }: Query, { text, below, isRaw }: Row): boolean {
  if (text.trim() === '') return !isRaw && Boolean(below[0]);
  return Boolean(separator) && (ELISION.test(text) || /[>$]$/.test(text.trimEnd()));
}

/** A device's type is a bit field too, but its line is short, and nearly every rule rests on what it lacks. */
function isListOfNames({ separator, type }: Query): boolean {
  const { element, isArray } = answerType(type, ANY_ABI);
  if (element.form === 'flags') return type !== 'cl_device_type';
  return Boolean(separator) || (isArray && !['unsigned', 'signed'].includes(element.form));
}

export function entriesOf(row: Row): Entry[] {
  const { queries, text, line } = row;
  if (row.isAbsent) return [];
  const error = errorIn(text);
  if (error) return errorEntries(row, error.query);
  if (queries.length > 1) return severalEntries(row);
  const [query] = queries;
  if (!query || MISPRINTED_IN_RAW.includes(query.type)) return [];
  if (row.isDamaged) return [{ query, line }];
  if (!row.isRaw && CHECKLIST_TYPES.includes(query.type)) return checklistEntries(query, row);
  if (isDamagedByPaste(query, row)) return [{ query, line }];
  const isOpenEnded = isListOfNames(query) && !row.isChecklist;
  if (row.isRaw) {
    const isPartial =
      row.isPartial || (SHORT_OF_A_BIT.includes(query.name) && !text.includes('CORRECTLY_ROUNDED'));
    const unshown = row.neverShown ? [{ query: row.neverShown, line, isNeverShown: true }] : [];
    return [{ query, text, line, isPartial, isOpenEnded }, ...unshown];
  }
  return [{ query, line, isOpenEnded, text: plainText(query, row) }];
}

/** The names in a list that gives each one's version. */
export function versionedNamesIn(row: Row): string[] {
  return (
    entriesOf(row)[0]
      ?.text?.split(/:\w+ ?/)
      .filter(Boolean) ?? []
  );
}
