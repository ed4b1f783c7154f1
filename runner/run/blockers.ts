/** A check that a failure blocks is not judged, so that failure must be in the results, whatever the filter. */
import type { Subject } from '../core/subject.ts';
import type { DeviceRecord, Result } from '../report/model.ts';
import { ownStatus } from '../report/results.ts';
import type { Collector } from './collector.ts';

const ownerOf = (id: string, subject: Subject): Subject =>
  id.split('/')[1] === 'platform' ? (subject.platform ?? subject) : subject;

/** By record: the checks that others wait on, or without which a feature is unknown, and that have not been run. */
export function missingBlockers(subjects: Subject[], collector: Collector): Map<DeviceRecord, Set<string>> {
  const missing = new Map<DeviceRecord, Set<string>>();
  for (const subject of subjects) {
    const { record, features } = subject;
    const unknown = record.kind === 'device' ? (features.list().unknown ?? []) : [];
    const ids = [
      ...collector.resultsOf(record).flatMap(({ blockedBy = [] }) => blockedBy),
      ...unknown.flatMap((name) =>
        features.blockers(name.replace(/\*$/, 'any').replace(/opencl$/, 'opencl-1.1+')),
      ),
    ];
    for (const id of ids) {
      const owner = ownerOf(id, subject).record;
      if (!collector.has(owner, id)) missing.set(owner, (missing.get(owner) ?? new Set<string>()).add(id));
    }
  }
  return missing;
}

/** A check whose blockers show no fault after all cannot be left as not judged: nothing else would tell of it. */
export function resolveUnexplained(subject: Subject, collector: Collector): void {
  const showsFault = (id: string): boolean =>
    collector
      .resultsOf(ownerOf(id, subject).record)
      .some((one) => one.id === id && ownStatus(one) !== 'PASS' && one.notJudged !== 'unclaimed');
  const isUnexplained = ({ notJudged, blockedBy = [] }: Result): boolean =>
    notJudged === 'blocked' && !blockedBy.some(showsFault);
  for (const result of collector.resultsOf(subject.record).filter(isUnexplained))
    Object.assign(result, { status: 'UNRESOLVED', notJudged: undefined });
}
