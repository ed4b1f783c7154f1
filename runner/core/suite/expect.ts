/**
 * Chai's `expect`, which also takes facts: their failures then name the call and cite its evidence.
 * It wraps each assertion, and changes nothing in chai.
 */
import { AssertionError, config, expect as chaiExpect, util } from 'chai';
import type { Expectation } from '../../report/model.ts';
import { COMPARISONS, listAssertion, type Comparison } from './comparisons.ts';
import { DerivedFact, Fact, type HasFact } from './fact.ts';
import { show } from './show.ts';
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

// The wrapper refuses a misspelt assertion itself.
config.useProxy = false;
// Chai would cut a list after 40 characters, before the member that matters.
config.truncateThreshold = 400;

const FILLERS = ['to', 'be', 'at', 'have'];
const TAKE_NUMBERS = ['within', 'closeTo', 'approximately'];

/** One `expect(...)`, with the words of its chain so far. */
interface Chain {
  fact?: Fact<unknown>;
  /** The caller's own message. */
  remark?: string;
  given: Citable[];
  words: string[];
  /** What its last word was called with. */
  operands: unknown[];
}

function factIn(subject: unknown): Fact<unknown> | undefined {
  if (subject instanceof Promise) throw new TypeError('expect() was given a promise; put await before it');
  if (subject instanceof Fact) return subject;
  const { fact } = (subject ?? {}) as Partial<HasFact>;
  return fact instanceof Fact ? fact : undefined;
}

/** What chai can compare: a fact's value, and a handle's symbol. */
function plain(operand: unknown, chain: Chain): unknown {
  const fact = factIn(operand);
  if (fact) chain.given.push(fact);
  if (!Array.isArray(operand))
    return fact ? fact.value : ((operand as { symbol?: string })?.symbol ?? operand);
  const members = operand.map((member) => plain(member, chain));
  return members.every((member, index) => member === operand[index]) ? operand : members;
}

function failure({ fact, remark, given }: Chain, wanted: string, expected?: Expectation): Verdict {
  const own = fact?.citations ?? [];
  const cited = expected && !(fact instanceof DerivedFact) ? own.map((one) => ({ ...one, expected })) : own;
  const seen = fact && `${remark ? `${remark}: ` : ''}${fact.description} is ${show(fact.value)}; expected `;
  const status = fact?.options.isInconclusive ? 'UNRESOLVED' : 'FAIL';
  return new Verdict(status, `${seen ?? ''}${wanted}`, [...cited, ...citationsOf(given)]);
}

function compare(
  chain: Chain,
  fact: Fact<unknown>,
  method: string,
  given: unknown,
  isNegated: boolean,
): void {
  if (method === 'oneOf' && Array.isArray(given) && given.length === 1)
    return compare(chain, fact, 'equal', given[0], isNegated);
  const { holds, wording, relation, expectation } = COMPARISONS.get(method) as Comparison;
  const other = factIn(given);
  const decode = (expected: unknown): unknown => {
    const value = plain(expected, chain);
    return factIn(expected) ? value : (fact.options.decodeExpected?.(expected) ?? value);
  };
  const operand = other ? other.value : method === 'oneOf' ? (given as unknown[]).map(decode) : decode(given);
  if (holds(fact.value, operand as never) !== isNegated) return;
  const [otherCitation] =
    other && !(other instanceof DerivedFact) && !(fact instanceof DerivedFact) ? other.citations : [];
  const between = relation && otherCitation && !isNegated ? { relation, other: otherCitation } : undefined;
  if (other && !between) chain.given.unshift(other);
  const wanted = `${isNegated ? 'not ' : ''}${wording}${show(operand)}${other ? `, which is ${other.description}` : ''}`;
  throw failure(chain, wanted, other ? between : expectation(operand as never, isNegated));
}

/** Takes one step along chai's chain, and makes a failure there cite its evidence. */
function step(chain: Chain, take: () => unknown, owner: object): unknown {
  try {
    return wrapped(take() as object, chain, owner);
  } catch (error) {
    if (!(error instanceof AssertionError) || (!chain.fact && chain.given.length === 0)) throw error;
    if (!chain.fact) throw failure(chain, error.message);
    const known = listAssertion(chain.words, chain.operands, chain.fact.value);
    const operands = chain.operands.map(show).join(' and ');
    throw failure(
      chain,
      known?.wording ?? `it ${chain.words.join(' ')} ${operands}`.trimEnd(),
      known?.expectation,
    );
  }
}

function wrapped(assertion: object, chain: Chain, owner = assertion): object {
  const { fact } = chain;
  const flag = (name: string): unknown => util.flag(assertion, name);
  const wrapper: object = new Proxy(assertion, {
    get(_, name) {
      if (typeof name === 'symbol' || name === 'then') return undefined;
      if (name === 'given') return (...evidence: Citable[]) => (chain.given.push(...evidence), wrapper);
      // Chai would make a new assertion for each of these, and they change nothing.
      if (FILLERS.includes(name) && chain.operands.length === 0) return (chain.words.push(name), wrapper);
      // `.property()`, `.length` and their like move the assertion to something else.
      if (
        fact &&
        COMPARISONS.has(name) &&
        flag('object') === fact.value &&
        !flag('doLength') &&
        !flag('contains')
      ) {
        return (operand: unknown) => (compare(chain, fact, name, operand, Boolean(flag('negate'))), wrapper);
      }
      if (!(name in assertion)) throw new TypeError(`chai has no assertion named ${name}`);
      // A 64-bit value may be a decimal string.
      if (fact && TAKE_NUMBERS.includes(name) && typeof flag('object') === 'string')
        util.flag(assertion, 'object', Number(flag('object')));
      if (chain.operands.length > 0) chain.words.push(chain.operands.splice(0).map(show).join(' and '));
      chain.words.push(name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`));
      return step(chain, () => Reflect.get(assertion, name), assertion);
    },
    apply(method, _, args: unknown[]) {
      const operands = args.map((operand) => plain(operand, chain));
      chain.operands = operands;
      return step(chain, () => Reflect.apply(method as () => unknown, owner, operands), owner);
    },
  });
  return wrapper;
}

export const expect = Object.assign((subject: unknown, remark?: string): Chai.Assertion => {
  const chain: Chain = { fact: factIn(subject), remark, given: [], words: [], operands: [] };
  return wrapped(
    chaiExpect(chain.fact ? chain.fact.value : plain(subject, chain), remark),
    chain,
  ) as Chai.Assertion;
}, chaiExpect) as Chai.ExpectStatic;
