import type { DeviceIdentity, DeviceRecord, Report, Result } from '../model.ts';
import { byDevice, groupBy, identityOf } from '../results.ts';
import type { Baseline, Block, Entry, Line } from './file.ts';
import { covers, narrowness, type Section } from './section.ts';

/** A device, platform or host as a baseline sees it. */
export interface Subject {
  /** Absent for a device that the run left out. */
  record?: DeviceRecord;
  /** A section has to cover one of these. A platform answers to its own identity and to its devices'. */
  identities: [DeviceIdentity, ...DeviceIdentity[]];
  results: Map<string, Result>;
}

export interface ListedLine extends Line {
  entry: Entry;
}

export function subjectsOf(report: Pick<Report, 'devices' | 'results'>): Subject[] {
  const devicesOf = groupBy(report.devices, ({ platform }) => platform);
  return byDevice(report).map(({ record, platform, results }) => ({
    record,
    identities: [
      identityOf(record, platform),
      ...(devicesOf.get(record.id) ?? []).map((device) => identityOf(device, record)),
    ],
    results: new Map(results.map((result) => [result.id, result])),
  }));
}

export function isCovered(
  { identities }: Pick<Subject, 'identities'>,
  section: Section | undefined,
): boolean {
  return !section || identities.some((identity) => covers(section, identity));
}

/** Each block overrules those before it: the narrower section wins, then the later one. */
export function blocksByRank({ blocks }: Baseline): Block[] {
  return blocks.toSorted((a, b) => narrowness(a.section) - narrowness(b.section));
}

export function listedLines({ lines }: Block): ListedLine[] {
  return lines.filter((line): line is ListedLine => line.entry !== undefined);
}

/** The line that counts for each check of a subject. */
export function rulingLines(
  baseline: Baseline,
  subject: Pick<Subject, 'identities'>,
): Map<string, ListedLine> {
  const lines = blocksByRank(baseline)
    .filter(({ section }) => isCovered(subject, section))
    .flatMap(listedLines);
  return new Map(lines.map((line) => [line.entry.id, line]));
}

/** An `XFAIL:` line in a suite file has already judged this result, and a baseline leaves it alone. */
export function isJudgedBySuite({ actual, listed }: Result): boolean {
  return actual !== undefined && listed === undefined;
}

/** Whether a check that has no result may simply not have been run. */
export function mayBeUnreached({ complete, problems, selection }: Report, id: string): boolean {
  const { filter, filterOut, shard, paths } = selection;
  if (!complete || problems.length > 0 || (shard && shard.count > 1) || paths?.length) return true;
  try {
    return (
      (filter !== undefined && !new RegExp(filter, 'i').test(id)) ||
      (filterOut !== undefined && new RegExp(filterOut, 'i').test(id))
    );
  } catch {
    // An edited report can hold a filter that is no regular expression.
    return true;
  }
}
