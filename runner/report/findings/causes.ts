/** Names the cause of each symptom. Symptoms with one cause are one finding. */
import { OF_CONTENT } from '../failure.ts';
import { groupBy, ownStatus } from '../results.ts';
import {
  isAboutAnswer,
  isBlocked,
  isDeath,
  isInvalidCall,
  isUnexplained,
  shapeInWords,
  stemOf,
  type Symptom,
} from './symptoms.ts';

/** Each symptom's cause, as a key from which a finding's id is made. */
export type Causes = Map<Symptom, string>;

export const FIXED = 'fixed';

export const SET_OFF_BY = '|set off by|';

export function keyOf(...parts: (string | boolean | undefined)[]): string {
  return parts.map((part) => part ?? '').join('|');
}

/** The answer or feature that a cause blames, if it blames one of this kind. */
export function blamedIn(cause: string, kind: 'answer' | 'feature'): string | undefined {
  return cause.startsWith(`${kind}|`) ? withoutTrigger(cause).slice(kind.length + 1) : undefined;
}

export const withoutTrigger = (cause: string): string => cause.split(SET_OFF_BY)[0] as string;

/** The cause as far as one symptom alone can tell. */
export function ownCause(symptom: Symptom): string {
  const { result, fault, call, answer, error, situation, title, family, feature, isList } = symptom;
  if (result.status === 'XPASS') return FIXED;
  if (isUnexplained(symptom)) return keyOf('unresolved', result.message);
  if (isBlocked(symptom)) return keyOf('blocked', call, error);
  if (title) return keyOf('title', title);
  if (!call) return keyOf('check', result.id);
  const shape = shapeInWords(symptom);
  if (shape) return keyOf(fault, call, shape, error);
  if (OF_CONTENT.includes(fault)) {
    if (answer && !(isList && fault === 'wrong-value')) return keyOf('answer', answer);
    return feature ? keyOf(family, feature) : keyOf('check', result.id);
  }
  if (!isInvalidCall(symptom)) return keyOf(fault, call, isAboutAnswer(symptom) ? answer : situation, error);
  // The checks of queries in several states of an object are one if they expect one error.
  const isOfStates = answer && result.id.endsWith(answer);
  if (isOfStates) return keyOf(fault, call, JSON.stringify(symptom.citation?.expected), error);
  // A validation that is missing lets one call through, and makes another fail later with some other error.
  return situation ? keyOf('invalid', call, situation) : keyOf(fault, call, family, error);
}

function reliesOnAnswers({ fault, title, shape, suspects, result }: Symptom): boolean {
  const isOutcome = ['wrong-value', 'accepted', 'refused'].includes(fault) || Boolean(title);
  return isOutcome && !shape && suspects.length > 0 && result.status !== 'XPASS';
}

/** One wrong answer breaks every check that relies on it. Each blames the likeliest of those that it cites. */
export function blameAnswers(causes: Causes): void {
  const claims = [...causes.keys()].filter(reliesOnAnswers);
  const causesCiting = new Map<string, Set<string | undefined>>();
  const plainlyWrong = new Set<string>();
  for (const symptom of claims.filter(({ fault, title }) => fault === 'wrong-value' || title)) {
    const { suspects, result } = symptom;
    for (const name of suspects) {
      causesCiting.set(name, (causesCiting.get(name) ?? new Set()).add(causes.get(symptom)));
      const isAlone = suspects.length === 1 && causes.get(symptom) === keyOf('answer', name);
      if (isAlone && ownStatus(result) !== 'WARN') plainlyWrong.add(name);
    }
  }
  const suspicion = (name: string): number =>
    plainlyWrong.has(name) ? Infinity : (causesCiting.get(name)?.size ?? 0);
  for (const symptom of claims) {
    const likeliest = symptom.suspects.reduce((one, other) =>
      suspicion(other) > suspicion(one) ? other : one,
    );
    if (suspicion(likeliest) > 1) causes.set(symptom, keyOf('answer', likeliest));
  }
}

/** Checks of different kinds that disagree about one extension or feature have found one mistake. */
export function blameFeatures(causes: Causes): void {
  const failed = [...causes.keys()].filter(
    (one) => ['FAIL', 'WARN'].includes(ownStatus(one.result)) && causes.get(one) !== FIXED,
  );
  // An extension that is listed and not there also lacks its functions and queries.
  const isAbsent = ({ fault, shape }: Symptom): boolean =>
    fault === 'missing' || (fault === 'refused' && !shape);
  const features = groupBy(
    failed,
    (one) => one.feature ?? (isAbsent(one) ? stemOf(one.extension) : undefined),
  );
  for (const [feature, group] of features) {
    if (
      !feature ||
      !group.some((one) => one.feature) ||
      new Set(group.map(({ family }) => family)).size === 1
    )
      continue;
    const elsewhere = new Set(failed.filter((one) => !group.includes(one)).map((one) => causes.get(one)));
    const answer = group
      .map((one) => causes.get(one) ?? '')
      .sort()
      .find((cause) => blamedIn(cause, 'answer') && elsewhere.has(cause));
    for (const symptom of group) causes.set(symptom, answer ?? keyOf('feature', feature));
  }
}

/** Checks that saw the very same call fail have one cause, whatever they meant to try. */
export function blameSharedCalls(causes: Causes): void {
  const failed = [...causes.keys()].filter(
    (one) =>
      one.call && !OF_CONTENT.includes(one.fault) && !isBlocked(one) && causes.get(one) === ownCause(one),
  );
  const same = new Map<string | undefined, string>();
  const calls = groupBy(failed, ({ fault, citation, shape }) => keyOf(fault, citation?.step, shape));
  for (const group of calls.values()) {
    const [first = '', ...others] = group.map((one) => same.get(causes.get(one)) ?? ownCause(one)).sort();
    if (group[0]?.citation && first !== FIXED) for (const other of others) same.set(other, first);
  }
  for (const [symptom, cause] of causes) causes.set(symptom, same.get(cause) ?? cause);
}

/** A check that could not be set up belongs with the failure of the call that it needed. */
export function blamePrerequisites(causes: Causes): void {
  const failed = [...causes.keys()].filter(({ fault }) =>
    ['refused', 'crash', 'hang', 'missing'].includes(fault),
  );
  for (const symptom of [...causes.keys()].filter(
    (one) => one.fault === 'blocked' && causes.get(one) !== FIXED,
  )) {
    const { citation, call, query, error, cause } = symptom;
    // A function that has ended too many processes is not called again.
    const isAlike = (one: Symptom): boolean =>
      cause === 'assertion'
        ? isDeath(one)
        : one.fault === cause && one.query === query && one.error === error;
    const failedCall =
      failed.find((one) => one.citation?.step === citation?.step) ??
      failed.find((one) => one.call === call && isAlike(one));
    if (failedCall) causes.set(symptom, causes.get(failedCall) as string);
  }
}
