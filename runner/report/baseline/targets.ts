/** Which of a baseline's lines speak of which platforms and devices. */
import { compareCheck, deviceValue, type CheckComparison } from '../comparison.ts';
import { wouldHaveRun } from '../gate/coverage.ts';
import { patternsIn } from '../mark.ts';
import type { DeviceIdentity, DeviceRecord, Report, Result } from '../model.ts';
import { byDevice, groupBy, identityOf } from '../results.ts';
import { entriesOf, type Baseline, type Block, type Entry } from './file.ts';
import { covers, narrowness } from './section.ts';

/** In the id of the result that a lost feature gives. */
export const EXPECTED_FEATURE = 'expected-feature';

/** A device, a platform or the host, with the lines that apply to it. */
export interface Target {
  /** Absent for a device that the run left out. */
  record?: DeviceRecord;
  identity: DeviceIdentity;
  /** The widest first. Each overrules those before it. */
  blocks: Block[];
  /** By id in lower case, as are `results`. */
  entries: Map<string, Entry>;
  results: Map<string, Result>;
}

/** A platform falls under the sections of its devices too. */
function targetOf({ blocks: all }: Baseline, identities: DeviceIdentity[]): Target {
  const blocks = all
    .filter(({ section }) => !section || identities.some((identity) => covers(section, identity)))
    .sort((a, b) => narrowness(a.section) - narrowness(b.section));
  const entries = new Map(blocks.flatMap(entriesOf).map((entry) => [entry.id.toLowerCase(), entry]));
  return { identity: identities[0]!, blocks, entries, results: new Map() };
}

export function targetsOf(baseline: Baseline, report: Report): Target[] {
  const devicesOf = groupBy(report.devices, ({ platform }) => platform);
  const tested = byDevice(report).map(({ record, platform, results }) => {
    const devices = (devicesOf.get(record.id) ?? []).map((device) => identityOf(device, record));
    // What an earlier baseline added is no result of the driver's.
    const own = results.filter(({ lostFeature }) => !lostFeature);
    return {
      ...targetOf(baseline, [identityOf(record, platform), ...devices]),
      record,
      results: new Map(own.map((result) => [result.id.toLowerCase(), result])),
    };
  });
  return [...tested, ...(report.selection.leftOut ?? []).map((identity) => targetOf(baseline, [identity]))];
}

export const isDevice = ({ record }: Target): boolean => !record || record.kind === 'device';

export const targetsUnder = (block: Block, targets: Target[]): Target[] =>
  targets.filter(({ blocks }) => blocks.includes(block));

/** The targets that get the same checks as this one, and for which this entry has the last word. */
export function ruledWith(target: Target, entry: Entry, targets: Target[]): Target[] {
  const id = entry.id.toLowerCase();
  const ruled = targets.filter(
    ({ entries, identity }) => entries.get(id) === entry && identity.backend === target.identity.backend,
  );
  // Another worker ran the shards that a partial record lacks.
  return ruled.filter(
    (one) => isDevice(one) === isDevice(target) && (one.results.has(id) || !one.record?.partial),
  );
}

/** Undefined where the run has no say on the entry. */
export function compareEntry(
  { id, listing, mark }: Entry,
  { record, results }: Target,
): CheckComparison | undefined {
  const result = results.get(id.toLowerCase());
  const known = listing === 'PASS' || listing === 'SKIP' ? undefined : { status: listing, mark };
  return result && !isJudgedBySuite(result) ? compareCheck(known, result, record!) : undefined;
}

/** A device that the run left out keeps an entry open, unless the mark names only devices that were tested. */
export function outcomesOf(entry: Entry, ruled: Target[]): (CheckComparison | undefined)[] {
  const tested = ruled.map(({ record }) => record && deviceValue(record));
  const isOfTested = patternsIn(entry.mark ?? '').every(({ values }) =>
    values.some((one) => tested.includes(one)),
  );
  return ruled.filter(({ record }) => record || !isOfTested).map((target) => compareEntry(entry, target));
}

/** The entries whose checks the run would have had, if they existed. */
export function strayEntries(block: Block, targets: Target[], report: Report): Entry[] {
  const tested = targetsUnder(block, targets).filter(({ record }) => record);
  const isStray = (id: string): boolean =>
    tested.some(({ identity }) => id.startsWith(`${identity.backend}/`)) &&
    !tested.some(({ record, results }) => record?.importedFrom || results.has(id)) &&
    !id.includes(`/${EXPECTED_FEATURE}/`);
  return entriesOf(block).filter(({ id }) => isStray(id.toLowerCase()) && wouldHaveRun(report, id));
}

/** Workers that each ran some shards of one run count as one. */
export function countDevices(block: Block, targets: Target[]): number {
  const devices = targetsUnder(block, targets).filter(isDevice);
  return new Set(devices.map((target) => (target.record?.partial ? target.record.index : target))).size;
}

/** An `XFAIL:` line in a suite file has already judged this result, and a baseline leaves it alone. */
export const isJudgedBySuite = ({ actual, listed }: Result): boolean =>
  actual !== undefined && listed === undefined;

/** The checks that must not be probed on a device or platform, by id in lower case. */
export function skippedIds(baseline: Baseline, record: DeviceRecord, platform?: DeviceRecord): Set<string> {
  const { entries } = targetOf(baseline, [identityOf(record, platform)]);
  return new Set([...entries].flatMap(([id, { listing }]) => (listing === 'SKIP' ? id : [])));
}
