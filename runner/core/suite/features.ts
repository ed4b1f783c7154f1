/** Refuses a feature that no catalogue and no device has. Taken for false, it would skip a check for ever. */
import { comparisonsIn, evaluate, featuresIn, type Truth, type Vocabulary } from '../../lit/expression.ts';
import { MalformedTest } from '../../errors.ts';
import { compare, type Comparison } from '../../lit/needs/comparison.ts';
import { suggestion } from '../../suggest.ts';
import type { Features } from '../subject.ts';
import { end, type Ending } from './verdict.ts';

/** A name that no catalogue and no device has. */
export class UnknownName extends MalformedTest {}

export const DECLARE_IT = '; declare it under "features" in lit.cfg.json if it is meant';

function refuseSenseless(comparison: Comparison, candidates: Features[]): void {
  const { query } = comparison;
  const readings = candidates.flatMap((features) => features.queryValue?.(query) ?? []);
  for (const reading of readings) compare(comparison, reading);
  if (readings.length > 0) return;
  const names = candidates.flatMap((features) => features.queryNames?.() ?? []);
  const hint = suggestion(query, names) || suggestion(query.toUpperCase(), names);
  throw new UnknownName(`unknown query ${query}${hint || '; `infocheck dump` shows the names'}`);
}

/** A name is known if `alsoKnown` or one of the candidates has it. `advice` is for a name with no near miss. */
export function refuseUnknownFeatures(
  expression: string,
  candidates: Features[],
  alsoKnown: string[],
  advice = '',
): void {
  for (const comparison of comparisonsIn(expression)) refuseSenseless(comparison, candidates);
  for (const name of featuresIn(expression)) {
    if (alsoKnown.includes(name) || candidates.some((features) => features.knows(name))) continue;
    if (candidates.some((features) => features.queryValue?.(name)))
      throw new MalformedTest(`${name} is a query; compare it with a value, such as ${name} == true`);
    if (/^[A-Z]\w*=/.test(name))
      throw new UnknownName(`unknown feature ${name}; to compare a value, write ==`);
    const known = [...alsoKnown, ...candidates.flatMap((features) => features.vocabulary())];
    const hint = suggestion(name, known) || advice;
    throw new UnknownName(`unknown feature ${name}${hint}`);
  }
}

let declared: string[] = [];

/** Takes the features that a `lit.cfg.json` says some device may have, although no catalogue does. */
export function declareFeatures(names: string[]): void {
  declared = names;
}

const accepted = new WeakMap<Features, Set<string>>();

export function refuseMistakenExpression(expression: string, features: Features): void {
  if (typeof expression !== 'string') throw new TypeError(`${expression} is no feature expression`);
  if (!accepted.get(features)?.has(expression)) {
    refuseUnknownFeatures(expression, [features], declared, DECLARE_IT);
    accepted.set(features, (accepted.get(features) ?? new Set<string>()).add(expression));
  }
}

const undecided = new WeakMap<Features, Set<string>>();

/** The expressions that suite files have asked about, and that a missing answer left open. */
export const undecidedFor = (features: Features): string[] => [...(undecided.get(features) ?? [])];

/** Runs work whose questions about features do not count among those. */
export function offTheRecord<T>(features: Features, work: () => T): T {
  const before = new Set(undecidedFor(features));
  const done = work();
  undecided.set(features, before);
  return done;
}

/** Evaluates an expression that a suite file wrote. */
export function holds(expression: string, features: Features): Truth {
  refuseMistakenExpression(expression, features);
  const truth = evaluate(expression, features);
  if (truth === undefined) undecided.set(features, new Set(undecidedFor(features)).add(expression));
  return truth;
}

/** Why what needs these features cannot be judged, if it cannot. */
export function unmet(
  needs: string,
  features: Vocabulary & Pick<Features, 'blockers' | 'followsHost'>,
): Ending | undefined {
  const truth = evaluate(needs, features);
  if (truth) return undefined;
  const ending: Ending = { case: [], status: 'UNSUPPORTED', message: `needs ${needs}` };
  if (truth === false) {
    const isHosts = (name: string): boolean => features.followsHost(name) && !features.has(name);
    return { ...ending, needs, reason: featuresIn(needs).some(isHosts) ? 'left-out' : 'unclaimed' };
  }
  const message = `cannot tell whether ${needs} holds`;
  const blockers = features.blockers(needs);
  return blockers.length > 0
    ? { ...ending, message, reason: 'blocked', blockers }
    : { ...ending, message, reason: 'left-out', isNotCaptured: true };
}

/** Ends the check, or its case, unless a feature expression holds, with the reason why it does not. */
export function expectMet(expression: string, features: Features): true {
  return holds(expression, features) || end(unmet(expression, features)!);
}
