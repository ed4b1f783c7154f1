/** Finds home folders, user names and host names in text. */
import { privateFolders, privateNames } from '../private-names.ts';

/**
 * `data` is judged again, so it keeps its length. `prose` is for people, and may quote other programs.
 * A `label` is any other string, and may be one of infocheck's own words.
 */
export type TextKind = 'data' | 'prose' | 'label';

const escaped = (text: string): string => text.replace(/[^\w/]/g, '\\$&');
const anyOf = (patterns: string[]): RegExp => new RegExp(patterns.join('|') || '(?!)', 'g');
const stars = (found: string): string => '*'.repeat(found.length);

/** A driver's bytes are searched as Latin-1, and a quoted Windows path has its backslashes doubled. */
function spellingsOf(text: string): string[] {
  const spellings = [text, Buffer.from(text).toString('latin1'), text.replaceAll('\\', '\\\\')];
  return [...new Set([...spellings, text.replaceAll('\\', '/')])];
}

/** Longer ones first, since one may start with another. */
const allSpellings = (texts: Set<string>): string[] =>
  [...texts].flatMap(spellingsOf).sort((a, b) => b.length - a.length);

function homePattern(folder: string): string {
  // A short name such as /root may also be the end of another path.
  const start = folder.lastIndexOf('/') === 0 ? String.raw`(?<!/[\w.-]*\w)` : '';
  return String.raw`${start}${escaped(folder)}(?![\w-]|\.\w)`;
}

/** The more a name is like an ordinary word, the more its surroundings must show that it is a name. */
function namePattern(name: string, kind: TextKind, publicText: () => string): string {
  const word = String.raw`(?<![A-Za-z\d])${escaped(name)}(?![A-Za-z\d])`;
  const inHome = `(?<=/home/)${word}`;
  const inAddress = `${inHome}|${word}(?=@)|(?<=@)${word}`;
  const isCommon = name.length < 3 || new RegExp(word, 'i').test(publicText());
  if (isCommon) return kind === 'label' ? inHome : inAddress;
  if (kind === 'prose' || !/^[A-Za-z]{1,8}$/.test(name)) return word;
  return String.raw`${inAddress}|(?<=[/\\])${word}(?![_.])`;
}

export function withoutHome(text: string): string {
  return text.replace(anyOf(allSpellings(privateFolders).map(homePattern)), '~');
}

export class PrivateText {
  private readonly folders = allSpellings(privateFolders);
  private readonly names = allSpellings(privateNames);
  private readonly homes = anyOf(this.folders.map(homePattern));
  private readonly namePatterns: Partial<Record<TextKind, RegExp>> = {};
  /** What a string must contain for `hide` to change it. */
  readonly sought = [...this.folders, ...this.names];

  /** A name that is also a word of `publicText`, such as `gpu` or `nvidia`, stays wherever it may be that word. */
  constructor(private readonly publicText: () => string) {}

  hide(text: string, kind: TextKind): string {
    const names = (this.namePatterns[kind] ??= anyOf(
      this.names.map((name) => namePattern(name, kind, this.publicText)),
    ));
    return kind === 'data'
      ? text.replace(this.homes, stars).replace(names, stars)
      : text.replace(this.homes, '~').replace(names, '<hidden>');
  }
}

/** Matches a string that holds one of these, as text or as the hexadecimal digits of its bytes. */
export function holdingAny(texts: string[]): RegExp {
  const patterns = texts.flatMap((text) => [escaped(text), Buffer.from(text, 'latin1').toString('hex')]);
  return new RegExp(anyOf(patterns), 'i');
}
