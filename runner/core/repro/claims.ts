/** Finds the claims that make a rule apply. */
import { evaluate, type Truth, type Vocabulary } from '../../lit/expression.ts';

export interface Claims {
  /** Features that must stay as they are, each present or absent. */
  features: [name: string, isPresent: boolean][];
  /** The queries whose values the expression compares. */
  queries: string[];
}

/** The fewest of a subject's features from which the expression follows, so that no other change matters. */
export function claimsBehind(when: string, subject: Vocabulary): Claims {
  const truths = new Map<string, Truth>();
  const queries = new Set<string>();
  const holds = (has: Vocabulary['has']): Truth =>
    evaluate(when, {
      has,
      vocabulary: () => subject.vocabulary(),
      queryValue: (query) => {
        queries.add(query);
        return subject.queryValue?.(query);
      },
    });
  holds((name) => truths.set(name, subject.has(name)).get(name));
  const features: Claims['features'] = [];
  for (const [name, truth] of [...truths]) {
    truths.delete(name);
    if (truth === undefined || holds((other) => truths.get(other))) continue;
    truths.set(name, truth);
    features.push([name, truth]);
  }
  return { features, queries: [...queries] };
}
