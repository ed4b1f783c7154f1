/** Ways of looking at a report that its writers, the baseline and the diff share. */
import type { DeviceIdentity, DeviceRecord, Report, Result, Status } from './model.ts';

const LONGEST_LIST_OF_CASES = 120;

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

let collator: Intl.Collator | undefined;

/** Digits compare as numbers. The collator takes about 10 ms to make, and most commands need none. */
export function compareNaturally(a: string, b: string): number {
  return a === b ? 0 : (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export interface NamedReport {
  name: string;
  report: Report;
}

export interface DeviceResults {
  record: DeviceRecord;
  platform?: DeviceRecord;
  results: Result[];
}

export function byDevice({ devices, results }: Pick<Report, 'devices' | 'results'>): DeviceResults[] {
  const records = new Map<string | undefined, DeviceRecord>(devices.map((record) => [record.id, record]));
  const owned = groupBy(results, ({ device }) => device);
  return devices.map((record) => ({
    record,
    platform: records.get(record.platform),
    results: owned.get(record.id) ?? [],
  }));
}

export function identityOf(record: DeviceRecord, platform: DeviceRecord | undefined): DeviceIdentity {
  const { backend, kind, name, type, version } = record;
  const arch = (record.abi ?? platform?.abi)?.arch;
  return {
    backend,
    platform: kind === 'platform' ? name : (platform?.name ?? ''),
    name,
    type,
    version,
    arch,
  };
}

/** The status before any baseline or `XFAIL:` line had its say. */
export function ownStatus(result: Result): Status {
  return result.actual ?? result.status;
}

/** A result as its check gave it. An `XFAIL:` line's say is undone too. */
export function withoutBaseline(result: Result): Result {
  if (!result.actual && !result.listed) return result;
  const failures = result.failures?.map((failure) => ({ ...failure, known: undefined }));
  return {
    ...result,
    status: ownStatus(result),
    actual: undefined,
    listed: undefined,
    comment: undefined,
    failures,
  };
}

/** The statuses that show a fault in the driver. UNRESOLVED shows only that a check could not tell. */
export function isFault(status: Status): status is 'FAIL' | 'CRASH' | 'TIMEOUT' {
  return status === 'FAIL' || status === 'CRASH' || status === 'TIMEOUT';
}

/** Such as `and 2 more cases: half, empty`. */
function otherCases({ failures = [] }: Result): string | undefined {
  const others = [...new Set(failures.map((failure) => failure.case))].slice(1).filter(Boolean);
  if (others.length === 0) return undefined;
  const names = others.join(', ');
  const count = `and ${counted(others.length, 'more case')}`;
  return names.length > LONGEST_LIST_OF_CASES ? count : `${count}: ${names}`;
}

/** The result's message, and what the baseline expected where that is why it fails. */
export function explanationOf(result: Result): string {
  const { message, listed, status } = result;
  const isSurprise = status === 'XPASS' || (isFault(status) && listed !== 'PASS');
  const expected = listed === status ? 'another fault' : listed;
  return [message, otherCases(result), listed && isSurprise && `the baseline expects ${expected}`]
    .filter(Boolean)
    .join('; ');
}

/** Why a report must not be taken for a clean run, whatever its results say. */
export function problemsOf({ problems, complete }: Report): string[] {
  return problems.length > 0 || complete ? problems : ['the run is incomplete'];
}

/** A link from a report is someone else's text: only a plain web address may become a link. */
export function webLink(link: string | undefined): string | undefined {
  return link && /^https?:\/\/[\w.~:/?#@!$&*+,;=%-]+$/.test(link) ? link : undefined;
}
