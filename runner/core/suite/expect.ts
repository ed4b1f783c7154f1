/** Chai's `expect`, with a plug-in for facts: their failures name the call, and cite its evidence. */
import { Assertion as ChaiAssertion, AssertionError, config, expect as chaiExpect, util } from 'chai';
import type { Expectation } from '../../report/model.ts';
import { isNumeric, nameOf, wantedBy } from './assertions.ts';
import { DerivedFact, Fact, type HasFact } from './fact.ts';
import { show } from './show.ts';
import { citationsOf, end, type Citable } from './verdict.ts';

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

// Chai would cut a list after 40 characters, before the member that matters.
config.truncateThreshold = 400;

/** The flag that holds a `Chain`. */
const CHAIN = 'infocheck';
const CHAINABLE_METHODS = ['a', 'an', 'include', 'includes', 'contain', 'contains', 'length', 'lengthOf'];
const ASSERTING_PROPERTIES = ['ok', 'true', 'false', 'null', 'undefined', 'NaN', 'exist', 'exists', 'empty'];
/** How evidence writes an integer that a JavaScript number cannot hold. */
const LARGE_INTEGER = /^\d{16,20}$/;

type Assertion = Chai.AssertionStatic;
type Assert = (this: Assertion, ...operands: unknown[]) => unknown;

/** One `expect(...)`. */
interface Chain {
  fact?: Fact<unknown>;
  given: Citable[];
}

function factIn(written: unknown): Fact<unknown> | undefined {
  if (written instanceof Promise) throw new TypeError('expect() was given a promise; put await before it');
  if (written instanceof Fact) return written;
  const { fact } = (written ?? {}) as Partial<HasFact>;
  return fact instanceof Fact ? fact : undefined;
}

/** What chai can compare: a fact's value, and a handle's symbol. */
function plain(written: unknown, given: Citable[]): unknown {
  const fact = factIn(written);
  if (fact) given.push(fact);
  if (fact) return fact.value;
  if (!Array.isArray(written)) return (written as { symbol?: string } | null)?.symbol ?? written;
  const members = written.map((member) => plain(member, given));
  return members.every((member, index) => member === written[index]) ? written : members;
}

/** An operand in the form of the fact's value, however a constant or a set of flags in it is spelt. */
function decoded(name: string, operand: unknown, { value, options }: Fact<unknown>): unknown {
  const { decodeExpected: decode = (expected) => expected } = options;
  if (name === 'oneOf' && Array.isArray(operand)) return operand.map(decode);
  if (name === 'equal' || name === 'members') return decode(operand);
  if (name !== 'include' || !Array.isArray(value)) return operand;
  const [member, ...more] = decode([operand]) as unknown[];
  if (more.length > 0) throw new TypeError(`include() takes one flag; for ${show(operand)}, use members()`);
  return member;
}

function numeric(name: string, value: unknown): unknown {
  if (!isNumeric(name) || typeof value !== 'string' || !LARGE_INTEGER.test(value)) return value;
  return name === 'closeTo' ? Number(value) : BigInt(value);
}

/** Runs chai's own assertion with these flags, and gives its complaint if it has one. */
function complaintOf(assertion: Assertion, flags: object, assert: () => unknown): string | undefined {
  const before = Object.entries(flags).map(([name, value]) => [name, value, util.flag(assertion, name)]);
  for (const [name, value] of before) util.flag(assertion, name, value);
  try {
    assert();
    return undefined;
  } catch (error) {
    if (error instanceof AssertionError) return error.message;
    throw error;
  } finally {
    // `.property()` and its like move the chain on to another object, which must stay.
    for (const [name, value, earlier] of before)
      if (util.flag(assertion, name) === value) util.flag(assertion, name, earlier);
  }
}

