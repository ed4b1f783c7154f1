/** A report for the terminal: the findings, worst first, and then a table of counts. */
import { colours, printableLines } from '../terminal.ts';
import { countsTable } from './console/counts.ts';
import { findingLines } from './console/findings.ts';
import { deviceLabel, ResultPrinter, type ConsoleOptions } from './console/results.ts';
import { findingsInFull } from './findings/index.ts';
import type { Report, Result } from './model.ts';
import { zeroCopyLines } from './zero-copy.ts';

export type { ConsoleOptions };

export function renderConsole(report: Report, options: ConsoleOptions, all = findingsInFull(report)): string {
  const { verbose, showAll, succinct, quiet } = options;
  const printer = new ResultPrinter(report, options);
  const findings = all.filter(
    ({ isUnexpected, state }) =>
      isUnexpected || (!quiet && !succinct && (verbose || showAll || state !== 'known')),
  );
  const keyOf = ({ device, id }: Result): string => `${device} ${id}`;
  const inFindings = new Set(findings.flatMap(({ results }) => results.map(keyOf)));
  const lines = quiet ? [] : [`-- Testing: ${report.results.length} tests --`];
  for (const result of showAll ? report.results.filter((one) => !inFindings.has(keyOf(one))) : [])
    lines.push(printer.headline(result), ...printer.details(result));
  const sections = [lines, findingLines(findings, printer, options)];
  for (const record of verbose ? report.devices : []) {
    const heading = colours.bold(`Output of ${deviceLabel(record)}:`);
    if (record.output) sections.push(['', heading, printableLines(record.output.trimEnd(), '    ')]);
  }
  if (!quiet) sections.push(['', `Testing Time: ${report.seconds.toFixed(2)}s`, '', ...countsTable(report)]);
  const mapping = quiet || succinct ? [] : zeroCopyLines(report);
  if (mapping.length > 0) sections.push(['', ...mapping]);
  return sections
    .flat()
    .map((line) => `${line}\n`)
    .join('')
    .replace(/^\n/, '');
}
