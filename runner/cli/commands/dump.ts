import type { Features, Subject } from '../../core/subject.ts';
import { messageOf, UserError } from '../../errors.ts';
import type { QueryValue } from '../../lit/needs/comparison.ts';
import { START_UP_KEY, type DeviceRecord, type Report } from '../../report/model.ts';
import { HIDDEN, isHidden } from '../../report/hidden.ts';
import { concealNames } from '../../report/identifiers.ts';
import { draftReport } from '../../report/new-report.ts';
import { renderJson } from '../../report/render-json.ts';
import { measuredText, ownField } from '../../report/values.ts';
import { queryFactsFor } from '../../run/saved.ts';
import { suggestion } from '../../suggest.ts';
import { printable } from '../../terminal.ts';
import type { DeviceFlags } from '../options.ts';
import { print } from '../output.ts';
import { takesStandardOutput, writeOutputs } from '../report-outputs.ts';
import { endWith, surveyOf, type Surveyed } from '../survey.ts';

interface DumpFlags extends DeviceFlags {
  json?: string;
}

const WIDEST_NAME_COLUMN = 56;

function queryValueOf({ features }: { features: Features }, name: string): QueryValue | undefined {
  return features.queryValue?.(name);
}

function capturedIn({ values, partialValues, errors }: DeviceRecord): string[] {
  return Object.keys({ ...values, ...partialValues, ...errors });
}

/** A pattern as the shell writes one matches a whole name, and a regular expression any part of one. */
function patternOf(text: string): RegExp {
  const isGlob = /^[\w*?]+$/.test(text) && /[*?]/.test(text);
  try {
    return new RegExp(isGlob ? `^${text.replace(/\*+/g, '.*').replaceAll('?', '.')}$` : text, 'i');
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

/** A whole name, in either case, gives that query alone, even where it has no value. */
function queriesMatching(text: string, subjects: Subject[]): string[] {
  const named = subjects.flatMap(
    (subject) => (queryValueOf(subject, text) ?? queryValueOf(subject, text.toUpperCase()))?.query ?? [],
  );
  if (named.length > 0) return named;
  const captured = [...new Set(subjects.flatMap(({ record }) => capturedIn(record)))];
  const pattern = patternOf(text);
  const matching = captured.filter((query) => pattern.test(query));
  if (matching.length > 0 || subjects.length === 0) return matching;
  throw new UserError(
    `no query of the selected devices matches ${text}${suggestion(text.toUpperCase(), captured)}`,
  );
}

function shownValue(subject: Subject, query: string): string | undefined {
  const { values, partialValues = {}, errors, kind } = subject.record;
  const reading = queryValueOf(subject, query);
  const value = ownField(values, query);
  const partial = ownField(partialValues, query);
  const error = ownField(errors, query);
  if (value !== undefined && isHidden(subject.record, query)) return HIDDEN;
  if (value !== undefined) return measuredText(value, reading?.unit);
  if (partial !== undefined) return `${measuredText(partial, reading?.unit)} (of the bits that clinfo shows)`;
  if (error !== undefined) return `<${error}>`;
  if (!reading || reading.value !== undefined || kind !== (reading.isOfPlatform ? 'platform' : 'device'))
    return undefined;
  return reading.needs ? `<needs ${reading.needs}>` : '<not captured>';
}

function linesOf(subject: Subject, wanted: string[] | undefined): string[] {
  const { record, startFailure } = subject;
  const rows = (wanted ?? capturedIn(record)).sort().flatMap((query) => {
    const text = shownValue(subject, query);
    return text === undefined ? [] : [{ query, text }];
  });
  if (wanted && rows.length === 0 && !startFailure) return [];
  const width = Math.min(
    WIDEST_NAME_COLUMN,
    rows.reduce((most, { query }) => Math.max(most, query.length), 0),
  );
  return [
    [record.backend, record.kind, record.index ?? [], record.name].flat().join(' '),
    ...(startFailure ? [`  did not start: ${startFailure}`] : []),
    ...rows.map(({ query, text }) => `  ${query.padEnd(width)}  ${text}`),
    '',
  ];
}

function narrowed(record: DeviceRecord, wanted: string[]): DeviceRecord {
  const only = <Field>(fields: Record<string, Field>, keys = wanted): Record<string, Field> =>
    Object.fromEntries(Object.entries(fields).filter(([key]) => keys.includes(key)));
  return {
    ...record,
    values: only(record.values),
    partialValues: record.partialValues && only(record.partialValues),
    errors: only(record.errors),
    evidence: only(record.evidence, [START_UP_KEY]),
  };
}

function withoutDigests(record: DeviceRecord): DeviceRecord {
  const values = Object.entries(record.values).filter(([query]) => !isHidden(record, query));
  return { ...record, values: Object.fromEntries(values) };
}

/** A report with no results, so that `diff` and `--from` read it too. */
function reportOf(survey: Surveyed, wanted: string[] | undefined, problems: string[], start: number): Report {
  const devices = survey.subjects.map(({ record }) =>
    withoutDigests(wanted ? narrowed(record, wanted) : record),
  );
  const { leftOut, recording, schemas } = survey;
  return draftReport(start, {
    complete: problems.length === 0,
    problems,
    selection: { params: {}, ...(leftOut.length > 0 && { leftOut }) },
    queries: { ...queryFactsFor(devices), ...recording?.queries },
    schemas,
    devices,
    results: [],
  });
}

export async function runDump(queries: string[], flags: DumpFlags): Promise<number> {
  const start = performance.now();
  const survey = await surveyOf(flags, { withValues: true });
  const { subjects } = survey;
  const problems = [...survey.problems, ...survey.shortfalls];
  const wanted =
    queries.length > 0 ? [...new Set(queries.flatMap((text) => queriesMatching(text, subjects)))] : undefined;
  if (!takesStandardOutput(flags)) {
    const lines = subjects.flatMap((subject) => linesOf(subject, wanted));
    print(lines.map((line) => `${printable(line)}\n`).join(''));
  }
  if (flags.json !== undefined) {
    const report = concealNames(reportOf(survey, wanted, problems, start));
    await writeOutputs([[flags.json, () => Buffer.concat(renderJson(report))]]);
  }
  return endWith(problems);
}
