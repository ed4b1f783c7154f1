import type { Result, Status } from '../model.ts';
import { isFault, isSuccess, ownStatus } from '../results.ts';
import type { CheckChange, Kind } from './model.ts';

/** A check of how a missing feature is refused stops applying when the device gains that feature. */
const NEEDS_AN_ABSENCE = /!(?!custom)/;

/** Compares the checks' own statuses: a baseline changes nothing in the driver. */
export function compareChecks(oldResult: Result, newResult: Result): CheckChange | undefined {
  const [old, next] = [ownStatus(oldResult), ownStatus(newResult)];
  if (old === next) return undefined;
  const { message, link } = isToldByOld({ old, new: next }) ? oldResult : newResult;
  const kind =
    next === 'UNSUPPORTED' && NEEDS_AN_ABSENCE.test(newResult.needs ?? '') ? 'changes' : kindOf(old, next);
  return { kind, about: 'check', id: newResult.id, old, new: next, message, link };
}

/** Whether the old result's message is the one that explains a change. */
export function isToldByOld(change: Pick<CheckChange, 'old' | 'new'>): boolean {
  return isSuccess(change.new) && change.old !== 'PASS';
}

function kindOf(old: Status, next: Status): Kind {
  const hasFailed = (status: Status): boolean => isFault(status) || status === 'UNRESOLVED';
  if (hasFailed(next)) return !hasFailed(old) || (old === 'FAIL' && isFault(next)) ? 'failures' : 'changes';
  if (hasFailed(old)) return isSuccess(next) ? 'fixes' : 'changes';
  if (next === 'UNSUPPORTED') return 'losses';
  return old === 'UNSUPPORTED' ? 'gains' : 'changes';
}
