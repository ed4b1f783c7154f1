/** A report for the terminal, in the manner of lit: what went wrong, grouped, and then a table of counts. */
import { colours, printable, printableLines } from '../terminal.ts';
import {
  FAILING_STATUSES,
  failsTheRun,
  STATUSES,
  type DeviceRecord,
  type Report,
  type Result,
  type Status,
} from './model.ts';
import { zeroCopyLines } from './zero-copy.ts';

export interface ConsoleOptions {
  verbose?: boolean;
  showAll?: boolean;
  succinct?: boolean;
  quiet?: boolean;
}

const HEADINGS: Partial<Record<Status, string>> = {
  XFAIL: 'Expectedly Failed Tests',
  WARN: 'Warnings',
  UNRESOLVED: 'Unresolved Tests',
  XPASS: 'Unexpectedly Passed Tests',
  TIMEOUT: 'Timed Out Tests',
  CRASH: 'Crashed Tests',
  FAIL: 'Failed Tests',
};
const RULE = '*'.repeat(20);
const OUTPUT_LINES_SHOWN = 30;
const LONGEST_NAME = 56;

function painted(status: Status, text: string): string {
  if (failsTheRun(status)) return colours.red(text);
  return status === 'WARN' ? colours.yellow(text) : status === 'PASS' ? colours.green(text) : text;
}

export function deviceLabel({ index, name }: DeviceRecord): string {
  return printable(index === undefined ? name : `${index} ${name}`);
}

function shortened(output: string): string {
  const lines = output.trimEnd().split('\n');
  const hidden = lines.length - OUTPUT_LINES_SHOWN;
  if (hidden <= 0) return lines.join('\n');
  const half = OUTPUT_LINES_SHOWN / 2;
  return [...lines.slice(0, half), `[${hidden} more lines; -v shows them]`, ...lines.slice(-half)].join('\n');
}

function details({ message, link, output }: Result, { verbose }: ConsoleOptions): string[] {
  const parts = [message, output && (verbose ? output.trimEnd() : shortened(output)), link];
  return parts.flatMap((part) => (part ? printableLines(part, '    ') : []));
}

function countsTable({ devices, results }: Report): string[] {
  const columns = STATUSES.filter(
    (status) => status === 'PASS' || results.some((one) => one.status === status),
  );
  const counts = new Map<string, number>();
  for (const { device, status } of results) {
    for (const key of [`${device} ${status}`, ` ${status}`]) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const rows = devices.map((record): [string, string] => {
    const label = `${record.kind === 'device' ? '  ' : ''}${deviceLabel(record)}`.slice(0, LONGEST_NAME);
    return [`${record.backend.padEnd(8)}${label}`, record.id];
  });
  rows.push(['Total', '']);
  const width = rows.reduce((widest, [label]) => Math.max(widest, label.length), 'Backend Device'.length);
  const cell = (status: Status, text: string): string => text.padStart(Math.max(status.length, 5) + 2);
  const count = (id: string, status: Status): string => {
    const found = counts.get(`${id} ${status}`);
    return found ? painted(status, cell(status, String(found))) : cell(status, '-');
  };
  return [
    colours.bold('Backend Device'.padEnd(width) + columns.map((status) => cell(status, status)).join('')),
    ...rows.map(([label, id]) => label.padEnd(width) + columns.map((status) => count(id, status)).join('')),
  ];
}

export function renderConsole(report: Report, options: ConsoleOptions): string {
  const { verbose, showAll, succinct, quiet } = options;
  const labels = new Map(report.devices.map((record) => [record.id, deviceLabel(record)]));
  const headline = ({ status, id, device }: Result): string =>
    `${painted(status, status)}: ${printable(id)} (${labels.get(device)})`;
  const lines: string[] = [];
  if (!quiet) lines.push(`-- Testing: ${report.results.length} tests --`);
  const isGrouped = (status: Status): boolean =>
    failsTheRun(status) ||
    (!quiet && !succinct && (status === 'WARN' || (status === 'XFAIL' && Boolean(verbose))));
  for (const result of showAll ? report.results.filter(({ status }) => !isGrouped(status)) : []) {
    lines.push(headline(result), ...details(result, options));
  }
  for (const status of (['XFAIL', 'WARN', ...[...FAILING_STATUSES].reverse()] as const).filter(isGrouped)) {
    const group = report.results.filter((result) => result.status === status);
    if (group.length === 0) continue;
    lines.push(RULE, colours.bold(`${HEADINGS[status]} (${group.length}):`));
    for (const result of group)
      lines.push(`  ${headline(result)}`, ...(succinct ? [] : details(result, options)));
  }
  for (const record of verbose ? report.devices : []) {
    if (record.output)
      lines.push(RULE, `Output of ${deviceLabel(record)}:`, printableLines(record.output.trimEnd(), '    '));
  }
  if (!quiet) lines.push('', `Testing Time: ${report.seconds.toFixed(2)}s`, '', ...countsTable(report));
  const mapping = quiet || succinct ? [] : zeroCopyLines(report);
  if (mapping.length > 0) lines.push('', ...mapping);
  return lines.map((line) => `${line}\n`).join('');
}
