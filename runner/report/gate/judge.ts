/** Holds a report to a baseline, whether it comes from a run, a replay or a merge. */
import { applyBaseline, type Applied } from '../baseline/apply.ts';
import type { Baseline } from '../baseline/file.ts';
import { unmatchedSections } from '../baseline/unmatched.ts';
import { baselineLines } from '../baseline/update.ts';
import type { Report } from '../model.ts';

export function judge(report: Report, baseline: Baseline, options: { allowFixes?: boolean } = {}): Applied {
  const unmatched = report.complete ? unmatchedSections(baseline, report) : [];
  const isNew = (problem: string): boolean => !report.problems.some((known) => known.endsWith(problem));
  const problems = [...report.problems, ...unmatched.filter(isNew)];
  const applied = applyBaseline(baseline, { ...report, problems }, options);
  return { ...applied, notes: [...applied.notes, ...advice(applied.report, baseline)] };
}

function advice(report: Report, baseline: Baseline): string[] {
  const additions = baselineLines(report, baseline);
  const removals = report.results.flatMap(({ id, status, actual, listed, lostFeature }) => {
    if (lostFeature) return `the feature ${lostFeature}, if it is meant to be gone`;
    if (listed && status === 'XPASS') return `${id}, which is fixed`;
    return listed && actual === 'UNSUPPORTED' && status === 'UNRESOLVED'
      ? `${id}, if it is meant not to apply`
      : [];
  });
  const { fileName } = baseline;
  return [
    ...(additions ? [`To expect these results, add to ${fileName}:\n${additions}`] : []),
    ...(removals.length > 0
      ? [[`Remove from ${fileName}, or run with --update-baseline:`, ...new Set(removals)].join('\n  ')]
      : []),
  ];
}
