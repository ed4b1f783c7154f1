import { foundNothingToTest } from '../gate/coverage.ts';
import type { DeviceIdentity, DeviceRecord, Report, Result } from '../model.ts';
import { byDevice, groupBy, identityOf, isFault, ownStatus } from '../results.ts';
import type { Baseline, Block, Entry, Line } from './file.ts';
import { covers, narrowness, type Section } from './section.ts';

/** A device, platform or host as a baseline sees it. */
export interface Target {
  /** Absent for a device that the run left out. */
  record?: DeviceRecord;
  /** A section has to cover one of these. A platform answers to its own identity and to its devices'. */
  identities: [DeviceIdentity, ...DeviceIdentity[]];
  results: Map<string, Result>;
}

export interface ListedLine extends Line {
  entry: Entry;
}

export interface Ruling {
  line: ListedLine;
  block: Block;
}

export function targetsOf({ devices, results, selection }: Report): Target[] {
  const devicesOf = groupBy(devices, ({ platform }) => platform);
  const tested = byDevice({ devices, results }).map(({ record, platform, results: own }): Target => ({
    record,
    identities: [
      identityOf(record, platform),
      ...(devicesOf.get(record.id) ?? []).map((device) => identityOf(device, record)),
    ],
    results: new Map(own.flatMap((result) => (result.lostFeature ? [] : [[result.id, result]]))),
  }));
  const leftOut = (selection.leftOut ?? []).map((identity): Target => ({
    identities: [identity],
    results: new Map(),
  }));
  return [...tested, ...leftOut];
}

export function isDevice({ record }: Target): boolean {
  return !record || record.kind === 'device';
}

/** Whether two subjects would be given the same checks. */
export function arePeers(a: Target, b: Target): boolean {
  return (
    a.identities[0].backend === b.identities[0].backend &&
    (a.record?.kind ?? 'device') === (b.record?.kind ?? 'device')
  );
}

export function isCovered({ identities }: Pick<Target, 'identities'>, section: Section | undefined): boolean {
  return !section || identities.some((identity) => covers(section, identity));
}

/** Each block overrules those before it: the narrower section wins, then the later one. */
export function blocksCovering({ blocks }: Baseline, subject: Pick<Target, 'identities'>): Block[] {
  return blocks
    .filter(({ section }) => isCovered(subject, section))
    .sort((a, b) => narrowness(a.section) - narrowness(b.section));
}

export function listedLines({ lines }: Block): ListedLine[] {
  return lines.filter((line): line is ListedLine => line.entry !== undefined);
}

/** The lines that speak of each check of a subject. The last of them counts. */
export function rulingsFor(baseline: Baseline, subject: Pick<Target, 'identities'>): Map<string, Ruling[]> {
  const rulings = blocksCovering(baseline, subject).flatMap((block) =>
    listedLines(block).map((line) => ({ line, block })),
  );
  return groupBy(rulings, ({ line }) => line.entry.id);
}

/** An `XFAIL:` line in a suite file has already judged this result, and a baseline leaves it alone. */
export function isJudgedBySuite({ actual, listed }: Result): boolean {
  return actual !== undefined && listed === undefined;
}

/** Whether a run shows all that a check has to say of a subject. A dump shows no sizes or statuses. */
export function wasJudged({ record, results }: Target, id: string): boolean {
  const result = results.get(id);
  if (!record || record.importedFrom) return false;
  // Another worker ran the shards that a partial record lacks.
  if (!result) return Boolean(record.partial);
  return !result.untested && (ownStatus(result) !== 'UNRESOLVED' || Boolean(result.mark));
}

/** Whether a known fault is out of sight on all the subjects of its entry, with no missing feature to blame. */
export function noLongerApplies({ id, listing, mark }: Entry, ruled: Target[]): boolean {
  const results = ruled.flatMap((subject) => subject.results.get(id) ?? []);
  return (
    mark !== undefined &&
    listing !== 'FLAKE' &&
    listing !== 'SKIP' &&
    isFault(listing) &&
    // Whether a platform's checks apply depends on which devices the machine has.
    ruled.every((subject) => isDevice(subject) && wasJudged(subject, id)) &&
    results.every((result) => ownStatus(result) === 'UNSUPPORTED') &&
    results.some(foundNothingToTest)
  );
}
