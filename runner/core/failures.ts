/** Turns what a verdict cites into the data that marks, findings and diffs are made from. */
import type { Failure } from '../report/failure.ts';
import type { Citation, Status } from '../report/model.ts';
import { isFault } from '../report/results.ts';
import type { Subject } from './subject.ts';

const UNCITED: Partial<Record<Status, Failure['fault']>> = { CRASH: 'crash', TIMEOUT: 'hang' };

/** `cited` has the citations of each thing that went wrong. The first citation of each shows its fault. */
export function failuresOf(status: Status, cited: Citation[][], subject?: Subject): Failure[] | undefined {
  if (!isFault(status) && status !== 'WARN' && status !== 'UNRESOLVED') return undefined;
  const failures = cited.flatMap(([citation]): Failure | [] => {
    const failure = citation && subject?.failureIn(citation);
    if (status === 'UNRESOLVED') return failure ? { ...failure, fault: 'blocked' } : [];
    return failure ?? { fault: UNCITED[status] ?? 'assertion' };
  });
  const distinct = new Map(failures.map((failure) => [JSON.stringify(failure), failure]));
  return distinct.size > 0 ? [...distinct.values()] : undefined;
}
