import type { JSX } from 'preact';
import { printable, printableLines } from '../../terminal.ts';
import { failsTheRun, type DeviceRecord, type Report, type Status } from '../model.ts';
import { byDevice, counted, troublesOf } from '../results.ts';
import { Charts } from './charts.tsx';
import { Findings, Unsupported, type Finding } from './findings.tsx';
import { filterMatrices } from './matrix-filter.ts';
import { Matrices } from './matrix.tsx';
import { Notices, renderPage, type Tone } from './page.tsx';
import { Summary } from './summary.tsx';

/** One page that needs no other file and no network. Only the matrix's search needs its script. */
export function renderHtml(report: Report): string {
  const devices = byDevice(report);
  const findings = devices.flatMap(({ record, results }) =>
    results.filter(({ status }) => status !== 'PASS').map((result): Finding => ({ record, result })),
  );
  const having = (wanted: Status): Finding[] => findings.filter(({ result }) => result.status === wanted);
  const failures = findings.filter(({ result }) => failsTheRun(result.status));
  const [warnings, known, unsupported] = [having('WARN'), having('XFAIL'), having('UNSUPPORTED')];
  const talkers = report.devices.filter(({ output }) => output);
  const isMeasured = report.devices.some(({ measurements }) => measurements?.length);

  const sections = Object.entries({
    Summary: <Summary devices={devices} />,
    Failures: failures.length > 0 && <Findings findings={failures} />,
    Warnings: warnings.length > 0 && <Findings findings={warnings} />,
    'Known failures': known.length > 0 && <Findings findings={known} />,
    Queries: <Matrices records={report.devices} />,
    Measurements: isMeasured && <Charts records={report.devices} />,
    'Driver output': talkers.length > 0 && talkers.map(driverOutput),
    Unsupported: unsupported.length > 0 && (
      <details>
        <summary>{counted(unsupported.length, 'result')}, by reason</summary>
        <div class="indented">
          <Unsupported findings={unsupported} />
        </div>
      </details>
    ),
  }).flatMap(([title, content]) =>
    content ? [{ title, content, id: title.toLowerCase().replace(' ', '-') }] : [],
  );

  const [tone, verdict] = verdictOf(report, failures.length);
  const body = (
    <>
      <h1>
        infocheck: <span class={tone}>{verdict}</span>
      </h1>
      <p class="plain">{printable(scopeOf(report))}</p>
      <nav aria-label="Sections">
        {sections.map(({ title, id }) => (
          <a href={`#${id}`}>{title}</a>
        ))}
      </nav>
      <Notices tone="bad" texts={troublesOf(report)} />
      {sections.map(({ title, id, content }) => (
        <section id={id}>
          <h2>{title}</h2>
          {content}
        </section>
      ))}
    </>
  );
  return renderPage(`infocheck: ${verdict}`, body, filterMatrices);
}

function verdictOf(report: Report, failures: number): [Tone, string] {
  if (troublesOf(report).length > 0) return ['bad', 'could not test everything'];
  if (report.results.length === 0) return ['warn', 'nothing was checked'];
  return failures > 0 ? ['bad', counted(failures, 'unexpected result')] : ['good', 'nothing unexpected'];
}

function scopeOf({
  results,
  devices,
  version,
  selection: { filter, filterOut, shard, params },
}: Report): string {
  const parts = [
    `${counted(results.length, 'result')} on ${counted(devices.filter(({ kind }) => kind === 'device').length, 'device')}`,
    filter && `--filter ${filter}`,
    filterOut && `--filter-out ${filterOut}`,
    ...Object.entries(params).map(([name, value]) => `--param ${name}=${value}`),
    shard && `shard ${shard.index} of ${shard.count}`,
    `infocheck ${version}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function driverOutput({ id, output = '' }: DeviceRecord): JSX.Element {
  return (
    <details>
      <summary>{printable(id)}</summary>
      <pre tabIndex={0}>{printableLines(output)}</pre>
    </details>
  );
}
