/** What the readers of a report must know of the values that were hidden in it. */
import { createHash } from 'node:crypto';
import { withOthers, type Citation } from './citation.ts';
import type { DeviceRecord, Value } from './model.ts';
import { ownField } from './values.ts';

/** Shown in place of a digest. */
export const HIDDEN = '<hidden>';

/** Whether the record holds a digest in place of the query's value. */
export function isHidden({ digested }: Pick<DeviceRecord, 'digested'>, query: string): boolean {
  return digested?.includes(query) === true;
}

/** A query's value for people. Two hidden values get the same words only if they are equal. */
export function shownValueOf(record: DeviceRecord, query: string): Value | undefined {
  const value = ownField(record.values, query);
  if (value === undefined || !isHidden(record, query)) return value;
  return `<hidden value ${createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 8)}>`;
}

/** The query that an entry of evidence answers. */
export function queryAt(key: string, { evidence }: DeviceRecord): string {
  const { query } = (evidence[key] ?? {}) as { query?: string };
  return query ?? key.slice(Math.max(key.lastIndexOf('/'), key.lastIndexOf(':')) + 1);
}

/** Whether a verdict holds a hidden value to anything but another hidden value. */
export function judgesHidden(record: DeviceRecord, citations: Citation[] = []): boolean {
  const isMasked = ({ step }: Citation): boolean =>
    (record.evidence[step] as { masked?: boolean } | undefined)?.masked === true;
  const isDigest = ({ step }: Citation): boolean => isHidden(record, queryAt(step, record));
  return citations.some((citation) => {
    if (citation.facet !== 'value') return false;
    const compared = withOthers(citation);
    const isHeldToLiteral = citation.expected !== undefined && compared.length === 1;
    return compared.some(isMasked) || (isHeldToLiteral && isDigest(citation));
  });
}
