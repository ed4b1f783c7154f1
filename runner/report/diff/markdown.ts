import { codeSpan } from '../markdown.ts';
import { webLink } from '../results.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Chapter, type Row } from './outline.ts';

/** For a merge request on GitLab or GitHub: findings, regressions and fixes in the open, the rest folded away. */
export function renderDiffMarkdown(diff: Diff): string {
  const paragraphs = [
    `## infocheck: ${verdictOf(diff).text}`,
    `From ${codeSpan(diff.old)} to ${codeSpan(diff.new)}.`,
    ...diff.problems.map((problem) => `**Problem:** ${problem.split(/\r?\n/).map(codeSpan).join('<br>')}`),
    ...outlineOf(diff).flatMap(chapterParagraphs),
    ...diff.notes.map((note) => `Note: ${codeSpan(note)}`),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

function chapterParagraphs({ kind, title, isRegression, groups }: Chapter): string[] {
  const body = groups.flatMap(({ heading, rows }) => [`On ${codeSpan(heading)}:`, rows.map(item).join('\n')]);
  const isOpen = isRegression || kind === 'fixes' || kind === 'findings';
  return isOpen ? [`### ${title}`, ...body] : [`<details><summary>${title}</summary>`, ...body, '</details>'];
}

function item({ subject, lines, message, link }: Row): string {
  const what = lines.length > 0 ? `: ${lines.map(codeSpan).join(', ')}` : '';
  const source = webLink(link) ? ` ([specification](${link}))` : '';
  return `- ${codeSpan(subject)}${what}${source}${message ? `\n  - ${codeSpan(message)}` : ''}`;
}
