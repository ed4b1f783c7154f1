import type { JSX } from 'preact';
import { Badge, Notices, renderPage, Scroller, SpecificationLink } from '../html/page.tsx';
import { printable } from '../../terminal.ts';
import { outlineOfFindings, type FindingsOutline } from './findings-outline.ts';
import type { Diff } from './model.ts';
import { outlineOf, verdictOf, type Chapter, type Row } from './outline.ts';

export function renderDiffHtml(diff: Diff): string {
  const chapters = outlineOf(diff);
  const findings = outlineOfFindings(diff);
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
        {findings && <a href="#findings">{findings.title}</a>}
        {chapters.map(({ kind, title }) => (
          <a href={`#${kind}`}>{title}</a>
        ))}
      </nav>
      <Notices tone="bad" texts={diff.problems} />
      <Notices tone="plain" texts={diff.notes} />
      {findings && renderFindings(findings)}
      {chapters.map(renderChapter)}
    </>
  );
  return renderPage(`infocheck diff: ${verdict}`, body);
}

function renderFindings({ title, groups }: FindingsOutline): JSX.Element {
  const tones = { new: 'bad', changed: 'warn', fixed: 'good' } as const;
  return (
    <section id="findings">
      <h2>{title}</h2>
      {groups.map(({ heading, rows }) => (
        <>
          <h3>{heading}</h3>
          <ul>
            {rows.map((row) => (
              <li>
                <Badge tone={tones[row.state]}>{row.state}</Badge> {row.severity}:{' '}
                <span class="message">{row.title}</span> <code>{row.id}</code>
                {row.was && <div class="plain message">{row.was}</div>}
              </li>
            ))}
          </ul>
        </>
      ))}
    </section>
  );
}

function renderChapter({ kind, title, isRegression, groups }: Chapter): JSX.Element {
  return (
    <section id={kind}>
      <h2 class={isRegression ? 'bad' : undefined}>{title}</h2>
      {groups.map(({ heading, rows }) => (
        <>
          <h3>{heading}</h3>
          <Scroller label={title}>
            <table class="changes stacked">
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
      <td data-label="Change">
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
