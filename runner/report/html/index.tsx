import type { JSX } from 'preact';
import { printable, printableLines } from '../../terminal.ts';
import { findingsInFull, type FindingInFull } from '../findings/index.ts';
import { failsTheRun, type Report } from '../model.ts';
import { counted, groupBy, problemsOf } from '../results.ts';
import { conditionInWords } from '../wording/conditions.ts';
import { countsByLabel, driversTested, platformsWithoutDevice } from '../wording/findings.ts';
import { Charts } from './charts.tsx';
import { Controls } from './controls.tsx';
import { DeviceNames } from './devices.tsx';
import { filterPage } from './filter.ts';
import { Findings, groupBugs, type Context } from './findings.tsx';
import { markWords } from './marks.ts';
import { Matrices } from './matrix.tsx';
import { Notices, renderPage, type Tone } from './page.tsx';
import { Summary } from './summary.tsx';

const bugsOf = (findings: FindingInFull[]): FindingInFull[] =>
  groupBugs(findings).map(([first]) => first as FindingInFull);

function anchorMaker(): Context['anchor'] {
  const uses = new Map<string, number>();
  return (wanted) => {
    const name = wanted.replace(/[^\w./-]/g, '_');
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return uses.get(name) === 1 ? name : `${name}~${uses.get(name)}`;
  };
}

/** One page that needs no other file and no network. Only its filters need its script. */
export function renderHtml(report: Report): string {
  const names = new DeviceNames(report);
  const context = { names, anchor: anchorMaker() };
  const findings = groupBy(findingsInFull(report), ({ isUnexpected, state }) =>
    isUnexpected ? 'Failures' : state === 'known' ? 'Known failures' : 'Warnings',
  );
  const cards = (['Failures', 'Warnings', 'Known failures'] as const).flatMap((title) => {
    const own = findings.get(title);
    return own
      ? { title, count: bugsOf(own).length, content: <Findings findings={own} context={context} /> }
      : [];
  });
  const isMeasured = report.devices.some(({ measurements }) => measurements?.length);
  const others = Object.entries({
    Summary: <Summary names={names} />,
    Queries: <Matrices names={names} />,
    Measurements: isMeasured && <Charts names={names} />,
    'Driver output': driverOutput(names),
    Unsupported: unsupported(report),
  }).flatMap(([title, content]) => (content ? { title, count: 0, content } : []));
  const sections = [...cards, ...others].map((one) => ({
    ...one,
    id: context.anchor(one.title.toLowerCase().replace(' ', '-')),
  }));

  const [tone, headline] = headlineOf(report, findings.get('Failures') ?? []);
  const bare = platformsWithoutDevice(report).map(
    ({ name }) => `${name} has no device, so only the platform itself was tested.`,
  );
  const body = (
    <>
      <h1>
        infocheck: <span class={tone}>{headline}</span>
      </h1>
      {driversTested(report).map((driver) => (
        <p>{printable(driver)}</p>
      ))}
      <p class="plain">{printable(scopeOf(report))}</p>
      <Notices tone="bad" texts={problemsOf(report)} />
      <Notices tone="warn" texts={bare} />
      <nav aria-label="Sections">
        {sections.map(({ title, id, count }) => (
          <a href={`#${id}`}>{count ? `${title} (${count})` : title}</a>
        ))}
      </nav>
      <Controls names={names} />
      {sections.map(({ title, id, content }) => (
        <section id={id}>
          <h2>{title}</h2>
          {content}
        </section>
      ))}
    </>
  );
  return renderPage(`infocheck: ${headline}`, body, `(${filterPage.toString()})(${markWords.toString()});`);
}

function headlineOf(report: Report, unexpected: FindingInFull[]): [Tone, string] {
  if (problemsOf(report).length > 0) return ['bad', 'could not test everything'];
  if (unexpected.length > 0) return ['bad', countsByLabel(bugsOf(unexpected))];
  if (report.results.every(({ status }) => status === 'UNSUPPORTED')) return ['warn', 'nothing was checked'];
  return platformsWithoutDevice(report).length > 0
    ? ['warn', 'a platform has no device']
    : ['good', 'nothing unexpected'];
}

function scopeOf({
  results,
  devices,
  version,
  selection: { filter, filterOut, shard, params },
}: Report): string {
  const failing = results.filter(({ status }) => failsTheRun(status)).length;
  const stale = results.filter(({ notJudgedAgain }) => notJudgedAgain).length;
  const parts = [
    `${counted(results.length, 'result')} on ${counted(devices.filter(({ kind }) => kind === 'device').length, 'device')}`,
    failing > 0 && `${failing} unexpected`,
    stale > 0 && `${stale} not judged again`,
    filter && `--filter ${filter}`,
    filterOut && `--filter-out ${filterOut}`,
    ...Object.entries(params).map(([name, value]) => `--param ${name}=${value}`),
    shard && `shard ${shard.index} of ${shard.count}`,
    `infocheck ${version}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function driverOutput(names: DeviceNames): JSX.Element[] | undefined {
  const outputs = groupBy(
    names.report.devices.filter(({ output }) => output),
    ({ output = '' }) => output,
  );
  const folds = [...outputs].map(([output, records]) => (
    <details data-records={names.keys(records)}>
      <summary>{names.list(records)}</summary>
      <pre tabIndex={0}>{printableLines(output)}</pre>
    </details>
  ));
  return folds.length > 0 ? folds : undefined;
}

/** Checks that did not apply, by their reason. */
function unsupported({ results }: Report): JSX.Element | undefined {
  const skipped = results.filter(({ status }) => status === 'UNSUPPORTED');
  const reasons = [...groupBy(skipped, ({ needs, message }) => needs ?? message ?? 'no reason given')].map(
    ([reason, group]) => {
      const text = group[0]?.needs ? `needs ${conditionInWords(reason)}` : reason;
      return { text, group };
    },
  );
  if (skipped.length === 0) return undefined;
  return (
    <details class="unprinted">
      <summary>{counted(skipped.length, 'result')}, by reason</summary>
      {[...groupBy(reasons, ({ text }) => text)].map(([text, alike]) => {
        const own = alike.flatMap(({ group }) => group);
        return (
          <details class="indented">
            <summary>
              {printable(text)} <small>{counted(own.length, 'result')}</small>
            </summary>
            <pre>{[...new Set(own.map(({ id }) => id))].map(printable).join('\n')}</pre>
          </details>
        );
      })}
    </details>
  );
}
