/** Any text as a piece of C in which it stays text. */

const ESCAPES: Record<string, string> = { '\n': '\\n', '"': '\\"', '\\': '\\\\', '?': '\\?' };

export function cString(content: string | Buffer): string {
  const escaped = Buffer.from(content)
    .toString('latin1')
    .replace(
      /[^ -~]|["\\?]/g,
      (byte) => ESCAPES[byte] ?? `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
    );
  // A line of a kernel's source gets a line of its own.
  return `"${escaped.replace(/\\./g, (escape, at) => (escape === '\\n' && at + 2 < escaped.length ? '\\n"\n      "' : escape))}"`;
}

/** One line inside a block comment. */
export function commentText(text: string): string {
  return text.replace(/[^ -~]/g, '_').replace(/(?<=\*)(?=\/)|(?<=\/)(?=\*)|(?<=\?)(?=\?)/g, ' ');
}

export function identifier(text: string): string {
  return text.replace(/\W+/g, '_').replace(/^(?=\d)/, '_');
}
