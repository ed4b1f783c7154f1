/** Turns the endings of a check's cases into its result. */
import { diagnosisKey, OF_CONTENT, type Diagnosis, type Failure } from '../report/failure.ts';
import { hasAll, markOf, unjudgedPatterns } from '../report/mark.ts';
import type { DeviceRecord, Result, Status } from '../report/model.ts';
import { groupBy } from '../report/results.ts';
import type { InWords } from './backend.ts';
import type { Subject } from './subject.ts';
import { caseWord } from './suite/cases.ts';
import type { Rule } from './suite/checks.ts';
import { worstOf, type Ending } from './suite/verdict.ts';

const UNCITED: Partial<Record<Status, Diagnosis['fault']>> = { CRASH: 'crash', TIMEOUT: 'hang' };

export interface Judged {
  record: DeviceRecord;
  subject?: Subject;
  rule?: Rule;
  inWords?: InWords;
}

/** The first citation shows the fault. Undefined for a case that could not be run, with no failed call to show. */
export function diagnosisOf(
  { status, citations: [first] = [] }: Pick<Ending, 'status' | 'citations'>,
  { subject, rule }: Pick<Judged, 'subject' | 'rule'>,
): Diagnosis | undefined {
  const seen = first && subject?.diagnose(first, rule?.when);
  if (status === 'UNRESOLVED') return seen && { ...seen, fault: 'blocked', cause: seen.fault };
  const diagnosis = seen ?? { fault: UNCITED[status] ?? 'assertion' };
  const { tries, titles } = rule ?? {};
  // A query that gave no answer is another fault than the one that the check looks for.
  const title =
    diagnosis.fault === 'refused' && diagnosis.query && !tries ? undefined : titles?.[diagnosis.fault];
  const situation = tries && diagnosis.call?.startsWith(tries[0]) ? tries[1] : undefined;
  return {
    ...diagnosis,
    ...(first?.object && { object: first.object }),
    ...(situation && { situation }),
    ...(title && { title }),
  };
}

const nameOf = (ending: Ending): string => ending.case.map(caseWord).filter(Boolean).join('.');

/** One stray answer may be too long in one case, and unterminated in the next. */
function kinOf({ ending, diagnosis, key }: { ending: Ending; diagnosis: Diagnosis; key: string }): string {
  return OF_CONTENT.includes(diagnosis.fault) ? `${ending.status} ${diagnosis.call} ${diagnosis.query}` : key;
}

/** `alike` fail as it does. The simplest of them whose rows it has shows what sets the fault off. */
function triggerOf({ departure, citations }: Ending, alike: Ending[]): string | undefined {
  if (!departure) return undefined;
  let simplest = departure;
  for (const { departure: other = departure } of alike)
    if (other.rows.length < simplest.rows.length && hasAll(departure.rows, other.rows)) simplest = other;
  // A member that is lacking and one that is too many are two mistakes.
  const isSurplus = 'excludes' in (citations?.[0]?.expected ?? {});
  return [...simplest.trigger, ...(isSurplus ? ['surplus'] : [])].join('+');
}

function failuresOf(endings: Ending[], judged: Judged): Failure[] {
  const diagnosed = endings.flatMap((ending) => {
    const diagnosis = diagnosisOf(ending, judged);
    return diagnosis ? { ending, diagnosis, key: diagnosisKey({ ...diagnosis, status: ending.status }) } : [];
  });
  const alike = groupBy(diagnosed, kinOf);
  const failures = new Map<string, Failure>();
  const shown = new Set<string>();
  for (const one of diagnosed) {
    const { ending, diagnosis, key } = one;
    if (failures.has(`${nameOf(ending)} ${key}`)) continue;
    const { status, citations } = ending;
    const trigger = triggerOf(
      ending,
      alike.get(kinOf(one))!.map((other) => other.ending),
    );
    const { message, calls } =
      judged.inWords?.(ending, judged.record) ?? (ending as Pick<Failure, 'message' | 'calls'>);
    failures.set(`${nameOf(ending)} ${key}`, {
      ...(ending.case.length > 0 && { case: nameOf(ending) }),
      status,
      ...diagnosis,
      ...(trigger !== undefined && { trigger }),
      message,
      ...(citations?.length && { citations }),
      // The result itself has the calls of its first failure.
      ...(shown.size > 0 && !shown.has(key + trigger) && calls && { calls }),
    });
    shown.add(key + trigger);
  }
  return [...failures.values()];
}

export function resultOf(id: string, endings: Ending[], judged: Judged): Result {
  const { record, rule, inWords } = judged;
  const worst = worstOf(endings);
  const { status, message, reason, needs, citations } = worst;
  const result: Result = { id, device: record.id, status, ...(message && { message }) };
  const blockers = endings.flatMap((one) => one.blockers ?? []);
  if (blockers.length > 0) result.blockedBy = [...new Set(blockers)];
  if (status === 'UNSUPPORTED') {
    const isRuns = reason === 'left-out' || reason === 'impossible';
    return { ...result, notJudged: reason, ...(needs && { needs }), ...(isRuns && { untested: true }) };
  }
  const isUnjudged = (one: Ending): boolean =>
    one.status === 'UNRESOLVED' ? !one.citations?.length : (one.reason ?? 'unclaimed') !== 'unclaimed';
  const unjudged = endings.filter((one) => one !== worst && isUnjudged(one)).map(nameOf);
  const cases = (): string[] => [...new Set(endings.filter((one) => !isUnjudged(one)).map(nameOf))];
  if (unjudged.length > 0) {
    const names = new Set(unjudged);
    result.unjudged = unjudgedPatterns(
      [...names],
      cases().filter((name) => !names.has(name)),
    );
  }
  if (status === 'PASS') return result;

  const others = endings.filter(
    (one) => one !== worst && one.status !== 'PASS' && one.status !== 'UNSUPPORTED',
  );
  const failures = failuresOf([worst, ...others], judged);
  const mark = markOf(failures, id, cases());
  return {
    ...result,
    ...(citations?.length && { citations }),
    ...inWords?.(worst, record),
    ...(failures.length > 0 && rule && { rule: rule.rule, impact: rule.impact, when: rule.when }),
    ...(failures.length > 0 && { failures }),
    ...(mark && { mark }),
  };
}
