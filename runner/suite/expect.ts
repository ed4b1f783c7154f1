/** Chai's `expect`, which also takes facts: their failures then name the call and cite its evidence. */
import { isDeepStrictEqual } from 'node:util';
import * as chai from 'chai';
import { withoutHash } from '../backends/opencl/ledger.ts';
import type { Expectation, Value } from '../report/model.ts';
import { DerivedFact, Fact, type HasFact } from './fact.ts';
import { citationsOf, Verdict, type Citable } from './verdict.ts';

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- chai's types are a global namespace
  namespace Chai {
    interface Assertion {
      /** Names more evidence that the assertion rests on. */
      given(...evidence: Citable[]): Assertion;
    }
    interface NumberComparer {
      (limit: Citable): Assertion;
    }
  }
}

const LONGEST_SHOWN = 200;
const { Assertion, util } = chai;
chai.config.truncateThreshold = LONGEST_SHOWN;
chai.config.useProxy = false;

/** A value as a message shows it. */
export function show(value: unknown): string {
  const isName = typeof value === 'string' && /^[\w.+[\]:-]+$/.test(value);
  if (isName || value === null) return withoutHash(String(value ?? 'NULL'));
  const text = Array.isArray(value)
    ? `[${value.map(show).join(', ')}]`
    : (JSON.stringify(value) ?? String(value));
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}

function factIn(subject: unknown): Fact<unknown> | undefined {
  if (subject instanceof Fact) return subject;
  const { fact } = (subject ?? {}) as Partial<HasFact>;
  return fact instanceof Fact ? fact : undefined;
}

function failure(assertion: object, message: string, expected?: Expectation): Verdict {
  const fact: Fact | undefined = util.flag(assertion, 'fact');
  const own = fact?.citations ?? [];
  const cited =
    expected && !(fact instanceof DerivedFact) ? own.map((citation) => ({ ...citation, expected })) : own;
  const citations = [...cited, ...citationsOf(util.flag(assertion, 'given') ?? [])];
  return new Verdict(fact?.options.isInconclusive ? 'UNRESOLVED' : 'FAIL', message, citations);
}

interface Comparison {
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

/** The assertions that `repro` can repeat as they stand. For the others it looks for the recorded value. */
const COMPARISONS: Record<string, Comparison> = {
  equal: equality,
  eql: equality,
  oneOf: {
    holds: (value, allowed: Value[]) => allowed.some((one) => isDeepStrictEqual(value, one)),
    wording: 'one of ',
    expectation: among,
  },
  least: bound('at least ', 'atLeast', 0),
  most: bound('at most ', 'atMost', 0),
  above: bound('more than ', 'atLeast', 1),
  below: bound('less than ', 'atMost', -1),
};

function compare(assertion: object, fact: Fact<unknown>, method: string, given: unknown): void {
  if (method === 'oneOf' && Array.isArray(given) && given.length === 1)
    return compare(assertion, fact, 'equal', given[0]);
  const { holds, wording, relation, expectation } = COMPARISONS[method] as Comparison;
  const other = factIn(given);
  const decode = (expected: unknown): unknown => fact.options.decodeExpected?.(expected) ?? expected;
  const operand = other ? other.value : method === 'oneOf' ? (given as unknown[]).map(decode) : decode(given);
  const isNegated = Boolean(util.flag(assertion, 'negate'));
  if (holds(fact.value, operand as never) !== isNegated) return;
  const [otherCitation] =
    other && !(other instanceof DerivedFact) && !(fact instanceof DerivedFact) ? other.citations : [];
  const between = relation && otherCitation && !isNegated ? { relation, other: otherCitation } : undefined;
  if (other && !between) util.flag(assertion, 'given', [other, ...(util.flag(assertion, 'given') ?? [])]);
  const wanted = `${isNegated ? 'not ' : ''}${wording}${show(operand)}${other ? `, which is ${other.description}` : ''}`;
  const message = `${util.flag(assertion, 'message')} is ${show(fact.value)}; expected ${wanted}`;
  throw failure(assertion, message, other ? between : expectation(operand as never, isNegated));
}

for (const method of Object.keys(COMPARISONS)) {
  Assertion.overwriteMethod(
    method,
    (plain: (...args: unknown[]) => void) =>
      function (this: Chai.AssertionStatic, ...args: unknown[]): void {
        const fact: Fact | undefined = util.flag(this, 'fact');
        // `.property()`, `.length` and their like move the assertion to something else.
        const isAboutFact = fact && util.flag(this, 'object') === fact.value && !util.flag(this, 'doLength');
        if (isAboutFact && !util.flag(this, 'contains')) compare(this, fact, method, args[0]);
        else plain.apply(this, args);
      },
  );
}

Assertion.addMethod('given', function (...evidence: Citable[]): void {
  util.flag(this, 'given', evidence);
});

const { assert: plainAssert } = Assertion.prototype as unknown as { assert: (...args: unknown[]) => void };
Object.assign(Assertion.prototype, {
  assert(this: object, ...args: unknown[]): void {
    try {
      plainAssert.apply(this, args);
    } catch (error) {
      const isCited = util.flag(this, 'fact') ?? util.flag(this, 'given');
      throw isCited ? failure(this, (error as Error).message) : error;
    }
  },
});

export const expect = Object.assign((subject: unknown, message?: string): Chai.Assertion => {
  const fact = factIn(subject);
  if (!fact) return chai.expect(subject, message);
  const assertion = chai.expect(fact.value, message ? `${message}: ${fact.description}` : fact.description);
  util.flag(assertion, 'fact', fact);
  return assertion;
}, chai.expect) as Chai.ExpectStatic;