function failAssertion(
  { fact, given }: Chain,
  remark: unknown,
  asked: string,
  expected?: Expectation,
): never {
  const cited = (fact?.citations ?? []).map((one) => (expected ? { ...one, expected } : one));
  const seen = fact ? `${fact.description} is ${show(fact.value)}; ` : '';
  const status = fact?.options.isInconclusive ? 'UNRESOLVED' : 'FAIL';
  return end({
    status,
    message: `${remark ? `${remark}: ` : ''}${seen}${asked}`,
    citations: [...cited, ...citationsOf(given)],
  });
}

/** Chai decides. This gives it plain values, and words its failure. */
function judge(assertion: Assertion, alias: string, assert: Assert, written: unknown[]): void {
  const flag = (name: string): unknown => util.flag(assertion, name);
  const chain = flag(CHAIN) as Chain;
  const [name, value, isNegated] = [nameOf(alias), flag('object'), Boolean(flag('negate'))];
  const fact = value === chain.fact?.value && !flag('doLength') ? chain.fact : undefined;
  const other = factIn(written[0]);
  const compared: Citable[] = [];
  const operands = written
    .map((operand, index) => (fact && index === 0 && !other ? decoded(name, operand, fact) : operand))
    .map((operand) => numeric(name, plain(operand, compared)));
  if (operands.length > 0 && (value === undefined || operands[0] === undefined))
    throw new TypeError(`${alias}() compares with undefined, which no driver answers; is a name misspelt?`);

  const flags = { [CHAIN]: undefined, object: numeric(name, value), message: undefined };
  const complaintIf = (negate: boolean): string | undefined =>
    complaintOf(assertion, { ...flags, negate }, () => assert.apply(assertion, operands));
  const complaint = complaintIf(isNegated);
  if (complaint === undefined) return;
  // What fails both with and without `not` does not apply to such a value.
  if (complaintIf(!isNegated)) throw new TypeError(`${alias} cannot be used here: ${complaint}`);

  const wanted = fact && wantedBy(name, operands, { value, isNegated, isPart: !!flag('contains'), other });
  const expected = fact instanceof DerivedFact ? undefined : wanted?.expectation;
  const given = expected && 'other' in expected ? chain.given : [...compared, ...chain.given];
  const inChaisWords = chain.fact
    ? complaint.replace(String(util.objDisplay(value as object)), 'it')
    : complaint;
  const asked = wanted ? `expected ${wanted.words}` : inChaisWords;
  failAssertion({ ...chain, given }, flag('message'), asked, expected);
}

/** Leaves alone the assertions that chai makes for itself, and those of `assert` and `should`. */
const withFacts = (alias: string) => (assert: Assert) =>
  function (this: Assertion, ...written: unknown[]): unknown {
    return util.flag(this, CHAIN) ? judge(this, alias, assert, written) : assert.apply(this, written);
  };

for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(ChaiAssertion.prototype))) {
  if (typeof value === 'function' && name !== 'constructor' && name !== 'assert')
    ChaiAssertion.overwriteMethod(name, withFacts(name));
}
for (const name of ASSERTING_PROPERTIES) ChaiAssertion.overwriteProperty(name, withFacts(name));
for (const name of CHAINABLE_METHODS)
  ChaiAssertion.overwriteChainableMethod(name, withFacts(name), (...[chaining]: unknown[]) => chaining);
ChaiAssertion.addMethod('given', function (...evidence: Citable[]) {
  (util.flag(this, CHAIN) as Chain).given.push(...evidence);
});

export const expect = Object.assign((written: unknown, remark?: string): Chai.Assertion => {
  const chain: Chain = { fact: factIn(written), given: [] };
  const assertion = chaiExpect(chain.fact ? chain.fact.value : plain(written, chain.given), remark);
  util.flag(assertion, CHAIN, chain);
  // A list or a struct that a driver gave is compared by its content.
  if (chain.fact) util.flag(assertion, 'deep', true);
  return assertion;
}, chaiExpect) as Chai.ExpectStatic;
