import { findingsOf } from '../findings/index.ts';
import type { Finding } from '../findings/model.ts';
import { withoutBaseline } from '../results.ts';
import type { Change, FindingChange, Side } from './model.ts';

const findingsOn = ({ report, record, results }: Side): Finding[] =>
  findingsOf({ ...report, devices: [record], results: results.map(withoutBaseline) });

/** Tells changed checks as bugs. Only what was compared counts, so a filter never makes a finding new or fixed. */
export function findingChanges(changes: Change[], old: Side, next: Side): FindingChange[] {
  const checks = changes.filter((change) => change.about === 'check');
  const mended = checks.filter((check) => check.kind === 'fixes' || check.new === 'PASS');
  const [before, after] = [findingsOn(old), findingsOn(next)];
  const isIn = (findings: Finding[], { id }: Finding): boolean => findings.some((one) => one.id === id);
  const present = after.filter(({ results }) => checks.some(({ id }) => results.includes(id)));
  const fixed = before.filter(
    (one) => !isIn(after, one) && mended.some(({ id }) => one.results.includes(id)),
  );
  return [
    ...present.map((one): FindingChange => ({ ...one, state: isIn(before, one) ? 'changed' : 'new' })),
    ...fixed.map((one): FindingChange => ({ ...one, state: 'fixed' })),
  ];
}
