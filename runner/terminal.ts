import { isatty } from 'node:tty';
import picocolors from 'picocolors';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** picocolors by itself would also colour a file whenever CI is set. */
export const colours = picocolors.createColors(
  !NO_COLOR && (Boolean(FORCE_COLOR) || (isatty(1) && TERM !== 'dumb')),
);

// eslint-disable-next-line no-control-regex -- these are the characters to neutralise
const CONTROLS = /[\0-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A driver's or user's text as one line that cannot move the cursor, change colours or reorder itself. */
export function printable(text: string): string {
  return text.replace(CONTROLS, unicodeEscape);
}

export function printableLines(text: string, indent = ''): string {
  return text
    .split(/\r?\n/)
    .map((line) => indent + printable(line))
    .join('\n');
}
