/** What a result calls for in a baseline. */
import { isMostlyUnresolved } from '../gate/coverage.ts';
import { isMark } from '../mark.ts';
import type { Listing } from '../model.ts';
import { isFault, isSuccess, ownStatus } from '../results.ts';
import type { Entry } from './file.ts';
import { isJudgedBySuite, type Target } from './subjects.ts';

const abandoned = new WeakMap<Target, boolean>();

function wasAbandoned(subject: Target): boolean {
  if (!abandoned.has(subject)) abandoned.set(subject, isMostlyUnresolved(subject.results.values()));
  return abandoned.get(subject)!;
}

/** Undefined where the result says nothing about the driver. */
export function entryFor(subject: Target, id: string): Entry | undefined {
  const result = subject.results.get(id);
  if (!result || isJudgedBySuite(result)) return undefined;
  const status = ownStatus(result);
  // A mark from an edited report could otherwise write lines of its own.
  const mark = result.mark && isMark(result.mark) ? result.mark : undefined;
  if (isFault(status)) return { id, listing: status, mark };
  // With a mark, it is the driver that failed a call which the check needs.
  if (status === 'UNRESOLVED' && mark && !wasAbandoned(subject)) return { id, listing: status, mark };
  return isSuccess(status) && !subject.record?.importedFrom ? { id, listing: 'PASS' } : undefined;
}

/** Flakes and skips are a person's judgement, which one run cannot overturn. */
export function isPermanent(listing: Listing): boolean {
  return listing === 'FLAKE' || listing === 'SKIP';
}
