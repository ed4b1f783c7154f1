/** One result on the terminal. */
import { colours, printable, printableLines } from '../../terminal.ts';
import { deathBehind } from '../findings/death.ts';
import { failsTheRun, type DeviceRecord, type Report, type Result, type Status } from '../model.ts';
import { explanationOf } from '../results.ts';

export interface ConsoleOptions {
  verbose?: boolean;
  showAll?: boolean;
  succinct?: boolean;
  quiet?: boolean;
}

const OUTPUT_LINES_SHOWN = 30;
const INDENT = '    ';

export function painted(status: Status, text: string): string {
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

/** How the objects that the message names were made. The plain context goes without saying. */
function objectsNamedBy({ calls = [], message = '' }: Result): string[] {
  const words = new Set(message.match(/\w+/g));
  return calls
    .filter(({ makes = '', call }) => words.has(makes) && !/^context = .* 1, \{device\}/.test(call))
    .map(({ call }, index) => `${index === 0 ? 'where' : '  and'} ${call}`);
}

function allCalls({ calls = [] }: Result): string[] {
  return calls.map(({ call, answer }) => `  ${call}${answer ? ` -> ${answer}` : ''}`);
}

export class ResultPrinter {
  private readonly records: Map<string, DeviceRecord>;

  constructor(
    report: Report,
    private readonly options: ConsoleOptions,
  ) {
    this.records = new Map(report.devices.map((record) => [record.id, record]));
  }

  headline({ status, actual, id, device, notJudgedAgain }: Result): string {
    const record = this.records.get(device);
    const notes = [status === 'XFAIL' && actual !== 'FAIL' && actual, notJudgedAgain && 'not judged again'];
    const marks = notes.flatMap((note) => (note ? ` [${note}]` : [])).join('');
    return `${painted(status, status)}: ${printable(id)} (${record ? deviceLabel(record) : ''})${marks}`;
  }

  message(result: Result): string[] {
    const explanation = explanationOf(result);
    return explanation ? [printableLines(explanation, INDENT)] : [];
  }

  details(result: Result): string[] {
    const { verbose } = this.options;
    const { link, output, comment } = result;
    const { lastWords, place } = deathBehind(result, this.records.get(result.device)) ?? {};
    const notes = (texts: (string | undefined)[]): string[] =>
      texts.flatMap((text) => (text ? printableLines(text, INDENT) : []));
    return [
      ...this.message(result),
      ...notes(verbose ? allCalls(result) : objectsNamedBy(result)).map((line) => colours.dim(line)),
      ...notes([
        lastWords && `The driver's last words: ${lastWords.trimEnd().replaceAll('\n', '\n  ')}`,
        place && `It died in ${place}.`,
        comment && `The baseline says: ${comment}`,
        output && (verbose ? output.trimEnd() : shortened(output)),
        link,
      ]),
    ];
  }
}
