import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import { Notices, renderPage, SpecificationLink } from '../html/page.tsx';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Chapter, type Row } from './outline.ts';

export function renderDiffHtml(diff: Diff): string {
  const chapters = outlineOf(diff);
  const { text: verdict, tone } = verdictOf(diff);
  const links = chapters.map(({ kind, title }) => <a href={`#${kind}`}>{title}</a>);
  const body = (
    <>
      <h1 class={tone}>infocheck diff: {verdict}</h1>
      <p class="plain">{printable(`From ${diff.old} to ${diff.new}`)}</p>
      <nav aria-label="Sections">{links}</nav>
      <Notices tone="bad" texts={diff.problems} />
      <Notices tone="plain" texts={diff.notes} />
      {chapters.map(renderChapter)}
    </>
  );
  return renderPage(`infocheck diff: ${verdict}`, body);
}

const renderChapter = ({ kind, title, isRegression, groups }: Chapter): JSX.Element => (
  <section id={kind}>
    <h2 class={isRegression ? 'bad' : undefined}>{title}</h2>
    {groups.map(({ heading, rows }) => [<h3>{printable(heading)}</h3>, <ul>{rows.map(renderRow)}</ul>])}
  </section>
);

const renderRow = ({ subject, lines, message = '', link, folded }: Row): JSX.Element => (
  <li>
    <strong class="message">{printable(subject)}</strong>
    <div class="message">{lines.map(printable).join('\n')}</div>
    <span class="plain message">{printable(message)}</span> <SpecificationLink link={link} />
    {folded && (
      <details>
        <summary>Their ids</summary>
        <code class="message">{folded.map(printable).join('\n')}</code>
      </details>
    )}
  </li>
);
