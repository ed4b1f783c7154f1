import { webLink } from '../results.ts';
import { colours, printable } from '../../terminal.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Row } from './outline.ts';

export function renderDiffText(diff: Diff, { verbose = false } = {}): string {
  const { bold, dim, green, red, yellow } = colours;
  const rowLines = ({ subject, lines, message, link, folded = [] }: Row, isRegression: boolean): string[] => {
    const isOneLine = lines.length === 1;
    const details = [
      ...(isOneLine ? [] : lines),
      message,
      isRegression && webLink(link),
      ...(verbose ? folded : []),
    ];
    return [
      `    ${subject}${isOneLine ? `: ${lines[0]}` : ''}`,
      ...details.flatMap((detail) => (detail ? `        ${detail}` : [])),
    ];
  };
  const chapters = outlineOf(diff);
  const { text, tone } = verdictOf(diff);
  const hasFolds = chapters.some(({ groups }) =>
    groups.some(({ rows }) => rows.some(({ folded }) => folded)),
  );
  const notes = [...diff.notes.map(printable), ...(hasFolds && !verbose ? ['-v names every check.'] : [])];
  const lines = [
    ...chapters.flatMap(({ title, isRegression, groups }) => [
      bold(isRegression ? red(title) : title),
      ...groups.flatMap(({ heading, rows }) => [
        `  ${bold(heading)}`,
        ...rows.flatMap((row) => rowLines(row, isRegression)),
      ]),
      '',
    ]),
    ...notes.map((note) => dim(note)),
    { good: green, warn: yellow, bad: red }[tone](`${text}.`),
  ];
  return `${lines.join('\n')}\n`;
}
