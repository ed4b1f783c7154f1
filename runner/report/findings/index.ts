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
  FIXED,
  ownCause,
} from './causes.ts';
import { SEVERITIES, type Finding } from './model.ts';
import { blameSharedCode } from './shared-code.ts';
import { isBlocked, isSymptom, partsOf, severityOf, symptomOf, type Symptom } from './symptoms.ts';
import { titleOf } from './titles.ts';
import { splitByTrigger } from './triggers.ts';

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

/** The cause alone, where it already names the kind of fault and the function. */
function idOf(cause: string, { fault, call = '' }: Symptom): string {
  const parts = cause.split('|');
  const unnamed = cause === FIXED ? [] : [fault, call].filter((part) => part && !parts.includes(part));
  return `F-${hash('sha1', [cause, ...unnamed].join('|')).slice(0, ID_DIGITS)}`;
}

function findingOf(cause: string, symptoms: Symptom[]): FindingInFull {
  const group = symptoms.toSorted(byClarity);
  const [lead] = group as [Symptom];
  const [state, severity] = [stateOf(group), severityOf(lead)];
  // The parts of one result that share a finding are shown as the first that fails the run.
  const results = [
    ...groupBy(
      group.map(({ result }) => result),
      ({ id }) => id,
    ).values(),
  ].map((parts) => ({
    ...(parts.find(({ status }) => failsTheRun(status)) ?? parts[0]!),
    failures: parts.flatMap(({ failures = [] }) => failures),
  }));
  return {
    id: idOf(cause, lead),
    device: lead.result.device,
    title: titleOf(group, cause),
    // A call that is judged by a wrong answer may not be invalid at all.
    severity: severity === 'wrong-error' && blamedIn(cause, 'answer') ? 'wrong-answer' : severity,
    results: results as FindingInFull['results'],
    ...(state && { state }),
    isUnexpected: results.some(({ status }) => failsTheRun(status)),
  };
}

function findingsOn(symptoms: Symptom[]): FindingInFull[] {
  const causes = new Map(symptoms.toSorted(byClarity).map((symptom) => [symptom, ownCause(symptom)]));
  blameAnswers(causes);
  blameFeatures(causes);
  blameSharedCalls(causes);
  splitByTrigger(causes);
  blamePrerequisites(causes);
  blameSharedCode(causes);
  return [...groupBy(symptoms, (symptom) => causes.get(symptom) as string)].map(([cause, group]) =>
    findingOf(cause, group),
  );
}

/** Worst first, and among equals those that break the most checks. */
export function findingsInFull(report: Report): FindingInFull[] {
  const results = groupBy(report.results.filter(isSymptom).flatMap(partsOf), ({ device }) => device);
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

/** A finding with its results at hand, each cut down to the cases that show it. */
export interface FindingInFull extends Omit<Finding, 'results'> {
  results: [Result, ...Result[]];
  /** Some of its results fail the run. */
  isUnexpected: boolean;
}

/** As a saved report has them. */
export function findingsOf(report: Report): Finding[] {
  return findingsInFull(report).map(({ id, device, title, severity, results, state }) => ({
    id,
    device,
    title,
    severity,
    results: results.map((result) => result.id),
    ...(state && { state }),
  }));
}
