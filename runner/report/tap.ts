import { printable } from '../terminal.ts';
import { failsTheRun, type Report, type Result } from './model.ts';
import { explanationOf, ownStatus, problemsOf } from './results.ts';

/** TAP 13, which `prove` and Jenkins read. A run that could not test gets a failed point for each cause. */
export function renderTap(report: Report): string {
  const troubles = problemsOf(report);
  const lines = [
    'TAP version 13',
    `1..${report.results.length + troubles.length}`,
    ...report.results.map((result, index) => testPoint(result, index + 1)),
    ...troubles.map(
      (trouble, index) => `not ok ${report.results.length + index + 1} - ${description(trouble)}`,
    ),
  ];
  return `${lines.join('\n')}\n`;
}

/** A bare `#` would start a directive, and a name could then excuse its own failure. */
function description(text: string): string {
  return printable(text.replace(/[\\#]/g, '\\$&'));
}

function testPoint(result: Result, number: number): string {
  const { status, link, output } = result;
  const point = `${number} - ${description(`${result.id} on ${result.device}`)}`;
  const message = explanationOf(result);
  if (status === 'PASS') return `ok ${point}`;
  if (status === 'UNSUPPORTED') return `ok ${point} # SKIP ${description(message)}`.trimEnd();
  const verdict =
    status === 'XFAIL'
      ? `not ok ${point} # TODO known ${ownStatus(result)}`
      : `${failsTheRun(status) ? 'not ok' : 'ok'} ${point}`;
  // A JSON string is a YAML scalar, and the one kind that TAP's cut-down YAML readers all take.
  const diagnostics = Object.entries({ status, message, link, output })
    .filter(([, text]) => text)
    .map(([key, text]) => `  ${key}: ${printable(JSON.stringify(text))}`);
  return [verdict, '  ---', ...diagnostics, '  ...'].join('\n');
}
