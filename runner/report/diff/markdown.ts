import { codeSpan } from '../markdown.ts';
import { webLink } from '../results.ts';
import { outlineOfFindings } from './findings-outline.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Chapter, type Row } from './outline.ts';

/** For a merge request on GitLab or GitHub: regressions and fixes in the open, the rest folded away. */
export function renderDiffMarkdown(diff: Diff): string {
  const paragraphs = [
    `## infocheck: ${verdictOf(diff).text}`,
    `From ${codeSpan(diff.old)} to ${codeSpan(diff.new)}.`,
    ...diff.problems.map((problem) => `**Problem:** ${problem.split(/\r?\n/).map(codeSpan).join('<br>')}`),
    ...findingParagraphs(diff),
    ...outlineOf(diff).flatMap(chapterParagraphs),
    ...diff.notes.map((note) => `Note: ${codeSpan(note)}`),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

function findingParagraphs(diff: Diff): string[] {
  const outline = outlineOfFindings(diff);
  if (!outline) return [];
  const body = outline.groups.flatMap(({ heading, rows }) => [
    `On ${codeSpan(heading)}:`,
    rows
      .map(
        ({ state, id, severity, title, was }) =>
          `- **${state}**, ${severity}: ${codeSpan(title)} (${id}${was ? `; ${codeSpan(was)}` : ''})`,
      )
      .join('\n'),
  ]);
  return [`### ${outline.title}`, ...body];
}

function chapterParagraphs({ kind, title, isRegression, groups }: Chapter): string[] {
  const body = groups.flatMap(({ heading, rows }) => [
    `On ${codeSpan(heading)}:`,
    rows.map(listItem).join('\n'),
  ]);
  return isRegression || kind === 'fixes'
    ? [`### ${title}`, ...body]
    : [`<details><summary>${title}</summary>`, ...body, '</details>'];
}

function listItem({ subject, lines, message, link }: Row): string {
  const href = webLink(link);
  const item = `- ${codeSpan(subject)}: ${lines.map(codeSpan).join(', ')}${href ? ` ([specification](${href}))` : ''}`;
  return message ? `${item}\n  - ${codeSpan(message)}` : item;
}
