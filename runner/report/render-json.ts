/** Writes a report with one value, piece of evidence or result a line, so that it reads well in a diff. */
import { unicodeEscape } from '../terminal.ts';
import { findingsOf } from './findings/index.ts';
import type { DeviceRecord, Report } from './model.ts';
import { packedText } from './packed-evidence.ts';
import { withoutQueryFacts } from './stated-once.ts';

/** One character outside ASCII would slow the reading of the whole file. */
function json(value: unknown): string {
  return JSON.stringify(value).replace(/[\x7f-\uffff]/g, unicodeEscape);
}

/** `+` copies nothing until the whole text is written, where `join` would copy at every depth. */
function block(brackets: '[]' | '{}', lines: string[], depth: number): string {
  if (lines.length === 0) return brackets;
  const indent = `\n${' '.repeat(depth)}`;
  const separator = `,${indent} `;
  return `${brackets[0]}${indent} ${lines.reduce((text, line) => text + separator + line)}${indent}${brackets[1]}`;
}

function fieldLines(
  fields: Record<string, unknown>,
  keys = Object.keys(fields),
  saved = (value: unknown) => value,
): string[] {
  return keys
    .filter((key) => fields[key] !== undefined)
    .map((key) => `${json(key)}: ${json(saved(fields[key]))}`);
}

function sortedMap(map: Record<string, unknown>, depth: number, saved?: (value: unknown) => unknown): string {
  return block('{}', fieldLines(map, Object.keys(map).sort(), saved), depth);
}

function list(items: unknown[], depth: number): string {
  return block('[]', items.map(json), depth);
}

function renderDevice(record: DeviceRecord, queries: Report['queries']): string {
  const { values, errors, evidence, measurements, ...identity } = record;
  const fields = [
    ...fieldLines(identity),
    `"values": ${sortedMap(values, 3)}`,
    `"errors": ${sortedMap(errors, 3)}`,
    `"evidence": ${packedText(record) ?? sortedMap(evidence, 3, (entry) => withoutQueryFacts(entry, queries))}`,
    ...(measurements ? [`"measurements": ${list(measurements, 3)}`] : []),
  ];
  return block('{}', fields, 2);
}

export function renderJson(report: Report): string {
  const { format, queries, devices, results, ...summary } = report;
  const fields = [
    ...fieldLines({ format, ...summary }),
    `"findings": ${list(findingsOf(report), 1)}`,
    `"queries": ${sortedMap(queries, 1)}`,
    `"devices": ${block(
      '[]',
      devices.map((record) => renderDevice(record, queries)),
      1,
    )}`,
    `"results": ${list(results, 1)}`,
  ];
  return `${block('{}', fields, 0)}\n`;
}
