/** Finds the claims of a device that its failures show to be false. To withdraw one is a fix, and no loss. */
import type { Subject } from '../core/subject.ts';
import { withOthers } from '../report/citation.ts';
import { formatsOf, stemOf } from '../report/features.ts';
import { caseWord } from '../core/suite/cases.ts';
import type { FeatureList, Result } from '../report/model.ts';
import { isFault } from '../report/results.ts';

/** A feature with which more checks than this pass is there, whatever is wrong with a part of it. */
const MOST_PASSES_OF_A_FALSE_CLAIM = 12;
/** The other faults are in how an answer is given, and not in what it says. */
const OF_A_CLAIM = ['wrong-value', 'refused', 'missing', 'accepted', 'assertion'];

/** The features that an expression needs to be present. */
const neededBy = (expression = ''): string[] =>
  (expression.match(/(?<![!\w.+-])[\w.+-]+/g) ?? []).map(stemOf);

/** `passedUnder` has a condition once for each check that passed under it. */
export function disprovedClaims(
  list: FeatureList,
  subject: Subject,
  results: Result[],
  passedUnder: string[],
): string[] {
  const doubted = new Set<string>();
  for (const { id, when, failures = [] } of results) {
    for (const { status, fault, shape, citations = [], case: name = '' } of failures) {
      if (!isFault(status) || shape || !OF_A_CLAIM.includes(fault)) continue;
      const cited = citations.flatMap(withOthers);
      const names = [
        ...[...id.split('/').slice(-1), ...name.split('.')].flatMap((word) => [word, `aspect-${word}`]),
        ...[when, ...cited.map((one) => one.when)].flatMap(neededBy),
        ...cited.flatMap((one) => subject.features.decidedBy(one)),
      ];
      for (const one of names) doubted.add(one).add(`platform-${one}`);
    }
  }
  const needed = passedUnder.flatMap(neededBy);
  const isFalse = (name: string): boolean =>
    doubted.has(name) && needed.filter((one) => one === name).length <= MOST_PASSES_OF_A_FALSE_CLAIM;
  const isDoubted = (format: string): boolean => doubted.has(caseWord(format.split('/').slice(2).join('-')));
  return [
    ...list.present.filter((name) => !/opencl-\d/.test(name) && isFalse(stemOf(name))),
    ...formatsOf(list).filter(isDoubted),
  ];
}
