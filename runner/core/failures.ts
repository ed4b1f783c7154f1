/** Turns what a verdict cites into the data that marks, findings and diffs are made from. */
import type { Failure } from '../report/failure.ts';
import type { Citation, Status } from '../report/model.ts';
import { isFault } from '../report/results.ts';
import type { Rule } from './suite/checks.ts';
import type { Subject } from './subject.ts';

const UNCITED: Partial<Record<Status, Failure['fault']>> = { CRASH: 'crash', TIMEOUT: 'hang' };

/** Adds what the check's rule says of this function and this kind of fault. */
function withRule(failure: Failure, { tries, titles }: Partial<Rule>): Failure {
  // A query that gave no answer is another fault than the one that the check looks for.
  const title = failure.fault === 'refused' && failure.query && !tries ? undefined : titles?.[failure.fault];
  const situation = tries && failure.call?.startsWith(tries[0]) ? tries[1] : undefined;
  return { ...failure, ...(situation && { situation }), ...(title && { title }) };
}

/** `cited` has the citations of each thing that went wrong. The first citation of each shows its fault. */
export function failuresOf(
  status: Status,
  cited: Citation[][],
  subject?: Subject,
  rule: Partial<Rule> = {},
): Failure[] | undefined {
  if (!isFault(status) && status !== 'WARN' && status !== 'UNRESOLVED') return undefined;
  const [object, otherObject] = new Set(cited.map(([citation]) => citation?.object ?? ''));
  const place = object && otherObject === undefined ? { object } : {};
  const failures = cited.flatMap(([citation]): Failure | [] => {
    const failure = citation && subject?.failureIn(citation, rule.when);
    if (status === 'UNRESOLVED') return failure ? { ...failure, fault: 'blocked', cause: failure.fault } : [];
    return withRule({ ...(failure ?? { fault: UNCITED[status] ?? 'assertion' }), ...place }, rule);
  });
  const distinct = new Map(failures.map((failure) => [JSON.stringify(failure), failure]));
  return distinct.size > 0 ? [...distinct.values()] : undefined;
}
