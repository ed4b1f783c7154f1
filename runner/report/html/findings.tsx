/** One card for each bug, however many devices have it. */
import type { JSX } from 'preact';
import { printable, printableLines } from '../../terminal.ts';
import type { FindingInFull } from '../findings/index.ts';
import { failsTheRun, type Result } from '../model.ts';
import { counted, explanationOf, groupBy } from '../results.ts';
import { labelOf, programFileFor } from '../wording/findings.ts';
import { kindOfCheck } from '../wording/kinds.ts';
import type { DeviceNames } from './devices.tsx';
import { Evidence, Message } from './evidence.tsx';
import { Badge, SpecificationLink, toneOf, type Tone } from './page.tsx';

/** The other results of a finding show their calls too, while they are this few. */
const RESULTS_WITH_CALLS = 12;

export interface Context {
  names: DeviceNames;
  /** Gives an address that no other part of the page has. */
  anchor(wanted: string): string;
}

/** Findings of several devices that read as one bug. */
export function groupBugs(findings: FindingInFull[]): FindingInFull[][] {
  return [...groupBy(findings, ({ id, title, severity }) => `${id} ${severity} ${title}`).values()];
}

export function Findings({
  findings,
  context,
}: {
  findings: FindingInFull[];
  context: Context;
}): JSX.Element {
  return <>{groupBugs(findings).map((same) => card(same, context))}</>;
}

function card(same: FindingInFull[], context: Context): JSX.Element {
  const { names } = context;
  const [finding] = same as [FindingInFull];
  const { id, title, severity, state, isUnexpected, results } = finding;
  const [{ rule, impact = kindOfCheck(results[0].id)?.impact, link }] = results;
  const tone: Tone = state === 'known' ? 'plain' : isUnexpected ? 'bad' : 'warn';
  const anchor = context.anchor(id);
  const comments = new Set(same.flatMap((one) => one.results.flatMap(({ comment }) => comment ?? [])));
  const variants = [...groupBy(same, (one) => one.results.map(contentKey).join('\n')).values()];
  const recordsOf = (some: FindingInFull[]): string =>
    names.keys(some.map(({ device }) => names.recordOf(device)));
  return (
    <article id={anchor} class={`entry ${tone}`} data-severity={severity} data-records={recordsOf(same)}>
      <h3>
        <Badge
          tone={tone}
          isSolid={severity === 'crash'}
        >{`${state === 'known' ? 'known ' : ''}${labelOf(finding)}`}</Badge>{' '}
        {printable(title)}{' '}
        <a class="anchor" href={`#${anchor}`} title="The address of this finding">
          {id}
        </a>{' '}
        <SpecificationLink link={link} />
      </h3>
      {[...comments].map((comment) => (
        <p class="message">
          <b>The baseline says:</b> {printableLines(comment)}
        </p>
      ))}
      {variants.map((variant, index) => {
        const seen = resultsOf(variant[0] as FindingInFull, context);
        if (!names.areSeveral) return seen;
        return (
          <details class="variant" open={index === 0} data-records={recordsOf(variant)}>
            <summary>On {names.list(variant.map(({ device }) => names.recordOf(device)))}</summary>
            {seen}
          </details>
        );
      })}
      {rule && state !== 'fixed' && (
        <details class="rule">
          <summary>The rule, and why it matters</summary>
          <p class="message">{printableLines(rule)}</p>
          {impact && <p>{printable(impact)}</p>}
          {results[0].calls && (
            <p>
              For a program that shows it, run{' '}
              <code>
                infocheck repro {id} -o {programFileFor(results[0])}
              </code>{' '}
              with the flags of this run.
            </p>
          )}
        </details>
      )}
    </article>
  );
}

function contentKey(result: Result): string {
  return `${result.id} ${result.status} ${explanationOf(result)} ${result.output}`;
}

function resultsOf({ results, device }: FindingInFull, context: Context): JSX.Element {
  const record = context.names.recordOf(device);
  // Under a baseline, what is new comes before what is known.
  const [lead, ...others] = results.toSorted(
    (a, b) =>
      Number(failsTheRun(b.status) && b.status !== 'UNRESOLVED') -
      Number(failsTheRun(a.status) && a.status !== 'UNRESOLVED'),
  ) as FindingInFull['results'];
  const line = ({ id, status, actual }: Result): JSX.Element => {
    const anchor = context.anchor(id);
    return (
      <p id={anchor} class="result">
        <span class={toneOf(status)}>{status === 'XFAIL' && actual ? `known ${actual}` : status}</span>{' '}
        <a href={`#${anchor}`}>{printable(id)}</a>
      </p>
    );
  };
  return (
    <>
      <Message result={lead} />
      <Evidence result={lead} record={record} />
      {line(lead)}
      {others.length > 0 && (
        <details>
          <summary>{counted(others.length, 'more result')}</summary>
          {others.map((result) => (
            <div class="indented">
              {line(result)}
              <Message result={result} />
              {(others.length <= RESULTS_WITH_CALLS || result.output) && (
                <Evidence result={result} record={record} />
              )}
            </div>
          ))}
        </details>
      )}
    </>
  );
}
