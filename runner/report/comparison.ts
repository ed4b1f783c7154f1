/** What is worse between a before and a now. The gate and `diff` both ask here, and nowhere else. */
import type { Failure } from './failure.ts';
import { formatsOf, hasCapability, isAmong } from './features.ts';
import { covers, hasAll, kindOf, patternsIn, placeOf, valuesOf, type Pattern } from './mark.ts';
import { failsTheRun, type DeviceRecord, type Result, type Status } from './model.ts';
import { compareNaturally, isFault, ownStatus } from './results.ts';

/** How a check failed before. Without a mark, only the status is known. */
export interface KnownFault {
  status: Status | 'FLAKE';
  mark?: string;
}

export interface CheckComparison {
  isWorse: boolean;
  /** The failing cases that were not failing so before. */
  fresh: Failure[];
  /** The failing cases that were blocked before. */
  uncovered: Failure[];
  /** The parts of the earlier mark that no longer hold. */
  mended: Pattern[];
  /** The parts of the earlier mark whose cases were not judged now. They are neither fixed nor worse. */
  unseen: Pattern[];
  /** Nothing is left of the earlier fault. */
  isFixed: boolean;
}

/** Earlier releases kept only a check's first failure, and so could not name its failing cases. */
export const namesCases = (version = '0'): boolean => compareNaturally(version, '0.3') >= 0;

/** The value by which a pattern speaks of one of a platform's devices alone. */
export function deviceValue({ kind, index }: DeviceRecord): string | undefined {
  return kind === 'device' && index ? `device-${index.split(':')[1]}` : undefined;
}

export const isDeviceValue = (value: string): boolean => /^device-\d+$/.test(value);

/** The patterns that speak of this device, without its value. */
function patternsFor(mark: string | undefined, record: DeviceRecord): Pattern[] {
  const own = deviceValue(record);
  return (mark ? patternsIn(mark) : [])
    .map(({ kind, values }) => ({ kind, values: values.filter((value) => value !== own) }))
    .filter(({ values }) => !values.some(isDeviceValue));
}

/** A dump cannot show that a fault is gone, and nor can a host that is too small for the feature. */
function isUnjudged({ notJudged, needs = '' }: Result, { importedFrom, features }: DeviceRecord): boolean {
  const isUpToHost = needs.split(/[^\w.+-]+/).some((name) => isAmong(name, features?.fromHost));
  return Boolean(importedFrom) || (notJudged ?? 'unclaimed') !== 'unclaimed' || isUpToHost;
}

export function compareCheck(
  before: KnownFault | undefined,
  now: Result,
  record: DeviceRecord,
): CheckComparison {
  const status = ownStatus(now);
  const failing = (now.failures ?? []).filter((failure) => failsTheRun(failure.status));
  const known = patternsFor(before?.mark, record);
  const caseOf = (failure: Failure): string[] => [...valuesOf(failure.case), ...placeOf(failure, now.id)];
  const isListed = (kind: string, values: string[]): boolean =>
    known.some((one) => covers(one, { kind, values }));

  const hasSameStatus = before?.status === status || (before?.status === 'FLAKE' && isFault(status));
  const isExcused = (failure: Failure): boolean =>
    before?.mark ? isListed(kindOf(failure), caseOf(failure)) : hasSameStatus;
  const wasBlocked = (failure: Failure): boolean =>
    before?.mark ? isListed('blocked', caseOf(failure)) : before?.status === 'UNRESOLVED';
  const others = failing.filter((failure) => !isExcused(failure));
  const fresh = others.filter((failure) => !wasBlocked(failure));
  // A check that could not be run has no failing case to tell it by.
  const isWorse =
    failing.length > 0 ? fresh.length > 0 : failsTheRun(status) && !(hasSameStatus && !before?.mark);

  const isBlind = isUnjudged(now, record) || status === 'UNRESOLVED';
  const blocked = failing.filter(({ fault }) => fault === 'blocked').map((one) => one.case);
  const blind = [...(now.unjudged ?? []), ...blocked].map(valuesOf);
  const mayBeHidden = ({ values }: Pattern): boolean =>
    (now.unjudged ?? []).some((own) => hasAll(values, valuesOf(own))) ||
    blocked.map(valuesOf).some((own) => !own[0] || own.some((one) => values.includes(one)));
  const current = patternsFor(now.mark, record);
  const gone = known.filter((pattern) => !current.some((one) => covers(one, pattern)));
  const unseen = gone.filter((pattern) => isBlind || mayBeHidden(pattern));
  const mended = gone.filter((pattern) => !unseen.includes(pattern));
  const isSeen = !isBlind && (before?.mark ? unseen : blind).length === 0;
  const isFixed = before !== undefined && isSeen && !failsTheRun(status);
  return { isWorse, fresh, uncovered: others.filter(wasBlocked), mended, unseen, isFixed };
}

/** What a device claims that it would claim on any host. A claim that is false may be withdrawn, and so is not here. */
export function capabilitiesOf({ features }: DeviceRecord): string[] {
  const { present = [], fromHost, disproved = [] } = features ?? {};
  const own = [...present.filter((name) => !isAmong(name, fromHost)), ...formatsOf(features)];
  return own.filter((name) => !disproved.includes(name));
}

/** `before` holds features and image formats. */
export function lostCapabilities(before: string[], now: DeviceRecord): string[] {
  const lost = before.filter((name) => hasCapability(now, name) === false);
  // Many platforms repeat their devices' extensions.
  return lost.filter(
    (name) => !name.startsWith('platform-') || !lost.includes(name.replace('platform-', '')),
  );
}
