import { type DeviceRecord, type Listing, type Report, type Result, type Status } from '../model.ts';
import { identityOf, isFault, isSuccess, ownStatus } from '../results.ts';
import type { Baseline } from './file.ts';
import { sectionHeader, type Section } from './section.ts';
import {
  isCovered,
  isJudgedBySuite,
  listedLines,
  mayBeUnreached,
  rulingLines,
  subjectsOf,
  type ListedLine,
  type Subject,
} from './subjects.ts';

/** The checks that must not be probed on a device or platform. */
export function skippedIds(
  baseline: Baseline,
  record: DeviceRecord,
  platformRecord?: DeviceRecord,
): Set<string> {
  const lines = rulingLines(baseline, { identities: [identityOf(record, platformRecord)] });
  return new Set([...lines].filter(([, { entry }]) => entry.listing === 'SKIP').map(([id]) => id));
}

/** One message for each section that should have met a device and did not. */
export function unmatchedSections(
  baseline: Baseline,
  devices: DeviceRecord[],
  isWithinSelection: (section: Section) => boolean,
): string[] {
  const subjects = subjectsOf({ devices, results: [] });
  // A platform alone is enough only where its own checks are all that the section lists.
  const needsDevice = (lines: ListedLine[]): boolean =>
    lines.length === 0 || lines.some(({ entry }) => entry.id.split('/')[1] !== 'platform');
  return baseline.blocks.flatMap((block) => {
    const { section, lines } = block;
    if (!section || section.backend === 'host' || !isWithinSelection(section)) return [];
    const candidates = needsDevice(listedLines(block))
      ? subjects.filter(({ record }) => record?.kind === 'device')
      : subjects;
    if (candidates.some((subject) => isCovered(subject, section))) return [];
    return [
      `${baseline.fileName}:${lines[0]?.number}: no device matches the section ${sectionHeader(section)}`,
    ];
  });
}

/** Judges each result afresh, whatever another baseline made of it. */
export function applyBaseline(
  baseline: Baseline,
  report: Report,
  { allowFixes = false }: { allowFixes?: boolean } = {},
): { report: Report; notes: string[] } {
  const subjects = subjectsOf(report);
  const rulings = new Map(subjects.map((subject) => [subject.record?.id, rulingLines(baseline, subject)]));
  const notes: string[] = [];
  const results = report.results.map((result) => {
    const line = rulings.get(result.device)?.get(result.id);
    if (isJudgedBySuite(result) || (!line && !result.listed)) return result;
    const own = ownStatus(result);
    const listed = line?.entry.listing;
    const status = listed ? statusUnder(listed, own, allowFixes) : own;
    const remark = listed && remarkOn(listed, own, status);
    if (remark) notes.push(`${baseline.fileName}:${line.number}: ${result.id} on ${result.device} ${remark}`);
    const judged: Result = { ...result, status, actual: own, listed };
    if (status === own) delete judged.actual;
    if (!listed) delete judged.listed;
    return judged;
  });
  return { report: { ...report, results }, notes: [...notes, ...strayEntries(baseline, report, subjects)] };
}

function statusUnder(listed: Listing, own: Status, allowFixes: boolean): Status {
  if (listed === 'PASS') return own;
  if (listed === 'SKIP') return 'UNSUPPORTED';
  if (listed === 'FLAKE') return isFault(own) ? 'XFAIL' : own;
  if (listed === own) return 'XFAIL';
  return isSuccess(own) && !allowFixes ? 'XPASS' : own;
}

/** What the status alone does not tell. */
function remarkOn(listed: Listing, own: Status, status: Status): string | undefined {
  if (listed === 'PASS' || listed === 'SKIP' || listed === 'FLAKE' || status !== own) return undefined;
  if (isSuccess(own)) return 'is fixed: the entry can go';
  return own === 'UNRESOLVED' ? undefined : `is listed as ${listed} and is now ${own}`;
}

function strayEntries(baseline: Baseline, report: Report, subjects: Subject[]): string[] {
  const backendsRun = new Set(report.devices.map(({ backend }) => backend));
  const backendsNotRun = (baseline.backends ?? []).filter((backend) => !backendsRun.has(backend));
  return baseline.blocks.flatMap((block) => {
    const covered = subjects.filter((subject) => isCovered(subject, block.section));
    if (covered.length === 0) return [];
    return listedLines(block)
      .filter(
        ({ entry: { id } }) => !covered.some(({ results }) => results.has(id)) && !mayBeUnreached(report, id),
      )
      .filter(
        ({ entry: { id } }) =>
          block.section || !backendsNotRun.some((backend) => id.startsWith(`${backend}/`)),
      )
      .map(({ number, entry }) => `${baseline.fileName}:${number}: ${entry.id} matches no check`);
  });
}
