import { createHash } from 'node:crypto';
import type { ComponentChildren, JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { printableLines } from '../../terminal.ts';
import { failsTheRun, type Status } from '../model.ts';
import { webLink } from '../results.ts';
import { STYLE } from './style.ts';

/** A whole page. Its policy lets it load nothing and run no script but its own. */
export function renderPage(title: string, body: ComponentChildren, script = ''): string {
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <main>{body}</main>
        {script && <script dangerouslySetInnerHTML={{ __html: script }} />}
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export function toneOf(status: Status): Tone {
  if (failsTheRun(status)) return 'bad';
  if (status === 'PASS') return 'good';
  return status === 'UNSUPPORTED' ? 'plain' : 'warn';
}

export function Badge({
  tone,
  isSolid,
  children,
}: {
  tone: Tone;
  isSolid?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return <span class={`badge ${tone}${isSolid ? ' solid' : ''}`}>{children}</span>;
}

export function SpecificationLink({ link }: { link?: string }): JSX.Element | null {
  const href = webLink(link);
  return href ? (
    <a class="specification" href={href}>
      Specification
    </a>
  ) : null;
}

export function Notices({ tone, texts }: { tone: Tone; texts: string[] }): JSX.Element {
  return (
    <>
      {texts.map((text) => (
        <p class={`notice ${tone}`}>{printableLines(text)}</p>
      ))}
    </>
  );
}

/** A wide table, which the keyboard can scroll too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="scroller" role="region" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
