const LONGEST_SHOWN = 200;

function showList(list: unknown[]): string {
  const shown: string[] = [];
  let length = 0;
  for (const member of list) {
    const text = show(member);
    length += text.length + 2;
    if (length > LONGEST_SHOWN && shown.length > 0) break;
    shown.push(text);
  }
  const more = list.length - shown.length;
  return `[${shown.join(', ')}${more > 0 ? `, and ${more} more` : ''}]`;
}

/** A value as a message shows it. A constant or an object's symbol stands bare, and other text in quotes. */
export function show(value: unknown): string {
  if (value === null) return 'NULL';
  if (Array.isArray(value)) return showList(value);
  if (value instanceof RegExp || typeof value === 'bigint') return String(value);
  const isName = typeof value === 'string' && /^[\w.+[\]:-]+$/.test(value);
  const { name, version } = (typeof value === 'object' ? value : {}) as Record<string, unknown>;
  if (typeof name === 'string' && typeof version === 'string') return `${show(name)} ${version}`;
  const text = isName ? value : (JSON.stringify(value) ?? String(value));
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}

export const inBytes = (count: number | string): string => (count === 1 ? '1 byte' : `${count} bytes`);
