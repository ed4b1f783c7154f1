/** Groups a report's failing and warning results into findings. It reads the report, and nothing else. */
import { hash } from 'node:crypto';
import { failsTheRun, type Report, type Result } from '../model.ts';
import { compareText, groupBy } from '../results.ts';
import {
  blameAnswers,
  blamedIn,
  blameFeatures,
  blamePrerequisites,
  blameSharedCalls,
  ownCause,
} from './causes.ts';
import { SEVERITIES, type Finding } from './model.ts';
import { blameSharedCode } from './shared-code.ts';
import { isBlocked, isSymptom, severityOf, symptomOf, type Symptom } from './symptoms.ts';
import { titleOf } from './titles.ts';

const ID_DIGITS = 8;

const rankOf = (symptom: Symptom): number => SEVERITIES.indexOf(severityOf(symptom));

/** The symptom that shows a bug best is a failure of its own, the worst, and rests on the fewest answers. */
function byClarity(a: Symptom, b: Symptom): number {
  return (
    Number(isBlocked(a)) - Number(isBlocked(b)) ||
    rankOf(a) - rankOf(b) ||
    a.suspects.length - b.suspects.length ||
    Number(b.result.id.includes('/value/')) - Number(a.result.id.includes('/value/')) ||
    compareText(a.result.id, b.result.id)
  );
}

function stateOf(group: Symptom[]): Finding['state'] {
  const statuses = group.map(({ result }) => result.status);
  if (statuses.includes('XPASS')) return 'fixed';
  if (statuses.includes('XFAIL') && !statuses.some(failsTheRun)) return 'known';
  return group.every(isBlocked) ? 'unresolved' : undefined;
}

function findingOf(cause: string, symptoms: Symptom[]): Finding {
  const group = symptoms.toSorted(byClarity);
  const [lead] = group as [Symptom];
  const [state, severity] = [stateOf(group), severityOf(lead)];
  return {
    id: `F-${hash('sha1', cause).slice(0, ID_DIGITS)}`,
    device: lead.result.device,
    title: titleOf(group, cause),
    // A call that is judged by a wrong answer may not be invalid at all.
    severity: severity === 'wrong-error' && blamedIn(cause, 'answer') ? 'wrong-answer' : severity,
    results: group.map(({ result }) => result.id),
    ...(state && { state }),
  };
}

function findingsOn(symptoms: Symptom[]): Finding[] {
  const causes = new Map(symptoms.toSorted(byClarity).map((symptom) => [symptom, ownCause(symptom)]));
  blameAnswers(causes);
  blameFeatures(causes);
  blameSharedCalls(causes);
  blamePrerequisites(causes);
  blameSharedCode(causes);
  return [...groupBy(symptoms, (symptom) => causes.get(symptom) as string)].map(([cause, group]) =>
    findingOf(cause, group),
  );
}

/** Worst first, and among equals those that break the most checks. */
export function findingsOf(report: Report): Finding[] {
  const results = groupBy(report.results.filter(isSymptom), ({ device }) => device);
  return report.devices
    .flatMap((record) =>
      findingsOn((results.get(record.id) ?? []).map((result) => symptomOf(result, record, report))),
    )
    .sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        b.results.length - a.results.length ||
        compareText(a.title.toLowerCase(), b.title.toLowerCase()) ||
        compareText(a.id, b.id),
    );
}

/** A finding with its results at hand. */
export interface FindingInFull extends Omit<Finding, 'results'> {
  results: [Result, ...Result[]];
  /** Some of its results fail the run. */
  isUnexpected: boolean;
}

export function findingsInFull(report: Report, findings = findingsOf(report)): FindingInFull[] {
  const results = new Map(report.results.filter(isSymptom).map((one) => [`${one.device} ${one.id}`, one]));
  return findings.map((finding) => {
    const own = finding.results.map((id) =>
      results.get(`${finding.device} ${id}`),
    ) as FindingInFull['results'];
    return { ...finding, results: own, isUnexpected: own.some(({ status }) => failsTheRun(status)) };
  });
}
