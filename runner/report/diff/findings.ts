/** Tells the checks that changed on one device as bugs that are new, changed or fixed. */
import { findingsOf } from '../findings/index.ts';
import type { Finding } from '../findings/model.ts';
import type { Report } from '../model.ts';
import { withoutBaseline, type DeviceResults } from '../results.ts';
import type { Change, FindingChange } from './model.ts';

/** As they would be with no baseline. */
function ownFindings({ record, platform, results }: DeviceResults, report: Report): Finding[] {
  const own = results.filter(({ lostFeature }) => !lostFeature).map(withoutBaseline);
  return findingsOf({ ...report, devices: platform ? [platform, record] : [record], results: own });
}

/** A finding's id can change when its group grows, so one that only the other side has may be its counterpart too. */
function counterpartIn(others: Finding[], own: Finding[], { id, results }: Finding): Finding | undefined {
  const isFree = (other: Finding): boolean => !own.some((one) => one.id === other.id);
  return (
    others.find((other) => other.id === id) ??
    others.find((other) => isFree(other) && other.results.some((result) => results.includes(result)))
  );
}

/** Only changes that were compared count, so a filter or a dump never makes a finding new or fixed. */
export function findingChanges(
  changes: Change[],
  old: [DeviceResults, Report],
  next: [DeviceResults, Report],
): FindingChange[] {
  const checks = new Map(
    changes.flatMap((change) => (change.about === 'check' ? [[change.id, change]] : [])),
  );
  if (checks.size === 0) return [];
  const [before, after] = [ownFindings(...old), ownFindings(...next)];
  const told = (state: FindingChange['state'], { id, title, severity, results }: Finding): FindingChange => ({
    state,
    id,
    title,
    severity,
    results,
  });
  const present = after.flatMap((finding) => {
    const was = counterpartIn(before, after, finding);
    if (![...finding.results, ...(was?.results ?? [])].some((id) => checks.has(id))) return [];
    if (!was) return told('new', finding);
    return {
      ...told('changed', finding),
      was: { title: was.title, severity: was.severity, results: was.results },
    };
  });
  // A bug whose checks were not judged is not fixed.
  const fixed = before.filter(
    (finding) =>
      !counterpartIn(after, before, finding) &&
      finding.results.some((id) => checks.get(id)?.kind === 'fixes' || checks.get(id)?.new === 'PASS'),
  );
  return [...present, ...fixed.map((finding) => told('fixed', finding))];
}
