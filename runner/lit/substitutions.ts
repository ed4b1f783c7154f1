/** Turns a file's RUN lines into shell commands. */
import { basename, delimiter, dirname } from 'node:path';
import { quote } from 'shlex';
import { suggestion } from '../suggest.ts';
import { chooseBranches } from './conditionals.ts';
import type { Command } from './directives.ts';
import { MalformedTest } from '../errors.ts';

export interface Expansion {
  source: string;
  /** The value of `%t`. */
  temporary: string;
  /** Pieces of shell commands. */
  substitutions: Record<string, string>;
  /** Values that stay one word of text, whatever they hold. */
  words: Record<string, string>;
  holds(expression: string): boolean;
}

const PERCENT = '\0';
const MOST_NESTING = 16;
const DEFINITION = /^(%\{[_a-zA-Z][-\w:]*\})\s*=\s*(.*)$/;

/** What looks like a substitution. `%t` may run on into a suffix such as `1.out` or `_copy`. */
const SUBSTITUTION = /%\{[^\s{}]*\}?|%\([^)]*\)|%[/:]?t(?![A-Za-z])|%[/:^]?[A-Za-z_]\w*/;
const TOKEN = new RegExp(`\\\\[^%]|["']|${SUBSTITUTION.source}`, 'g');
/** A conversion of printf or date, which lit too leaves alone. */
const CONVERSION = /^%((hh?|ll?|z)[diouxX]|[A-Za-z])$/;

function define({ keyword, line, text }: Command, substitutions: Map<string, string>): void {
  const [, name, value = ''] = DEFINITION.exec(text) ?? [];
  if (!name) throw new MalformedTest(`line ${line}: ${keyword}: wants %{name} = value`);
  if (substitutions.has(name) !== (keyword === 'REDEFINE')) {
    const fault =
      keyword === 'DEFINE' ? 'is already defined; use REDEFINE' : 'is not defined yet; use DEFINE';
    throw new MalformedTest(`line ${line}: ${name} ${fault}`);
  }
  substitutions.set(name, value);
}

/** `%clang` is not the start of `%clangxx`. A value such as `-std=` is meant to run on into a word. */
function replaceName(text: string, name: string, value: string): string {
  const mustEnd = /^%\w+$/.test(name) && !/[=:/]$/.test(value);
  return text.replaceAll(name, (_, at: number) =>
    mustEnd && /[A-Za-z_]/.test(text[at + name.length] ?? '') ? name : value,
  );
}

function expandPieces(
  command: string,
  substitutions: Map<string, string>,
  holds: Expansion['holds'],
): string {
  const longestFirst = [...substitutions].sort(([a], [b]) => b.length - a.length);
  for (let depth = 0, text = command; depth < MOST_NESTING; depth++) {
    const before = text;
    text = chooseBranches(text.replaceAll('%%', PERCENT), holds);
    for (const [name, value] of longestFirst) text = replaceName(text, name, value.replaceAll('%%', PERCENT));
    if (text === before) return text;
  }
  throw new MalformedTest(`a substitution refers to itself in: ${command}`);
}

/** Inserts paths and parameters, each quoted as its place in the command needs. */
function insertWords(command: string, words: Record<string, string>): string {
  let openQuote = '';
  return command.replace(TOKEN, (token) => {
    if (token === '"' || token === "'") openQuote = openQuote === token ? '' : openQuote || token;
    // Within single quotes a backslash hides nothing.
    if (token === "\\'" && openQuote === "'") openQuote = '';
    if (!token.startsWith('%')) return token;
    const word = words[token];
    if (word === undefined && CONVERSION.test(token)) return token;
    if (word === undefined) throw new MalformedTest(`unknown substitution ${token}`, { cause: token });
    return openQuote + quote(word) + openQuote;
  });
}

/** Each path in every form that lit has for it. */
function pathWords(paths: Record<string, string>): Record<string, string> {
  const forms = Object.entries(paths).flatMap(([letter, path]) => [
    [`%${letter}`, path],
    [`%/${letter}`, path],
    [`%:${letter}`, path.slice(1)],
    [`%{${letter}:basename}`, basename(path)],
    [`%{/${letter}:regex_replacement}`, path.replace(/[&@]/g, '\\$&')],
  ]);
  return Object.fromEntries(forms);
}

export function expandCommands(commands: Command[], expansion: Expansion): Command[] {
  const { source, temporary, holds } = expansion;
  const substitutions = new Map(Object.entries(expansion.substitutions));
  const words = {
    ...pathWords({ s: source, S: dirname(source), p: dirname(source), t: temporary, T: dirname(temporary) }),
    '%{fs-src-root}': '/',
    '%{fs-tmp-root}': '/',
    '%{fs-sep}': '/',
    '%{t:stem}': basename(source),
    '%basename_t': basename(source),
    '%{pathsep}': delimiter,
    ...expansion.words,
  };
  return commands.flatMap((command) => {
    if (command.keyword !== 'RUN') {
      define(command, substitutions);
      return [];
    }
    try {
      const text = insertWords(expandPieces(command.text, substitutions, holds), words);
      return { ...command, text: text.replaceAll(PERCENT, '%') };
    } catch (error) {
      if (!(error instanceof MalformedTest)) throw error;
      const hint = error.cause
        ? suggestion(String(error.cause), [...substitutions.keys(), ...Object.keys(words)]) ||
          '; write %% for a percent sign'
        : '';
      throw new MalformedTest(`line ${command.line}: ${error.message}${hint}`);
    }
  });
}
