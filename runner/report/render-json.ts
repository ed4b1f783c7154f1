/** Writes a report with one value, piece of evidence or result a line, so that it reads well in a diff. */
import { unicodeEscape } from '../terminal.ts';
import { findingsOf } from './findings/index.ts';
import type { DeviceRecord, Report } from './model.ts';
import { shortEvidence } from './saved-evidence.ts';

/** Only ASCII, so that a driver's text cannot steer a terminal that shows the report. */
function asciiBytes(json: string): Buffer {
  return Buffer.from(json.replace(/[\x7f-\uffff]/g, unicodeEscape), 'ascii');
}

function block(brackets: '[]' | '{}', lines: string[], depth: number): string {
  if (lines.length === 0) return brackets;
  const indent = `\n${' '.repeat(depth)}`;
  return `${brackets[0]}${indent} ${lines.join(`,${indent} `)}${indent}${brackets[1]}`;
}

function fieldLines(fields: Record<string, unknown>): string[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
}

function sortedMap(map: Record<string, unknown>, depth: number): string {
  const keys = Object.keys(map).filter((key) => map[key] !== undefined);
  const lines = keys.sort().map((key) => `${JSON.stringify(key)}: ${JSON.stringify(map[key])}`);
  return block('{}', lines, depth);
}

function list(items: unknown[], depth: number): string {
  return block(
    '[]',
    items.map((item) => JSON.stringify(item)),
    depth,
  );
}

function renderDevice(record: DeviceRecord, { queries }: Report): string {
  const { values, errors, evidence, measurements, ...identity } = record;
  const fields = [
    ...fieldLines(identity),
    `"values": ${sortedMap(values, 3)}`,
    `"errors": ${sortedMap(errors, 3)}`,
    `"evidence": ${sortedMap(shortEvidence(evidence, queries), 3)}`,
    ...(measurements ? [`"measurements": ${list(measurements, 3)}`] : []),
  ];
  return block('{}', fields, 2);
}

/** Each record is a part of its own, so that a large report is never copied whole. */
export function renderJson(report: Report, findings = findingsOf(report)): Buffer[] {
  const { format, queries, devices, results, ...summary } = report;
  const head = [
    ...fieldLines({ format, ...summary }),
    `"findings": ${list(findings, 1)}`,
    `"queries": ${sortedMap(queries, 1)}`,
  ];
  return [
    asciiBytes(`{\n ${head.join(',\n ')},\n "devices": [`),
    ...devices.map((record, at) => asciiBytes(`${at > 0 ? ',' : ''}\n  ${renderDevice(record, report)}`)),
    asciiBytes(`\n ],\n "results": ${list(results, 1)}\n}\n`),
  ];
}
