/** The last lines of a run: what was tested, what was found, and what to do next. */
import { quote } from 'shlex';
import { version } from '../../../package.json';
import { colours, printable } from '../../terminal.ts';
import { findingsInFull, type FindingInFull } from '../findings/index.ts';
import { failsTheRun, type Report } from '../model.ts';
import { counted, groupBy, isFault, ownStatus, problemsOf } from '../results.ts';
import { countsByLabel, driversTested, programFileFor, platformsWithoutDevice } from '../wording/findings.ts';

export interface SummaryOptions {
  /** The baseline's path. */
  baseline?: string;
  /** The version of infocheck that wrote the baseline, or words for it. */
  writtenBy?: string;
  /** The user's own flags that say which drivers were tested, such as `--icd FILE`. */
  source?: string[];
  quiet?: boolean;
}

const DEFAULT_BACKEND = 'opencl';
const LABEL_WIDTH = 10;

function testedLines(report: Report): string[] {
  return [
    ...driversTested(report).map(printable),
    ...platformsWithoutDevice(report).map(({ name, version }) =>
      colours.yellow(
        printable(
          `${name}${version ? ` (${version})` : ''} has no device; only the platform itself was tested`,
        ),
      ),
    ),
  ];
}

/** A bug that several devices have counts once. */
function distinct(findings: FindingInFull[]): FindingInFull[] {
  return [...groupBy(findings, ({ id }) => id).values()].map(([first]) => first as FindingInFull);
}

function baselineLine(findings: FindingInFull[], path: string): string {
  const unexpected = distinct(findings.filter((one) => one.isUnexpected && one.state !== 'fixed'));
  const known = distinct(findings.filter(({ state }) => state === 'known')).length;
  const fixed = findings.flatMap(({ state, results }) => (state === 'fixed' ? results : [])).length;
  return (
    [
      unexpected.length > 0 ? `${unexpected.length} new (${countsByLabel(unexpected)})` : 'nothing new',
      `${known} known`,
      ...(fixed > 0 ? [`${counted(fixed, 'check')} fixed`] : []),
    ].join(', ') + `, against ${printable(path)}`
  );
}

function otherVersionLine({ writtenBy = version }: SummaryOptions): string[] {
  const caveat = `so new failures may come from new checks, and fixes do not fail the run`;
  return writtenBy === version
    ? []
    : [`it was written by ${printable(writtenBy)} and this is ${version}, ${caveat}`];
}

/** The arguments that give the same results again, and so the same ids of findings. */
function runAgain({ selection }: Report, source: string[]): string[] {
  const { paths = [], backends = [], params, filter, filterOut } = selection;
  const flags = {
    '--backend': backends.join() === DEFAULT_BACKEND ? [] : backends,
    '--param': Object.entries(params).map(([name, value]) => `${name}=${value}`),
    '--filter': filter === undefined ? [] : [filter],
    '--filter-out': filterOut === undefined ? [] : [filterOut],
  };
  const selecting = Object.entries(flags).filter(([flag]) => !source.includes(flag));
  return [
    ...paths.filter((path) => !source.includes(path)),
    ...source,
    ...selecting.flatMap(([flag, values]) => values.flatMap((value) => [flag, value])),
  ];
}

/** Stands for the report of a merge that was not saved. */
export const UNSAVED_MERGE = 'MERGED.json';

function nextLines(
  findings: FindingInFull[],
  report: Report,
  { baseline, source = [] }: SummaryOptions,
): string[] {
  const command = (words: string[], purpose: string): string =>
    `${printable(['infocheck', ...words].map(quote).join(' '))}  ${colours.dim(`# ${purpose}`)}`;
  const unexpected = findings.filter(({ isUnexpected }) => isUnexpected);
  const [worst] = unexpected.filter(({ state }) => state !== 'fixed');
  const run = runAgain(report, source);
  const [lead] = worst?.results ?? [];
  const hasProgram = lead?.calls && isFault(ownStatus(lead));
  const gate = ['--baseline', baseline ?? 'baseline.txt', '--update-baseline'];
  const isUnsaved = source.includes(UNSAVED_MERGE) && unexpected.length > 0;
  return [
    ...(isUnsaved ? [`merge again with --json ${UNSAVED_MERGE}, which these commands read:`] : []),
    ...(worst && lead && hasProgram
      ? [command(['repro', worst.id, ...run, '-o', programFileFor(lead)], 'a program that shows the worst')]
      : []),
    ...(lead && !hasProgram && !report.selection.paths && !lead.lostFeature
      ? [command(['explain', lead.id], 'the rule behind the worst')]
      : []),
    ...(unexpected.length > 0
      ? [command([...run, ...gate], worst ? 'expect these from now on' : 'keep the fixes')]
      : []),
  ];
}

function unjudgedLines({ results }: Report): string[] {
  const words = {
    'left-out': 'left out, or too much for this host',
    blocked: 'blocked by a failure',
    impossible: 'impossible in this way of running',
  };
  const counts = Object.entries(words).flatMap(([reason, text]) => {
    const count = results.filter(({ notJudged }) => notJudged === reason).length;
    return count > 0 ? `${counted(count, 'check')} ${text}` : [];
  });
  return counts.length > 0 ? [counts.join('; ')] : [];
}

function statusLine(report: Report): string {
  if (problemsOf(report).length > 0) return colours.red('INCOMPLETE: not everything could be tested');
  const failing = report.results.filter(({ status }) => failsTheRun(status)).length;
  if (failing > 0) return colours.red(`FAILED: ${counted(failing, 'unexpected result')}`);
  const doubts = [
    ...(platformsWithoutDevice(report).length > 0 ? ['a platform has no device'] : []),
    ...(report.results.some(({ status }) => status !== 'UNSUPPORTED') ? [] : ['no check applied']),
  ];
  return doubts.length > 0
    ? colours.yellow(`PASSED, but ${doubts.join(' and ')}`)
    : colours.green('PASSED: nothing unexpected');
}

export function renderSummary(
  report: Report,
  options: SummaryOptions,
  findings = findingsInFull(report),
): string {
  if (options.quiet) return '';
  const bugs = distinct(findings.filter(({ state }) => state !== 'fixed'));
  const stale = report.results.filter(({ notJudgedAgain }) => notJudgedAgain).length;
  const rows: Record<string, string[]> = {
    Driver: testedLines(report),
    Findings: [bugs.length > 0 ? `${bugs.length} (${countsByLabel(bugs)})` : 'none'],
    Baseline:
      options.baseline === undefined
        ? []
        : [baselineLine(findings, options.baseline), ...otherVersionLine(options)],
    Skipped: unjudgedLines(report),
    Replay:
      stale > 0
        ? [`${counted(stale, 'result')} not judged again, for lack of evidence; the recorded verdicts stand`]
        : [],
    Verdict: [colours.bold(statusLine(report))],
    Next: nextLines(findings, report, options),
  };
  const lines = Object.entries(rows).flatMap(([label, texts]) =>
    texts.map((text, index) => (index === 0 ? `${label}:` : '').padEnd(LABEL_WIDTH) + text),
  );
  return `\n${lines.join('\n')}\n`;
}
