/** Judges one answer against its query's entry in the catalogue. */
import type { Rule } from '../../../core/suite/cases.ts';
import { expect } from '../../../core/suite/expect.ts';
import { show } from '../../../core/suite/show.ts';
import { advise, fail, warn, type Citable } from '../../../core/suite/verdict.ts';
import type { Value } from '../../../report/model.ts';
import { conditionInWords } from '../../../report/wording/conditions.ts';
import type { Limit, Query } from '../../catalogue/model.ts';
import { queryNamed, satisfies, type QueryName } from '../../catalogue/queries.ts';
import { queriesBehind } from '../../features.ts';
import type { Answer } from '../answer.ts';
import { allowedFor } from '../mends.ts';
import type { OpenclRoot } from '../roots.ts';
import { allOf, inBytes } from '../wording.ts';

/** What every value check covers: an extension's queries answer, and each type has its size and form. */
const REQUIREMENTS = ['CALL-05', 'CALL-06', 'CALL-07', 'CALL-16', 'CALL-17', 'CALL-18', 'CALL-19', 'BIT-21'];
const UNNAMED = /^0x[0-9A-F]+$/;

function judgeSize(answer: Answer, query: Query): void {
  const { size, element } = answer.type;
  const reported = answer.reportedSize;
  // A dump has values and no sizes.
  if (reported === undefined || reported === query.otherSize) return;
  if (size !== undefined && reported !== size)
    expect(answer.size, `a ${query.type} has ${inBytes(size)}`).to.equal(size);
  if (reported % element.width !== 0) {
    const message = `${answer.description} has ${inBytes(reported)}; each ${element.name} has ${element.width}`;
    fail(message, answer.call('size-only').cite('size', { multipleOf: element.width }));
  }
  if (element.form !== 'text') return;
  if (reported === 0) expect(answer.size, 'an empty string still has its NUL').to.be.at.least(1);
  const end = answer.bytes.indexOf(0);
  if (end === reported - 1) return;
  const fault = `${end < 0 ? 'has no NUL' : `has its NUL at offset ${end}`} in ${inBytes(reported)}`;
  fail(`${answer.description} ${fault}; the NUL must be the last`, answer.call('exact').cite('terminator'));
}

function unnamedIn(value: Value): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(unnamedIn);
  return typeof value === 'string' && UNNAMED.test(value) ? [value] : [];
}

/** That the device is not custom, and not a dump, goes without saying. */
const conditionOf = ({ when = 'true' }: Limit): string => when.replace(/!(custom|imported)\b/g, 'true');

function describeLimit(limit: Limit): string {
  const condition = conditionInWords(conditionOf(limit));
  return condition ? `${limit.allowed} (with ${condition})` : limit.allowed;
}

function withRemedy(answer: Answer, query: Query, owner: OpenclRoot): Citable {
  const allowed = allowedFor(query, answer.value, owner);
  return allowed ? answer.fact.expecting(allowed) : answer;
}

/** The answers which deny the features that a limit needs to be absent, since one of those may be what is wrong. */
function denialsBehind(limit: Limit, owner: OpenclRoot): Citable[] {
  const denied = conditionOf(limit).match(/(?<=!)(?!(platform-)?opencl-)[\w.-]+/g) ?? [];
  return denied
    .flatMap((feature) => queriesBehind(feature))
    .filter(
      (name) =>
        queryNamed(name).object === owner.symbol &&
        owner.reportedOr(name as QueryName, null as never) !== null,
    )
    .map((name) => owner.answer(name));
}

function failLimit(answer: Answer, limit: Limit, query: Query, owner: OpenclRoot): never {
  const message = `${answer.description} is ${show(answer.value)}; expected ${describeLimit(limit)}`;
  const { minimum } = limit;
  const own =
    minimum === undefined ? withRemedy(answer, query, owner) : answer.fact.expecting({ atLeast: minimum });
  return fail(message, own, ...denialsBehind(limit, owner));
}

/** The answer is there, has its type's size, and is a value of that type within the limits that apply. */
export function judgeValue(answer: Answer, query: Query, owner: OpenclRoot): Promise<void> | void {
  const { value } = answer;
  judgeSize(answer, query);
  if (query.definedWhen && !owner.has(query.definedWhen)) return;
  if (!satisfies(query.schema.validator, value))
    fail(
      `${answer.description} is ${show(value)}; expected ${query.schema.allowed}`,
      withRemedy(answer, query, owner),
    );
  const broken = query.limits.filter(
    ({ when = 'true', validator }) => !satisfies(validator, value) && owner.has(when),
  );
  const binding = broken.find(({ advisory = 'false' }) => owner.has(advisory) === false);
  if (binding) failLimit(answer, binding, query, owner);
  const { form } = answer.type.element;
  const unnamed = form === 'enum' || form === 'flags' ? unnamedIn(value) : [];
  if (unnamed.length > 0)
    warn(
      `${answer.description} holds ${unnamed.join(', ')}, which no known extension defines`,
      withRemedy(answer, query, owner),
    );
  const advice = broken[0];
  if (advice) return advise(() => failLimit(answer, advice, query, owner));
}

function ruleInWords(query: Query, more?: string): string {
  const limits = query.limits.map((limit) => {
    const level = limit.advisory === 'true' ? 'should' : 'must';
    const exception =
      limit.advisory && limit.advisory !== 'true'
        ? `; a warning with ${conditionInWords(limit.advisory)}`
        : '';
    return `It ${level} be ${describeLimit(limit)}${exception}.`;
  });
  const type = `${query.entryPoint} answers ${query.name} with ${query.schema.allowed}.`;
  return [type, ...limits, ...(more ? [more] : [])].join('\n');
}

/** The rule of a query's value check. `more` adds a sentence, a condition and requirements. */
export function valueRule(query: Query, more: Partial<Rule> = {}): Rule {
  return {
    // Only a failure and `explain` read it.
    get rule() {
      return ruleInWords(query, more.rule);
    },
    spec: query.link,
    advisory: query.advisory,
    when: allOf(query.when, more.when),
    covers: [...REQUIREMENTS, ...[more, query, ...query.limits].flatMap(({ covers }) => covers ?? [])],
  };
}
