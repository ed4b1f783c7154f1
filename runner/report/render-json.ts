/** Writes a report with one value, piece of evidence or result a line, so that it reads well in a diff. */
import { crc32 } from 'node:zlib';
import { asciiJson } from './ascii-json.ts';
import { findingsOf } from './findings/index.ts';
import type { DeviceRecord, Report } from './model.ts';
import { packedText } from './packed-evidence.ts';
import { withoutQueryFacts } from './stated-once.ts';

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
    .map((key) => `${asciiJson(key)}: ${asciiJson(saved(fields[key]))}`);
}

function sortedMap(map: Record<string, unknown>, depth: number, saved?: (value: unknown) => unknown): string {
  return block('{}', fieldLines(map, Object.keys(map).sort(), saved), depth);
}

function list(items: unknown[], depth: number): string {
  return block('[]', items.map(asciiJson), depth);
}

/** Stands for packed evidence, which is copied as bytes. JSON holds no such character. */
const PACKED = '\0';

function evidenceFields(record: DeviceRecord, report: Report): string[] {
  const packed = packedText(record);
  const text = packed ?? sortedMap(record.evidence, 3, (entry) => withoutQueryFacts(entry, report.queries));
  return [
    ...(text === '{}' ? [] : [`"evidenceChecksum": ${crc32(text)}`]),
    `"evidence": ${packed ? PACKED : text}`,
  ];
}

function renderDevice(record: DeviceRecord, report: Report): string {
  const { values, errors, measurements, ...identity } = record;
  const fields = [
    ...fieldLines({ ...identity, evidence: undefined }),
    `"values": ${sortedMap(values, 3)}`,
    `"errors": ${sortedMap(errors, 3)}`,
    ...evidenceFields(record, report),
    ...(measurements ? [`"measurements": ${list(measurements, 3)}`] : []),
  ];
  return block('{}', fields, 2);
}

export function renderJson(report: Report, findings = findingsOf(report)): Buffer[] {
  const { format, queries, devices, results, ...summary } = report;
  const records = devices.map((record) => renderDevice(record, report));
  const fields = [
    ...fieldLines({ format, ...summary }),
    `"findings": ${list(findings, 1)}`,
    `"queries": ${sortedMap(queries, 1)}`,
    `"devices": ${block('[]', records, 1)}`,
    `"results": ${list(results, 1)}`,
  ];
  const packed = devices.flatMap((record) => packedText(record) ?? []);
  const texts = `${block('{}', fields, 0)}\n`.split(PACKED);
  return texts.flatMap((text, at) => [Buffer.from(text, 'ascii'), ...packed.slice(at, at + 1)]);
}
