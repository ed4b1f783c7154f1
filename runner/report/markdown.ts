/** Outside text in Markdown, where it must not turn into markup. */
import { printable, printableLines } from '../terminal.ts';

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest),
  );
}

/** Backslashes would not do: GitLab and GitHub also turn plain text into mentions, issue references and links. */
export function codeSpan(text: string): string {
  const [fence, padding] = [fenceFor(text, 1), /`|^$/.test(text) ? ' ' : ''];
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}

export function codeBlock(text: string, language = 'text'): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${printableLines(text.trimEnd())}\n${fence}`;
}
