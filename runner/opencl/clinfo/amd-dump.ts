/** Reads AMD's clinfo: another program of the same name, whose labels end in a colon. */
import type { Query } from '../catalogue/model.ts';
import { queryNamed } from '../catalogue/queries.ts';
import { AMD_BIT_LABELS, AMD_LABELS, AMD_WORDS } from './amd-wordings.ts';
import { collapsed, type Paste } from './paste.ts';
import { isMoreOfList, joined, queryInTable, rowsOf, type Row } from './rows.ts';

const HEADINGS: Record<string, string> = {
  'Number of platforms': '#PLATFORMS',
  'Number of devices': '#DEVICES',
};
const LABELLED = /^([^:]{1,50}?)\s{0,9}(?::\s*(.*))?$/s;
/** For a value that it has no word for, it prints no line break either, and the next label follows. */
const RUN_TOGETHER = /^(?:Device Type|Cache type|Local memory type):\s+(?=[\w ]{1,30}:)/;
const WORK_ITEMS = /^Max work items\[(\d)\]$/;
/** The last lines of a device. Prose and `rocminfo` have such labels too. */
const COMMON_LABELS = /^CL_DEVICE_(NAME|VENDOR|PROFILE|VERSION|EXTENSIONS)$/;
const HAS_HIDDEN_BITS = 'CL_DEVICE_SINGLE_FP_CONFIG';

function looksLikeAmdDump(text: string): boolean {
  return /Max work items dimensions:|Number of platforms:\s{1,99}\d[^]{0,400}Platform Profile:/.test(text);
}

function queryOf(label: string): Query | undefined {
  const name = Object.hasOwn(AMD_LABELS, label) ? AMD_LABELS[label] : undefined;
  return name === undefined ? undefined : queryInTable(name);
}

/** In the words of the other clinfo's `--raw`. */
function reworded(query: Query, text: string): string {
  if (query.type === 'string') return text;
  const words = collapsed(text);
  return AMD_WORDS.get(words) ?? words.replace(/^([\da-f]+)h$/, '0x$1').replace(/(?<=\d) ?Mhz$/i, '');
}

/** Gives nothing if a bit lacks its line. */
function bitsIn(lines: string[], labels: string[]): string | undefined {
  const answers = lines.map((line) => LABELLED.exec(line.replace(/\s+/g, ' ')));
  const bits = labels.map((label) =>
    ['No', 'Yes'].indexOf(answers.find((one) => one?.[1] === label)?.[2] ?? ''),
  );
  return bits.includes(-1) ? undefined : String(bits.reduceRight((sum, bit) => 2 * sum + bit, 0));
}

/** The sizes stand one to a line, below the number of dimensions. */
function workItemSizes({ text, below, line }: Row): Row {
  const sizes = below.flatMap((one) => {
    const [, label = '', size = ''] = LABELLED.exec(one) ?? [];
    return WORK_ITEMS.test(label) ? [size] : [];
  });
  const query = queryNamed('CL_DEVICE_MAX_WORK_ITEM_SIZES');
  const isDamaged = sizes.length !== Number(text) || sizes.includes('');
  const row = { name: query.name, queries: [query], isRaw: true, line, below: [] };
  return { ...row, text: sizes.join(' '), isDamaged };
}

function labelledRows({ lines }: Paste): Row[] {
  const rows: Row[] = [];
  lines.forEach((whole, index) => {
    const last = rows.at(-1);
    const rest = whole.replace(RUN_TOGETHER, '');
    const start = { isRaw: true, line: index + 1, below: [] };
    // The type's line is what starts a device.
    if (rest !== whole && whole.startsWith('Device'))
      rows.push({ ...start, name: 'CL_DEVICE_TYPE', queries: [], text: '' });
    const [, found = '', text] = LABELLED.exec(rest) ?? [];
    const label = collapsed(found);
    const isOtherProgram = label === 'Device Type' && !text?.startsWith('CL_');
    const query = isOtherProgram ? undefined : queryOf(label);
    const name = query?.name ?? (Object.hasOwn(HEADINGS, label) ? HEADINGS[label] : undefined);
    if (name && (text !== undefined || name === HAS_HIDDEN_BITS))
      rows.push({
        ...start,
        name,
        queries: [query],
        text: query ? reworded(query, text ?? '') : (text ?? ''),
      });
    else if (last?.queries[0]?.separator && last.below.length === 0 && isMoreOfList(last, whole))
      last.text = joined(last.text, whole);
    else last?.below.push(whole.trimEnd());
  });
  return rows;
}

/** Gathers the values that take several lines. */
function completed(row: Row): Row[] {
  if (row.name === 'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS') return [row, workItemSizes(row)];
  const labels = AMD_BIT_LABELS[row.queries[0]?.type ?? ''];
  if (row.name === 'CL_DEVICE_EXTENSIONS')
    return [{ ...row, neverShown: queryNamed('CL_DEVICE_DOUBLE_FP_CONFIG') }];
  if (!labels) return [row];
  const text = bitsIn(row.below, labels);
  return [
    {
      ...row,
      text: text ?? '',
      isChecklist: true,
      isDamaged: !text,
      isPartial: row.name === HAS_HIDDEN_BITS,
    },
  ];
}

/**
 * The rows as the other clinfo would give them, where a name starts each platform and device. Here a platform
 * starts with its profile and a device with its type, and a dump may stop before the name comes.
 */
function amdRowsOf(paste: Paste): Row[] {
  const rows: Row[] = [];
  let awaited: Row | undefined;
  let isNamed = false;
  for (const row of labelledRows(paste).flatMap(completed)) {
    const name = { CL_PLATFORM_PROFILE: 'CL_PLATFORM_NAME', CL_DEVICE_TYPE: 'CL_DEVICE_NAME' }[row.name];
    const last = rows.at(-1);
    const isInPlace =
      row.name !== 'CL_DEVICE_NAME' || last?.below.some((line) => line.startsWith('Platform ID'));
    if (name) {
      awaited = { name, queries: [queryNamed(name)], isRaw: true, text: '', line: row.line, below: [] };
      rows.push(Object.assign(awaited, { isAbsent: true }), row);
      isNamed = false;
    } else if (row.name === awaited?.name && isInPlace) {
      // With no line after it, the name may be half of one.
      if (row.line < paste.lines.length) Object.assign(awaited, { text: row.text, isAbsent: false });
      [awaited, isNamed] = [undefined, row.name === 'CL_DEVICE_NAME'];
    } else if (COMMON_LABELS.test(row.name)) {
      if (isNamed && row.name !== 'CL_DEVICE_NAME') rows.push(row);
      isNamed &&= row.name !== 'CL_DEVICE_EXTENSIONS' && row.name !== 'CL_DEVICE_NAME';
    } else if (last?.name !== 'CL_DEVICE_EXTENSIONS' || row.queries[0]?.object !== 'device') {
      rows.push(row);
    }
  }
  return rows;
}

/** A paste may hold runs of both programs. The first line of each run tells which it is. */
export function rowsOfEitherProgram(paste: Paste, text: string): Row[] {
  if (!looksLikeAmdDump(text)) return rowsOf(paste);
  let isAmd = true;
  const isAmdLine = paste.lines.map((line) => {
    if (/^(Number of platforms|#PLATFORMS)/.test(line)) isAmd = line.includes(':');
    return isAmd;
  });
  const only = (wanted: boolean): Paste => ({
    ...paste,
    lines: paste.lines.map((line, at) => (isAmdLine[at] === wanted ? line : '')),
  });
  return [...amdRowsOf(only(true)), ...rowsOf(only(false))].sort((a, b) => a.line - b.line);
}
