import type { JSX } from 'preact';
import { Notices, renderPage, Scroller, SpecificationLink } from '../html/page.tsx';
import { printable } from '../../terminal.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Chapter, type Row } from './outline.ts';

export function renderDiffHtml(diff: Diff): string {
  const chapters = outlineOf(diff);
  const { text: verdict, tone } = verdictOf(diff);
  const body = (
    <>
      <h1>
        infocheck diff: <span class={tone}>{verdict}</span>
      </h1>
      <p class="plain">
        From <code>{printable(diff.old)}</code> to <code>{printable(diff.new)}</code>
      </p>
      <nav aria-label="Sections">
        {chapters.map(({ kind, title }) => (
          <a href={`#${kind}`}>{title}</a>
        ))}
      </nav>
      <Notices tone="bad" texts={diff.problems} />
      <Notices tone="plain" texts={diff.notes} />
      {chapters.map(renderChapter)}
    </>
  );
  return renderPage(`infocheck diff: ${verdict}`, body);
}

function renderChapter({ kind, title, isRegression, groups }: Chapter): JSX.Element {
  return (
    <section id={kind}>
      <h2 class={isRegression ? 'bad' : undefined}>{title}</h2>
      {groups.map(({ heading, rows }) => (
        <>
          <h3>{heading}</h3>
          <Scroller label={title}>
            <table class="changes">
              <thead>
                <tr>
                  <th scope="col">Query or check</th>
                  <th scope="col">Change</th>
                </tr>
              </thead>
              <tbody>{rows.map(renderRow)}</tbody>
            </table>
          </Scroller>
        </>
      ))}
    </section>
  );
}

function renderRow({ subject, lines, message, link, folded }: Row): JSX.Element {
  return (
    <tr>
      <th scope="row">
        {folded ? (
          <details>
            <summary>{subject}</summary>
            <pre>{folded.join('\n')}</pre>
          </details>
        ) : (
          <code>{subject}</code>
        )}
      </th>
      <td>
        <code class="message">{lines.join('\n')}</code>
        {(message || link) && (
          <p>
            {message} <SpecificationLink link={link} />
          </p>
        )}
      </td>
    </tr>
  );
}
