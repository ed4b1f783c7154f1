import { colours, printable } from '../../terminal.ts';
import { webLink } from '../results.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Row } from './outline.ts';

export function renderDiffText(diff: Diff, { verbose = false } = {}): string {
  const { bold, dim, green, red, yellow } = colours;
  function rowLines({ subject, lines, message, link, folded }: Row, isRegression: boolean): string[] {
    const [head, ...rest] = lines.length === 1 ? [`${subject}: ${lines[0]}`] : [subject, ...lines];
    const named = folded && (verbose ? folded : '-v names them');
    const details = [...rest, message, isRegression && webLink(link), named].flat();
    return [`    ${head}`, ...details.filter(Boolean).map((detail) => `        ${detail}`)].map(printable);
  }
  const { text, tone } = verdictOf(diff);
  const lines = outlineOf(diff).flatMap(({ title, isRegression, groups }) => [
    bold(isRegression ? red(title) : title),
    ...groups.flatMap(({ heading, rows }) => [
      `  ${bold(printable(heading))}`,
      ...rows.flatMap((row) => rowLines(row, isRegression)),
    ]),
    '',
  ]);
  const verdict = { good: green, warn: yellow, bad: red }[tone](`${text}.`);
  return [...lines, ...diff.notes.map((note) => dim(printable(note))), verdict, ''].join('\n');
}
