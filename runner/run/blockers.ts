/** A check that a failure blocks is not judged, so that failure must be in the results, whatever the filter. */
import type { Subject } from '../core/subject.ts';
import { undecidedFor } from '../core/suite/features.ts';
import type { DeviceRecord, Result } from '../report/model.ts';
import { ownStatus } from '../report/results.ts';
import type { Collector } from './collector.ts';

/** The records that have the check with this id, when `subject` waits on it. A platform waits on all its devices. */
function ownersOf(id: string, subject: Subject, subjects: Subject[]): DeviceRecord[] {
  if (id.split('/')[1] === 'platform') return [(subject.platform ?? subject).record];
  const devices = subjects.filter(({ platform }) => platform === subject);
  return [subject, ...devices].map(({ record }) => record);
}

/** By record: the checks that others wait on, and that have not been run. A baseline waits on every feature. */
export function missingBlockers(
  subjects: Subject[],
  collector: Collector,
  hasBaseline: boolean,
): Map<DeviceRecord, Set<string>> {
  const missing = new Map<DeviceRecord, Set<string>>();
  for (const subject of subjects) {
    const { record, features } = subject;
    const unknown = hasBaseline && record.kind === 'device' ? (features.list().unknown ?? []) : [];
    const ids = [
      ...collector.resultsOf(record).flatMap(({ blockedBy = [] }) => blockedBy),
      ...undecidedFor(features).flatMap((expression) => features.blockers(expression)),
      ...unknown.flatMap((name) =>
        features.blockers(name.replace(/\*$/, 'any').replace(/opencl$/, 'opencl-1.1+')),
      ),
    ];
    for (const id of ids) {
      for (const owner of ownersOf(id, subject, subjects).filter((one) => !collector.has(one, id)))
        missing.set(owner, (missing.get(owner) ?? new Set<string>()).add(id));
    }
  }
  return missing;
}

/** A check whose blockers show no fault after all cannot be left as not judged: nothing else would tell of it. */
export function resolveUnexplained(subject: Subject, subjects: Subject[], collector: Collector): void {
  const showsFault = (id: string): boolean =>
    ownersOf(id, subject, subjects)
      .flatMap((owner) => collector.resultsOf(owner))
      .some((one) => one.id === id && ownStatus(one) !== 'PASS' && one.notJudged !== 'unclaimed');
  const isUnexplained = ({ notJudged, blockedBy = [] }: Result): boolean =>
    notJudged === 'blocked' && !blockedBy.some(showsFault);
  for (const result of collector.resultsOf(subject.record).filter(isUnexplained))
    Object.assign(result, { status: 'UNRESOLVED', notJudged: undefined });
}
