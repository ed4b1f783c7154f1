/** Judges one answer against its query's entry in the catalogue. */
import { advise, expect, fail, satisfies, show, warn } from 'infocheck';
import type { Answer, Limit, OpenclRoot, Query, Rule, Value } from 'infocheck';
import { inBytes } from './wording.ts';

/** What every value check covers: an extension's queries answer, and each type has its size and form. */
const TYPE_REQUIREMENTS = [
  'CALL-05',
  'CALL-06',
  'CALL-07',
  'CALL-16',
  'CALL-17',
  'CALL-18',
  'CALL-19',
  'BIT-21',
];
const UNNAMED = /^0x[0-9A-F]+$/;

function judgeSize(answer: Answer, query: Query): void {
  const { size, element } = answer.type;
  const reported = answer.reportedSize;
  // A dump has values and no sizes.
  if (reported === undefined) return;
  if (size !== undefined && reported !== size)
    expect(answer.size, `a ${query.type} has ${inBytes(size)}`).to.equal(size);
  if (reported % element.width !== 0) {
    const message = `${answer.description} has ${inBytes(reported)}; each ${element.name} has ${element.width}`;
    fail(message, answer.call('size-only').cite('size', { multipleOf: element.width }));
  }
  if (element.form !== 'text') return;
  if (reported === 0) expect(answer.size, 'an empty string still has its NUL').to.be.at.least(1);
  const end = answer.bytes.indexOf(0);
  if (end !== reported - 1) {
    const fault = end < 0 ? 'has no NUL' : `has its NUL at offset ${end}`;
    fail(
      `${answer.description} ${fault} in ${inBytes(reported)}; the NUL must be the last`,
      answer.call('exact').cite('terminator'),
    );
  }
}

function unnamedIn(value: Value): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(unnamedIn);
  return typeof value === 'string' && UNNAMED.test(value) ? [value] : [];
}

function describeLimit({ allowed, when }: Limit): string {
  return when ? `${allowed} (with ${when})` : allowed;
}

function failLimit(answer: Answer, limit: Limit): never {
  // That the device is not custom, and not a dump, goes without saying.
  const when = limit.when?.replace(/( && )?!(custom|imported)/g, '');
  const message = `${answer.description} is ${show(answer.value)}; expected ${describeLimit({ ...limit, when })}`;
  const expected = limit.minimum === undefined ? undefined : { atLeast: limit.minimum };
  return fail(message, { citations: answer.citations.map((citation) => ({ ...citation, expected })) });
}

/** The answer is there, has its type's size, and is a value of that type within the limits that apply. */
export async function judgeValue(answer: Answer, query: Query, owner: OpenclRoot): Promise<void> {
  const { value } = answer;
  judgeSize(answer, query);
  if (query.definedWhen && !owner.has(query.definedWhen)) return;
  if (!satisfies(query.schema.validator, value)) {
    fail(`${answer.description} is ${show(value)}; expected ${query.schema.allowed}`, answer);
  }
  const broken = query.limits.filter(
    ({ when = 'true', validator }) => !satisfies(validator, value) && owner.has(when),
  );
  const { form } = answer.type.element;
  const unnamed = form === 'enum' || form === 'flags' ? unnamedIn(value) : [];
  const isAdvice = ({ advisory = 'false' }: Limit): boolean => owner.has(advisory) !== false;
  const binding = broken.find((limit) => !isAdvice(limit));
  if (binding) failLimit(answer, binding);
  if (unnamed.length > 0)
    warn(`${answer.description} holds ${unnamed.join(', ')}, which no known extension defines`, answer);
  const [advice] = broken;
  if (advice) await advise(() => failLimit(answer, advice));
}

/** The rule of a query's value check. */
export function valueRule(query: Query, more: Partial<Rule> = {}): Rule {
  const limits = query.limits.map((limit) => {
    const level = limit.advisory === 'true' ? 'should' : 'must';
    const exception = limit.advisory && limit.advisory !== 'true' ? `; a warning with ${limit.advisory}` : '';
    return `It ${level} be ${describeLimit(limit)}${exception}.`;
  });
  const type = `${query.entryPoint} answers ${query.name} with ${query.schema.allowed}.`;
  return {
    rule: [type, ...limits, ...(more.rule ? [more.rule] : [])].join('\n'),
    spec: query.link,
    advisory: query.advisory,
    when: more.when ? `(${query.when}) && (${more.when})` : query.when,
    covers: [...TYPE_REQUIREMENTS, ...[more, query, ...query.limits].flatMap(({ covers }) => covers ?? [])],
  };
}
