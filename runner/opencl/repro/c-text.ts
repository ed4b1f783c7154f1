/** Any text as a piece of C in which it stays text, and C's lines at a readable width. */

export const COLUMNS = 120;
const LONGEST_LITERAL = 104;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\t': '\\t', '"': '\\"', '\\': '\\\\', '?': '\\?' };
export const LITERAL = String.raw`"(?:[^"\\\n]|\\.)*"`;

function escaped(content: string | Buffer): string {
  return Buffer.from(content)
    .toString('latin1')
    .replace(
      /[^ -~]|["\\]|(?<=\?)\?/g,
      (byte) => ESCAPES[byte] ?? `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
    );
}

/** A string literal, in pieces between which `wrapped` may break the line. */
export function cString(content: string | Buffer): string {
  const pieces = [''];
  for (const word of escaped(content).match(/(?:\\[0-7]{3}|\\[^n]|[^\\ ]){1,24} ?|\\n| /g) ?? []) {
    const last = pieces.at(-1) ?? '';
    if (last.length + word.length > LONGEST_LITERAL || /(?<!\\)(\\\\)*\\n$/.test(last)) pieces.push(word);
    else pieces[pieces.length - 1] += word;
  }
  return pieces.map((piece) => `"${piece}"`).join(' ');
}

/** As a reproducer prints a driver's text: each byte that is not plain ASCII as `\x1b`. */
export function shownText(content: string | Buffer): string {
  return Buffer.from(content)
    .toString('latin1')
    .replace(/[^ -~]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** One line of a comment of either kind. */
export function commentText(text: string): string {
  return text
    .replace(/[^ -~]/g, '_')
    .replace(/(?<=\*)(?=\/)|(?<=\/)(?=\*)|(?<=\?)(?=\?)/g, ' ')
    .replace(/\\ *$/, '\\.');
}

export function commentLines(text: string): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${COLUMNS - 4}}(?=\\s|$)|\\S+`, 'gs')) ?? [];
  return lines.map((line) => `// ${commentText(line.replace(/\s+/g, ' ').trim())}`);
}

export function identifier(text: string): string {
  return text.replace(/\W+/g, '_').replace(/^(?=\d)/, '_');
}

/** The identifiers in some code, apart from its literals and comments. */
export function identifiersIn(code: string): string[] {
  return code.replace(new RegExp(`${LITERAL}|//.*`, 'g'), ' ').match(/\b[A-Za-z_]\w*/g) ?? [];
}

/** Breaks each line that is too wide after a comma or an operator, or within a string. */
export function wrapped(code: string, columns = COLUMNS): string {
  return code.replace(/^(?! *\/\/|#|.*\\$).+$/gm, (line) => {
    const indent = `${/^ */.exec(line)?.[0]}    `;
    const parts =
      line.match(new RegExp(`(?:${LITERAL}|.)+?(?:(?<=, |; |&& |\\|\\| | [?:] |" (?="))|$)`, 'g')) ?? [];
    const lines = [''];
    for (const part of parts) {
      const last = lines.at(-1) ?? '';
      const joined = last.endsWith('" ') ? last.slice(0, -2) + part.slice(1) : last + part;
      if (last && joined.trimEnd().length > columns) lines.push(indent + part);
      else lines[lines.length - 1] = joined;
    }
    return lines.map((one) => one.trimEnd()).join('\n');
  });
}
