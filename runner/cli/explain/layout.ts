import { colours, printable } from '../../terminal.ts';

const LABEL_WIDTH = 17;
const LINE = /\S.{0,82}(?= |$)|\S+/gm;

/** A heading, and under it each text beside its label, wrapped to 100 columns. */
export function labelled(heading: string, rows: Record<string, string | undefined>): string {
  const lines = Object.entries(rows).flatMap(([label, text = '']) =>
    (text.match(LINE) ?? []).map(
      (line, index) => (index ? '' : `  ${label}:`).padEnd(LABEL_WIDTH) + printable(line),
    ),
  );
  return [colours.bold(printable(heading)), ...lines, ''].join('\n');
}
