/** Writes a report with one value, piece of evidence or result a line, so that it reads well in a diff. */
import { unicodeEscape } from '../terminal.ts';
import type { DeviceRecord, Report } from './model.ts';

/** Text, or pieces to be joined. A report can be large, so it is joined only once. */
type Pieces = string | Pieces[];

/** One character outside ASCII would slow the reading of the whole file. */
function json(value: unknown): string {
  return JSON.stringify(value).replace(/[\x7f-\uffff]/g, unicodeEscape);
}

function block(brackets: '[]' | '{}', lines: Pieces[], depth: number): Pieces {
  if (lines.length === 0) return brackets;
  const indent = `\n${' '.repeat(depth)}`;
  const separator = `,${indent} `;
  const pieces: Pieces[] = [`${brackets[0]}${indent} `];
  for (const line of lines) pieces.push(line, separator);
  pieces[pieces.length - 1] = `${indent}${brackets[1]}`;
  return pieces;
}

function fieldLines(fields: Record<string, unknown>, keys = Object.keys(fields)): Pieces[] {
  return keys.filter((key) => fields[key] !== undefined).map((key) => [json(key), ': ', json(fields[key])]);
}

function renderDevice({ values, errors, evidence, measurements, ...identity }: DeviceRecord): Pieces {
  const fields = [
    ...fieldLines(identity),
    ...Object.entries({ values, errors, evidence }).map(([name, map]) => [
      `"${name}": `,
      block('{}', fieldLines(map, Object.keys(map).sort()), 3),
    ]),
    ...(measurements ? [['"measurements": ', block('[]', measurements.map(json), 3)]] : []),
  ];
  return block('{}', fields, 2);
}

export function renderJson({ format, devices, results, ...summary }: Report): string {
  const fields = [
    ...fieldLines({ format, ...summary }),
    ['"devices": ', block('[]', devices.map(renderDevice), 1)],
    ['"results": ', block('[]', results.map(json), 1)],
  ];
  const texts: string[] = [];
  const gather = (pieces: Pieces): unknown =>
    typeof pieces === 'string' ? texts.push(pieces) : pieces.forEach(gather);
  gather([block('{}', fields, 0), '\n']);
  return texts.join('');
}
