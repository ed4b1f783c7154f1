/** Findings on the terminal, each with its results under it. */
import { colours, printable } from '../../terminal.ts';
import type { FindingInFull } from '../findings/index.ts';
import { failsTheRun, type Result } from '../model.ts';
import { groupBy, isFault } from '../results.ts';
import { labelOf } from '../wording/findings.ts';
import type { ConsoleOptions, ResultPrinter } from './results.ts';

/** Failures are all listed. Of warnings, and of checks that were only blocked, a few are enough. */
const LESSER_RESULTS_SHOWN = 6;

function heading({ id, title, severity, state, isUnexpected }: FindingInFull): string {
  const kind = `${state === 'known' ? 'known ' : ''}${labelOf({ severity, state })}`;
  const paint = isUnexpected ? colours.red : state === 'known' ? colours.dim : colours.yellow;
  return `${colours.bold(`${paint(`${kind}:`)} ${printable(title)}`)} [${id}]`;
}

function wayOfFailing({ id, failures }: Result): string {
  const fault = failures?.[0]?.fault;
  return fault === 'blocked' ? fault : `${fault} ${fault === 'wrong-value' ? id : ''}`;
}

function resultLines(results: Result[], printer: ResultPrinter, options: ConsoleOptions): string[] {
  const { verbose, showAll, succinct, quiet } = options;
  const unexpected = results.filter(({ status }) => failsTheRun(status));
  const others = quiet || succinct ? [] : results.filter(({ status }) => !failsTheRun(status));
  const listed = [...unexpected, ...others];
  const lesser = listed.filter(({ status }) => !isFault(status) && status !== 'XPASS');
  const hidden = new Set(verbose || showAll || succinct ? [] : lesser.slice(LESSER_RESULTS_SHOWN));
  // Results that show the bug in the same way need only one message between them.
  const withMessage = new Set([...groupBy(listed, wayOfFailing).values()].map(([first]) => first));
  const lines = listed.flatMap((result, index) => {
    if (hidden.has(result)) return [];
    const isDetailed = index === 0 || verbose || showAll || result.output;
    const details = isDetailed
      ? printer.details(result)
      : withMessage.has(result)
        ? printer.message(result)
        : [];
    return [`  ${printer.headline(result)}`, ...(succinct ? [] : details)];
  });
  return hidden.size > 0 ? [...lines, `  and ${hidden.size} more; -v shows them`] : lines;
}

/** What fails the run comes first. A bug that several devices have is shown once. */
export function findingLines(
  findings: FindingInFull[],
  printer: ResultPrinter,
  options: ConsoleOptions,
): string[] {
  const rank = ({ isUnexpected, state }: FindingInFull): number =>
    isUnexpected ? 0 : state === 'known' ? 2 : 1;
  const bugs = groupBy(
    findings.toSorted((a, b) => rank(a) - rank(b)),
    (one) => `${one.id} ${rank(one)} ${one.title}`,
  );
  return [...bugs.values()].flatMap((same) => [
    ...(options.succinct ? [] : ['']),
    heading(same[0] as FindingInFull),
    ...resultLines(
      same.flatMap(({ results }) => results),
      printer,
      options,
    ),
  ]);
}
