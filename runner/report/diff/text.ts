import { webLink } from '../results.ts';
import { colours, printable } from '../../terminal.ts';
import { outlineOfFindings } from './findings-outline.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Row } from './outline.ts';

function findingLines(diff: Diff): string[] {
  const outline = outlineOfFindings(diff);
  if (!outline) return [];
  const paint = { new: colours.red, changed: colours.yellow, fixed: colours.green };
  const lines = outline.groups.flatMap(({ heading, rows }) => [
    `  ${colours.bold(heading)}`,
    ...rows.flatMap(({ state, id, severity, title, was }) => [
      `    ${paint[state](state.padEnd(7))} ${id} ${severity}: ${title}`,
      ...(was ? [`${' '.repeat(12)}${was}`] : []),
    ]),
  ]);
  return [colours.bold(outline.title), ...lines, ''];
}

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
    ...findingLines(diff),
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
