import { webLink } from '../results.ts';
import { printable } from '../../terminal.ts';
import { outlineOfFindings } from './findings-outline.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Chapter, type Row } from './outline.ts';

/** For a merge request on GitLab or GitHub: regressions and fixes in the open, the rest folded away. */
export function renderDiffMarkdown(diff: Diff): string {
  const paragraphs = [
    `## infocheck: ${verdictOf(diff).text}`,
    `From ${code(diff.old)} to ${code(diff.new)}.`,
    ...diff.problems.map((problem) => `**Problem:** ${problem.split(/\r?\n/).map(code).join('<br>')}`),
    ...findingParagraphs(diff),
    ...outlineOf(diff).flatMap(chapterParagraphs),
    ...diff.notes.map((note) => `Note: ${code(note)}`),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

/**
 * All outside text goes in a code span. Backslashes would not do: both sites also turn plain text into
 * mentions, issue references and links.
 */
function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 || text === '' ? ' ' : '';
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}

function findingParagraphs(diff: Diff): string[] {
  const outline = outlineOfFindings(diff);
  if (!outline) return [];
  const body = outline.groups.flatMap(({ heading, rows }) => [
    `On ${code(heading)}:`,
    rows
      .map(
        ({ state, id, severity, title, was }) =>
          `- **${state}**, ${severity}: ${code(title)} (${id}${was ? `; ${code(was)}` : ''})`,
      )
      .join('\n'),
  ]);
  return [`### ${outline.title}`, ...body];
}

function chapterParagraphs({ kind, title, isRegression, groups }: Chapter): string[] {
  const body = groups.flatMap(({ heading, rows }) => [`On ${code(heading)}:`, rows.map(listItem).join('\n')]);
  return isRegression || kind === 'fixes'
    ? [`### ${title}`, ...body]
    : [`<details><summary>${title}</summary>`, ...body, '</details>'];
}

function listItem({ subject, lines, message, link }: Row): string {
  const href = webLink(link);
  const item = `- ${code(subject)}: ${lines.map(code).join(', ')}${href ? ` ([specification](${href}))` : ''}`;
  return message ? `${item}\n  - ${code(message)}` : item;
}
