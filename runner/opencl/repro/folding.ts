/** Writes the cases of a finding that differ only in a few words as one macro, with a line for each. */
import { groupBy } from '../../report/results.ts';
import { COLUMNS, LITERAL, wrapped } from './c-text.ts';

const FEWEST_CASES = 3;
const MOST_PARAMETERS = 4;
/** Escapes and conversions are no words. */
const WORD = /(?<![\\%\w])\w+/g;

export interface Case {
  code: string;
  /** Those that it declares. No other code uses them. */
  variables: string[];
}

/** Without comments, and with each string in one piece. */
function compact(code: string): string {
  return code.replace(new RegExp(`${LITERAL}(?: ${LITERAL})*| *//.*`, 'g'), (text) =>
    text.startsWith('"')
      ? `"${text
          .match(new RegExp(LITERAL, 'g'))
          ?.map((piece) => piece.slice(1, -1))
          .join('')}"`
      : '',
  );
}

function wordsOf({ code, variables }: Case, names: string[]): string[] {
  return (compact(code).match(WORD) ?? []).map((word) => names[variables.indexOf(word)] ?? word);
}

function parameterFor(column: string[], taken: number): string {
  const isConstant = column.every((word) => /^CL_\w+$/.test(word));
  const stem = isConstant ? 'CONSTANT' : column.every((word) => /^\d/.test(word)) ? 'NUMBER' : 'NAME';
  return taken > 0 ? `${stem}${taken + 1}` : stem;
}

/** Gives nothing where the cases differ too much. */
function macroFor(cases: Case[], name: string): string | undefined {
  const [first, second] = cases as [Case, Case];
  const stem = (variable = ''): string => variable.replace(/\d+$/, '');
  const names = first.variables.map((one, at) =>
    stem(one) === stem(second.variables[at]) ? one : `answer_${at + 1}`,
  );
  const rows = cases.map((one) => wordsOf(one, names));
  const parameters = new Map<string, string>();
  const words = (rows[0] ?? []).map((word, at) => {
    const column = rows.map((row) => row[at] ?? '');
    if (column.every((other) => other === word)) return word;
    if (!parameters.has(column.join())) parameters.set(column.join(), parameterFor(column, parameters.size));
    return `@${parameters.get(column.join())}@`;
  });
  if (parameters.size > MOST_PARAMETERS || first.code.includes('@')) return undefined;
  const body = compact(first.code)
    .replace(WORD, () => words.shift() ?? '')
    .replace(new RegExp(LITERAL, 'g'), (literal) =>
      literal
        .replace(/@(\w+)@/g, '" #$1 "')
        .replace(/\\./g, (escape) => (escape === '\\n' ? '\\n" "' : escape))
        .replace(/^"" | ""$/g, ''),
    )
    .replaceAll('@', '');
  const lines = wrapped(body.trim().replace(/^/gm, '    '), COLUMNS - 4).split('\n');
  const columns = [...parameters.keys()].map((column) => column.split(','));
  return [
    [
      `#define ${name}(${[...parameters.values()].join(', ')}) do {`,
      ...lines.map((line) => line.slice(2)),
      '} while (0)',
    ].join(' \\\n'),
    ...cases.map((_, row) => `${name}(${columns.map((column) => column[row]).join(', ')});`),
  ].join('\n');
}

/** The order of these cases must not matter. */
export function folded(cases: Case[], nameMacro: () => string): string[] {
  const alike = groupBy(
    cases,
    ({ code, variables }) => `${variables.length} ${compact(code).replace(WORD, '_')}`,
  );
  return [...alike.values()].flatMap(
    (group) =>
      (group.length >= FEWEST_CASES && macroFor(group, nameMacro())) || group.map(({ code }) => code),
  );
}
