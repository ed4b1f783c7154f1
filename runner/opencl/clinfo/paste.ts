/** Takes off what terminals, mail programs and logs put around clinfo's lines. */

export interface Paste {
  /** With no indentation, which a paste does not keep. Trailing spaces may be part of a value. */
  lines: string[];
  /** Runs of spaces became one, as they do in HTML. */
  isCollapsed: boolean;
}

const FIRST_LINE =
  /(?:Number of platforms:?|#PLATFORMS)(\s+)\d+(\s*)$|(?:Platform|Device) Name(\s+)[^\s:=]|(?:Platform (?:Profile|Name)|Device Type):\s|(?:\[[^[\]]{0,64}\]\s+)?CL_(?:PLATFORM|DEVICE)_NAME\s/;
const LONGEST_PREFIX = 200;
// Node's stripVTControlCharacters overflows the stack on a long sequence.
const COLOUR = /\u001b\[[\d;?]{0,40}[A-Za-z]/g; // eslint-disable-line no-control-regex

/** Removes colours and the marks of a quoted mail, and makes plain spaces of a web page's. */
export function plainCharacters(text: string): string {
  return text
    .replace(COLOUR, '')
    .replaceAll('\u00a0', ' ')
    .replace(/^ {0,9}(?:> ?){1,9}/gm, '');
}

/** With no space at either end, and one between words. */
export function collapsed(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** Matches what stands before the first line, such as a log's time, with any digits and spacing. */
function prefixPattern(prefix: string): RegExp {
  const pattern = prefix
    .trim()
    .replace(/[^\w\s]/g, '\\$&')
    .replace(/\d+/g, '\\d{1,20}')
    .replace(/\s+/g, '\\s{1,20}');
  return new RegExp(`^${pattern}`);
}

/** Undefined if no line could be the first of a dump. */
export function readPaste(text: string): Paste | undefined {
  if (
    !/Number.of.platforms|#PLATFORMS|(?:Platform|Device).(?:Name|Type)|CL_(?:PLATFORM|DEVICE)_NAME/.test(text)
  )
    return undefined;
  const lines = text.split(/\r{0,2}\n|\r/);
  const start = (line: string): RegExpExecArray | null => FIRST_LINE.exec(line.slice(0, 2 * LONGEST_PREFIX));
  const firstLine = lines.find((line) => start(line)?.[1]) ?? lines.find(start);
  const first = start(firstLine ?? '');
  if (!first) return undefined;
  const [, gap = first[3], suffix = ''] = first;
  const prefix = prefixPattern(first.input.slice(0, first.index));
  const bare = (line: string): string =>
    (suffix && line.endsWith(suffix) ? line.slice(0, -suffix.length) : line)
      .trimStart()
      .replace(prefix, '')
      .trimStart();
  return { lines: lines.map(bare), isCollapsed: gap === ' ' };
}
