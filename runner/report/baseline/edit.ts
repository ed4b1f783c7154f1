/** Changes to a baseline's lines that leave all its other lines as they were written. */
import { compareText } from '../results.ts';
import { entryText, featuresText, type Baseline, type Block, type Entry, type Line } from './file.ts';
import { sectionHeader, type Section } from './section.ts';
import type { ListedLine } from './subjects.ts';

const LINE_WIDTH = 110;

function isComment({ text }: Line): boolean {
  return /^\s*"?#/.test(text);
}

/** The comment lines that touch a line from above. Those at the top of the file are the file's own. */
function commentLinesAbove({ lines }: Block, index: number): Line[] {
  let start = index;
  while (start > 0 && isComment(lines[start - 1]!)) start--;
  return start === 0 ? [] : lines.slice(start, index);
}

/** An entry's comment as prose: the one on its line, or else those right above it. */
export function commentOn(block: Block, line: ListedLine): string {
  const { comment } = line.entry;
  const texts = comment
    ? [comment]
    : commentLinesAbove(block, block.lines.indexOf(line)).map(({ text }) => text);
  return texts
    .map((text) => text.replace(/^\s*"?#+/, '').trim())
    .join(' ')
    .trim();
}

/** An entry's comments go with it, unless they head further entries for the same fault. */
export function removeEntry(block: Block, line: ListedLine): void {
  const { lines } = block;
  const index = lines.indexOf(line);
  const next = lines[index + 1]?.entry;
  const headsNext = next?.mark !== undefined && next.mark === line.entry.mark && !next.comment;
  const above = headsNext ? [] : commentLinesAbove(block, index);
  const leavesFileComment =
    next && above.length === 0 && !headsNext && index > 0 && isComment(lines[index - 1]!);
  lines.splice(index - above.length, above.length + 1, ...(leavesFileComment ? [{ text: '' }] : []));
}

export function relist(
  block: Block,
  line: ListedLine,
  { listing, mark }: Pick<Entry, 'listing' | 'mark'>,
): void {
  if (listing === line.entry.listing && mark === line.entry.mark) return;
  // A repeat of the line would now contradict it.
  for (const twin of block.lines.filter((other) => other !== line && other.entry?.id === line.entry.id)) {
    Object.assign(twin, { entry: { ...twin.entry, listing, mark } });
    twin.text = entryText(twin.entry!);
  }
  Object.assign(line.entry, { listing, mark });
  line.text = /^\s*/.exec(line.text)![0] + entryText(line.entry);
}

/** Keeps a sorted block sorted, without coming between a comment and the line under it. */
export function insertEntry({ lines }: Block, entry: Entry): void {
  const previous = lines.findLastIndex(
    (line) => line.features ?? (line.entry && compareText(line.entry.id, entry.id) < 0),
  );
  lines.splice(Math.max(previous, 0) + 1, 0, { text: entryText(entry), entry });
}

export function removeFeatures(block: Block, isGone: (name: string) => boolean): void {
  block.lines = block.lines.flatMap((line) => {
    if (!line.features?.some(isGone)) return line;
    const features = line.features.filter((name) => !isGone(name));
    const comment = /#.*/.exec(line.text)?.[0];
    return features.length > 0 ? { ...line, features, text: featuresText(features, comment) } : [];
  });
}

export function insertFeatures({ lines }: Block, names: string[]): void {
  const rows: string[][] = [];
  for (const name of names.toSorted()) {
    const row = rows.at(-1);
    if (row && featuresText([...row, name]).length <= LINE_WIDTH) row.push(name);
    else rows.push([name]);
  }
  const previous = lines.findLastIndex(({ features }) => features);
  lines.splice(
    Math.max(previous, 0) + 1,
    0,
    ...rows.map((features) => ({ text: featuresText(features), features })),
  );
}

export function sectionKey(section: Section): string {
  return sectionHeader(section).toLowerCase();
}

/** Gives the last block with a section's header, which is added to the baseline if there is none. */
export function blockFinder({ blocks }: Baseline): (section: Section) => Block {
  const known = new Map(blocks.map((block) => [block.section && sectionKey(block.section), block]));
  return (section) => {
    const key = sectionKey(section);
    if (!known.has(key)) {
      const { lines } = blocks.at(-1)!;
      if (lines.at(-1)?.text.trim()) lines.push({ text: '' });
      blocks.push({ section, lines: [{ text: sectionHeader(section) }] });
      known.set(key, blocks.at(-1)!);
    }
    return known.get(key)!;
  };
}
