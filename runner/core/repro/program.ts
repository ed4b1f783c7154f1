/** The frame of a reproducer: a function for each case, and one that finds the driver and tries them all. */
import type { Citation, Result } from '../../report/model.ts';
import { groupBy, webLink } from '../../report/results.ts';
import type { FaultToShow } from '../backend.ts';
import type { Body } from './body.ts';
import { commentLines, commentText, declarator, identifiersIn, joined, wrapped } from './c-text.ts';
import { HEADERS, HELPERS } from './helpers.ts';

const TRIES = 20;

/** One failure: its calls, which end by returning GONE, PRESENT or UNKNOWN. */
export interface Case {
  body: Body;
  message?: string;
  /** The conditions under which its rule applies. */
  claims: string[];
  /** Cases that differ only in this constant share a function. */
  query?: string;
  /** A fault of timing or of a race, which one good try does not disprove. */
  isChancy?: boolean;
}

export interface Language {
  /** In addition to the common ones. */
  helpers: Record<string, string>;
  headers: Record<string, RegExp>;
  /** The types of the parameters that a function gets if it names them. */
  parameters: Record<string, string>;
  /** What a function's code goes between. */
  braces: [open: string, close: string];
  /** What must be declared for this code. */
  declarationsFor(code: string): string[];
}

interface Failure {
  message?: string;
  /** The feature expression under which its rule, and the limit that it breaks, apply. */
  when: string;
  citations: [Citation, ...Citation[]];
}

export function failuresIn(results: Result[]): Failure[] {
  return results.flatMap(({ message, when = 'true', citations: [first, ...others] = [] }) =>
    first ? { message, when: `(${when}) && (${first.when ?? 'true'})`, citations: [first, ...others] } : [],
  );
}

export class Program {
  private readonly definitions = new Set<string>();

  constructor(private readonly language: Language) {}

  /** Defines a function, and gives the call of it. */
  define(name: string, { definitions, code }: ReturnType<Body['render']>, comment = ''): string {
    const { parameters, braces } = this.language;
    const names = identifiersIn(code.replace(/::\w+/g, ''));
    const used = Object.entries(parameters).filter(([parameter]) => names.includes(parameter));
    const list = used.map(([parameter, type]) => declarator(type, parameter)).join(', ') || 'void';
    const lines = [...commentLines(comment), `static int ${name}(${list}) ${braces[0]}`, code, braces[1]];
    for (const definition of [...definitions, lines.join('\n')]) this.definitions.add(definition);
    return `${name}(${used.map(([parameter]) => parameter).join(', ')})`;
  }

  /** Defines the cases, and gives the statements that try them and return the outcome. */
  attempt(cases: Case[]): string[] {
    const written = cases.map((one) => {
      const { definitions, code } = one.body.render();
      const isShareable = one.query && !one.isChancy && definitions.length === 0;
      const general = isShareable ? code.replace(new RegExp(`\\b${one.query}\\b`, 'g'), 'query') : code;
      return { ...one, definitions, code, general };
    });
    const groups = [...groupBy(written, ({ general }) => general).values()];
    const attempts = groups.flatMap((group, index) => {
      const first = group[0]!;
      const name = groups.length > 1 ? `show_fault_${index + 1}` : 'show_fault';
      const isShared = group.some(({ code }) => code !== first.code);
      let call = this.define(name, isShared ? { ...first, code: first.general } : first, first.message);
      if (first.isChancy) call = this.repeating(name, call);
      return group.map(({ claims, query = '' }) => ({ claims, call: call.replace(/\bquery\b/, query) }));
    });
    const [only, another] = attempts;
    if (only && !another) return [...only.claims.map((one) => `REQUIRE(${one});`), `return ${only.call};`];
    return [
      'int outcomes[3] = {0};',
      ...new Set(attempts.map(({ claims, call }) => `TRY(${joined('&&', claims)}, ${call});`)),
      'return outcomes[PRESENT] ? PRESENT : outcomes[UNKNOWN] ? UNKNOWN : GONE;',
    ];
  }

  /** `replay` is the function that `main` calls. `usage` says how to build and run the program. */
  source({ title, results, record }: FaultToShow, replay: string, usage: string[]): string {
    const main = `int main(int argc, char **argv) {
  atexit(abort); // So that a driver's own exit(0) cannot pass for a fix.
  finish(replay(argc, argv));
}`;
    let code = [...this.definitions, replay, main].join('\n\n');
    // A helper names only those above it.
    for (const [name, helper] of Object.entries({ ...HELPERS, ...this.language.helpers }).reverse())
      if (identifiersIn(code).includes(name)) code = `${helper}${helper.includes('\n') ? '\n' : ''}\n${code}`;
    code = [...this.language.declarationsFor(code), code].join('\n');
    const names = identifiersIn(code);
    const includes = Object.entries({ ...HEADERS, ...this.language.headers })
      .filter(([, pattern]) => names.some((name) => pattern.test(name)))
      .map(([header]) => `#include <${header}>`);
    const heading = [
      title,
      `Seen on ${[record.name, record.version, record.abi?.arch].filter(Boolean).join(', ')}.`,
      webLink(results[0]?.link) ?? '',
      'It exits 1 while the fault is present, 0 once it is gone, and 2 if it cannot tell.',
    ];
    const comment = [...heading.flatMap(commentLines), ...usage.map((line) => `// ${commentText(line)}`)];
    return `${[...comment, ...includes, wrapped(code)].join('\n')}\n`;
  }

  private repeating(name: string, call: string): string {
    const code = `  for (int i = 0; i < ${TRIES}; i++)
    if (${call} == PRESENT) return PRESENT;
  return cannot_tell("it did not show in ${TRIES} tries, but that may be chance");`;
    return this.define(`${name}_repeatedly`, { definitions: [], code });
  }
}
