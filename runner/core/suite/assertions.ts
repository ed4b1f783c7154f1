/** What chai's assertions ask of a fact: in words for a message, and as data for a reproducer. */
import type { Expectation, Value } from '../../report/model.ts';
import { DerivedFact, type Fact } from './fact.ts';
import { show } from './show.ts';

const ALIASES: Record<string, string[]> = {
  equal: ['equals', 'eq', 'eql', 'eqls'],
  include: ['includes', 'contain', 'contains'],
  least: ['gte', 'greaterThanOrEqual'],
  most: ['lte', 'lessThanOrEqual'],
  above: ['gt', 'greaterThan'],
  below: ['lt', 'lessThan'],
  closeTo: ['approximately'],
};
const NAMES = new Map(Object.entries(ALIASES).flatMap(([name, all]) => all.map((alias) => [alias, name])));

/** Answers are integers, so each bound is given as the nearest integer that meets it. */
const BOUNDS = {
  least: {
    words: 'at least',
    relation: '>=',
    not: 'below',
    met: (to: number) => ({ atLeast: Math.ceil(to) }),
  },
  most: { words: 'at most', relation: '<=', not: 'above', met: (to: number) => ({ atMost: Math.floor(to) }) },
  above: {
    words: 'more than',
    relation: '>',
    not: 'most',
    met: (to: number) => ({ atLeast: Math.floor(to) + 1 }),
  },
  below: {
    words: 'less than',
    relation: '<',
    not: 'least',
    met: (to: number) => ({ atMost: Math.ceil(to) - 1 }),
  },
} as const;

const CONSTANTS: Record<string, Value> = { true: true, false: false, null: null };

export const nameOf = (alias: string): string => NAMES.get(alias) ?? alias;

export const isNumeric = (name: string): boolean => name in BOUNDS || name === 'within' || name === 'closeTo';

interface Wanted {
  words: string;
  expectation?: Expectation;
}

interface Context {
  value: unknown;
  isNegated: boolean;
  /** The chain has `include` before the assertion. */
  isPart: boolean;
  /** The operand, where that is a fact too. */
  other?: Fact<unknown>;
}

function among(values: Value[], isNegated: boolean): Wanted {
  const words = values.length === 1 ? show(values[0]) : `one of ${show(values)}`;
  return isNegated
    ? { words: `not ${words}`, expectation: { noneOf: values } }
    : { words, expectation: { oneOf: values } };
}

function including(members: Value[], isNegated: boolean): Wanted {
  const words = `it ${isNegated ? 'not ' : ''}to include ${members.map(show).join(', ')}`;
  return { words, expectation: isNegated ? { excludes: members } : { includes: members } };
}

function relatedTo(
  other: Fact<unknown>,
  relation: '==' | '!=' | '>=' | '<=' | '>' | '<',
  words: string,
): Wanted {
  const [citation] = other instanceof DerivedFact ? [] : other.citations;
  return {
    words: `${words}, which is ${other.description}`,
    expectation: citation && { relation, other: citation },
  };
}

/** Undefined for the rarer assertions, which keep chai's own words. */
export function wantedBy(name: string, operands: unknown[], context: Context): Wanted | undefined {
  const { value, isNegated, isPart, other } = context;
  const [operand, upper] = operands as [Value, Value];
  if (name in BOUNDS) {
    const written = name as keyof typeof BOUNDS;
    const { words, relation, met } = BOUNDS[isNegated ? BOUNDS[written].not : written];
    const bound = `${words} ${show(operand)}`;
    return other ? relatedTo(other, relation, bound) : { words: bound, expectation: met(Number(operand)) };
  }
  if (name === 'equal') {
    const wanted = among([operand], isNegated);
    return other ? relatedTo(other, isNegated ? '!=' : '==', wanted.words) : wanted;
  }
  if (name in CONSTANTS) return among([CONSTANTS[name] as Value], isNegated);
  if (name === 'oneOf' && !isPart) return among(operand as Value[], isNegated);
  if (name === 'within' && !isNegated) {
    const expectation = { ...BOUNDS.least.met(Number(operand)), ...BOUNDS.most.met(Number(upper)) };
    return { words: `from ${show(operand)} to ${show(upper)}`, expectation };
  }
  if (!Array.isArray(value)) return undefined;
  if (name === 'include') return including([operand], isNegated);
  if (name === 'empty' && !isNegated) return { words: 'an empty list', expectation: { oneOf: [[]] } };
  if (name !== 'members' || isNegated) return undefined;
  const members = operand as Value[];
  if (isPart) return including(members, false);
  return { words: `${show(members)}${members.length > 1 ? ', in any order' : ''}`, expectation: { members } };
}
