/** Writes a report with one value, piece of evidence or result a line, so that it reads well in a diff. */
import { unicodeEscape } from '../terminal.ts';
import { findingsOf } from './findings/index.ts';
import type { DeviceRecord, Report } from './model.ts';
import { withoutQueryFacts } from './stated-once.ts';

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

function fieldLines(
  fields: Record<string, unknown>,
  keys = Object.keys(fields),
  saved = (value: unknown) => value,
): Pieces[] {
  return keys
    .filter((key) => fields[key] !== undefined)
    .map((key) => [json(key), ': ', json(saved(fields[key]))]);
}

function sortedMap(
  name: string,
  map: Record<string, unknown>,
  depth: number,
  saved?: (value: unknown) => unknown,
): Pieces {
  return [`"${name}": `, block('{}', fieldLines(map, Object.keys(map).sort(), saved), depth)];
}

function renderDevice(
  { values, errors, evidence, measurements, ...identity }: DeviceRecord,
  queries: Report['queries'],
): Pieces {
  const fields = [
    ...fieldLines(identity),
    sortedMap('values', values, 3),
    sortedMap('errors', errors, 3),
    sortedMap('evidence', evidence, 3, (entry) => withoutQueryFacts(entry, queries)),
    ...(measurements ? [['"measurements": ', block('[]', measurements.map(json), 3)]] : []),
  ];
  return block('{}', fields, 2);
}

export function renderJson(report: Report): string {
  const { format, queries, devices, results, ...summary } = report;
  const fields = [
    ...fieldLines({ format, ...summary }),
    ['"findings": ', block('[]', findingsOf(report).map(json), 1)],
    sortedMap('queries', queries, 1),
    [
      '"devices": ',
      block(
        '[]',
        devices.map((record) => renderDevice(record, queries)),
        1,
      ),
    ],
    ['"results": ', block('[]', results.map(json), 1)],
  ];
  const texts: string[] = [];
  const gather = (pieces: Pieces): unknown =>
    typeof pieces === 'string' ? texts.push(pieces) : pieces.forEach(gather);
  gather([block('{}', fields, 0), '\n']);
  return texts.join('');
}
