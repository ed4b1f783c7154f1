/** Any text as a piece of C in which it stays text, and C's lines at a readable width. */

const COLUMNS = 120;
const LONGEST_COMMENT = 600;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\t': '\\t', '"': '\\"', '\\': '\\\\', '?': '\\?' };
const LITERAL = String.raw`"(?:[^"\\\n]|\\.)*"`;

export function cString(content: string | Buffer): string {
  const escape = (byte: string): string =>
    ESCAPES[byte] ?? `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const bytes = Buffer.from(content).toString('latin1');
  return `"${bytes.replace(/[^ -~]|["\\]|(?<=\?)\?/g, escape)}"`;
}

/** A literal as one for each of its words, between which a line may be broken. */
function inPieces(literal: string): string {
  const words = literal.slice(1, -1).match(/(?:\\[0-7]{3}|\\.|[^\\ ]){1,24}\w{0,40} ?| /g) ?? [''];
  return words.map((word) => `"${word}"`).join(' ');
}

export function commentText(text: string): string {
  return text
    .replace(/[^ -~]/g, '_')
    .replace(/(?<=\*)(?=\/)|(?<=\/)(?=\*)|(?<=\?)(?=\?)/g, ' ')
    .replace(/\\ *$/, '\\.');
}

export function commentLines(text: string): string[] {
  const short = text.length > LONGEST_COMMENT ? `${text.slice(0, LONGEST_COMMENT)}...` : text;
  const lines = short.match(new RegExp(`\\S.{0,${COLUMNS - 4}}(?=\\s|$)|\\S+`, 'gs')) ?? [];
  return lines.map((line) => `// ${commentText(line.replace(/\s+/g, ' ').trim())}`);
}

export function identifier(text: string): string {
  return text.replace(/\W+/g, '_').replace(/^(?=\d)/, '_');
}

/** Such as `void *name` or `size_t name`. */
export function declarator(type: string, name: string): string {
  return type.endsWith('*') ? type + name : `${type} ${name}`;
}

export function indented(lines: string[]): string {
  return lines.join('\n').replace(/^(?=[^#\n])/gm, '  ');
}

/** Undefined if one of the conditions could not be written. */
export function joined(operator: '&&' | '||', conditions: (string | undefined)[]): string | undefined {
  if (conditions.includes(undefined)) return undefined;
  const other = operator === '&&' ? '||' : '&&';
  const grouped = conditions.map((one) => (conditions.length > 1 && one?.includes(other) ? `(${one})` : one));
  return grouped.join(` ${operator} `) || (operator === '&&' ? '1' : '0');
}

/** The identifiers in some code, apart from its literals and comments. */
export function identifiersIn(code: string): string[] {
  return code.replace(new RegExp(`${LITERAL}|//.*`, 'g'), ' ').match(/\b[A-Za-z_]\w*/g) ?? [];
}

/** Breaks each line that is too wide after a comma or an operator, or within a string. */
export function wrapped(code: string): string {
  return code.replace(/^(?! *\/\/|#|.*\\$).+$/gm, (line) => {
    if (line.length <= COLUMNS) return line;
    const indent = `${/^ */.exec(line)?.[0]}    `;
    const parts =
      line
        .replace(new RegExp(LITERAL, 'g'), inPieces)
        .match(new RegExp(`(?:${LITERAL}|.)+?(?:(?<=, |; |&& |\\|\\| | [?:] |" (?="))|$)`, 'g')) ?? [];
    const lines = [''];
    for (const part of parts) {
      const last = lines.at(-1) ?? '';
      const joined = last.endsWith('" ') ? last.slice(0, -2) + part.slice(1) : last + part;
      if (last && joined.trimEnd().length > COLUMNS) lines.push(indent + part);
      else lines[lines.length - 1] = joined;
    }
    return lines.map((one) => one.trimEnd()).join('\n');
  });
}
