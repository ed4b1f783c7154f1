/** The assertions on a fact that `repro` can repeat as they stand. For the others it looks for the recorded value. */
import { isDeepStrictEqual } from 'node:util';
import type { Expectation, Value } from '../../report/model.ts';
import { show } from './show.ts';

export interface Comparison {
  holds(value: unknown, operand: never): boolean;
  wording: string;
  /** In C, for a comparison with another fact. */
  relation?: '==' | '>=' | '<=' | '>' | '<';
  expectation(operand: never, isNegated: boolean): Expectation | undefined;
}

const among = (values: Value[], isNegated: boolean): Expectation =>
  isNegated ? { noneOf: values } : { oneOf: values };
const bound = (wording: string, key: 'atLeast' | 'atMost', margin: number): Comparison => ({
  // A 64-bit value may be a decimal string.
  holds: (value, limit) => (key === 'atLeast' ? 1 : -1) * (Number(value) - Number(limit) - margin) >= 0,
  wording,
  relation: `${key === 'atLeast' ? '>' : '<'}${margin ? '' : '='}`,
  expectation: (limit, isNegated) =>
    isNegated ? undefined : ({ [key]: Number(limit) + margin } as Expectation),
});
const equality: Comparison = {
  holds: isDeepStrictEqual,
  wording: '',
  relation: '==',
  expectation: (value: Value, isNegated) => among([value], isNegated),
};

const oneOf: Comparison = {
  holds: (value, allowed: Value[]) => allowed.some((one) => isDeepStrictEqual(value, one)),
  wording: 'one of ',
  expectation: among,
};

const named = (comparison: Comparison, ...names: string[]): [string, Comparison][] =>
  names.map((name) => [name, comparison]);

/** By each of chai's names for it. */
export const COMPARISONS = new Map([
  ...named(equality, 'equal', 'equals', 'eq', 'eql', 'eqls'),
  ...named(oneOf, 'oneOf'),
  ...named(bound('at least ', 'atLeast', 0), 'least', 'gte', 'greaterThanOrEqual'),
  ...named(bound('at most ', 'atMost', 0), 'most', 'lte', 'lessThanOrEqual'),
  ...named(bound('more than ', 'atLeast', 1), 'above', 'gt', 'greaterThan'),
  ...named(bound('less than ', 'atMost', -1), 'below', 'lt', 'lessThan'),
]);

const FILLERS = /^(to|be|been|is|that|which|has|have|with|deep|same|all)$/;
const CONSTANTS: Record<string, Value> = { true: true, false: false, null: null };

/** What one of chai's other chains asks of a value, if it is one that `repro` can repeat too. */
export function listAssertion(
  words: string[],
  [operand]: unknown[],
  value: unknown,
): { wording: string; expectation: Expectation } | undefined {
  const chain = words
    .filter((word) => !FILLERS.test(word))
    .join(' ')
    .replace(/(include|contain)s?/, 'include');
  const constant = Object.hasOwn(CONSTANTS, chain) ? CONSTANTS[chain] : undefined;
  if (constant !== undefined) return { wording: show(constant), expectation: { oneOf: [constant] } };
  if (!Array.isArray(value)) return undefined;
  const members = (chain.endsWith('members') ? operand : [operand]) as Value[];
  const listed = (): string => members.map(show).join(', ');
  switch (chain) {
    case 'members':
      return {
        wording: `${show(members)}${members.length > 1 ? ', in any order' : ''}`,
        expectation: { members },
      };
    case 'include':
    case 'include members':
      return { wording: `it to include ${listed()}`, expectation: { includes: members } };
    case 'not include':
      return { wording: `it not to include ${listed()}`, expectation: { excludes: members } };
    case 'empty':
      return { wording: 'an empty list', expectation: { oneOf: [[]] } };
    default:
      return undefined;
  }
}
