import type { JSX } from 'preact';
import { printable, printableLines } from '../../terminal.ts';
import type { Citation, DeviceRecord, Result } from '../model.ts';
import { counted, explanationOf, groupBy } from '../results.ts';
import { ownField } from '../values.ts';
import { Badge, SpecificationLink } from './page.tsx';
import { deviceDetail, toneOf } from './summary.tsx';

/** The same finding on more devices than this adds names to the page, and no more evidence. */
const DEVICES_WITH_EVIDENCE = 8;
const LONGEST_LINE = 100;

export interface Finding {
  record: DeviceRecord;
  result: Result;
}

/** One card for each finding, however many devices share it. */
export function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  const groups = groupBy(findings, ({ result }) => `${result.id} ${result.status} ${explanationOf(result)}`);
  return (
    <>
      {[...groups.values()].map((group) => (
        <Card group={group} />
      ))}
    </>
  );
}

function Card({ group }: { group: Finding[] }): JSX.Element {
  const { result } = group[0]!;
  const others = group.slice(DEVICES_WITH_EVIDENCE);
  return (
    <article class={toneOf(result.status)}>
      <h3>
        <Badge tone={toneOf(result.status)}>{result.status}</Badge> <code>{printable(result.id)}</code>
      </h3>
      <p class="message">
        {printableLines(explanationOf(result))} <SpecificationLink link={result.link} />
      </p>
      {group.slice(0, DEVICES_WITH_EVIDENCE).map((finding) => (
        <Evidence {...finding} />
      ))}
      {others.length > 0 && (
        <details>
          <summary>and {counted(others.length, 'more device')}</summary>
          <pre>{others.map(({ record }) => printable(record.id)).join('\n')}</pre>
        </details>
      )}
    </article>
  );
}

function Evidence({ record, result: { citations = [], output } }: Finding): JSX.Element {
  const device = (
    <>
      {printable(record.name)} <small>{deviceDetail(record)}</small>
    </>
  );
  if (citations.length === 0 && !output) return <p>On {device}</p>;
  return (
    <details>
      <summary>Evidence from {device}</summary>
      {[...groupBy(citations.flatMap(withCounterpart), ({ step }) => step)].map(([step, cited]) => (
        <>
          <p>
            <code>{printable(step)}</code>:{' '}
            {printable(
              cited.map(({ facet, call }) => (call ? `${facet} of the call “${call}”` : facet)).join(', '),
            )}
          </p>
          <pre tabIndex={0}>{evidenceText(ownField(record.evidence, step))}</pre>
        </>
      ))}
      {output && <pre tabIndex={0}>{printableLines(output)}</pre>}
    </details>
  );
}

function withCounterpart(citation: Citation): Citation[] {
  return citation.expected && 'other' in citation.expected ? [citation, citation.expected.other] : [citation];
}

function evidenceText(evidence: unknown): string {
  return evidence === undefined
    ? 'The report does not hold this evidence.'
    : printableLines(outlineJson(evidence));
}

/** JSON with a line for each field, and for each field of those that are too long for one. */
function outlineJson(value: unknown, indent = ''): string {
  const flat = JSON.stringify(value);
  if (flat.length <= LONGEST_LINE || typeof value !== 'object' || Array.isArray(value) || indent.length > 2)
    return flat;
  const fields = Object.entries(value!).map(
    ([name, field]) => `${indent}  ${JSON.stringify(name)}: ${outlineJson(field, `${indent}  `)}`,
  );
  return `{\n${fields.join(',\n')}\n${indent}}`;
}

/** Checks that did not apply, by their reason. */
export function Unsupported({ findings }: { findings: Finding[] }): JSX.Element {
  const reasons = groupBy(findings, ({ result }) => result.message ?? 'no reason given');
  return (
    <>
      {[...reasons].map(([reason, group]) => (
        <details>
          <summary>
            {printable(reason)} <small>{counted(group.length, 'result')}</small>
          </summary>
          <pre>{[...new Set(group.map(({ result }) => result.id))].map(printable).join('\n')}</pre>
        </details>
      ))}
    </>
  );
}
