/** Judges one answer against its query's entry in the catalogue. */
import type { Rule } from '../../../core/suite/checks.ts';
import { together } from '../../../core/suite/cases.ts';
import { expect } from '../../../core/suite/expect.ts';
import { inBytes } from '../../../core/suite/show.ts';
import { fail, notCaptured, type Citable } from '../../../core/suite/verdict.ts';
import { judgeEntry, ruleOfEntry, type Circumstances } from '../../../schemas/judge.ts';
import type { Query } from '../../catalogue/model.ts';
import { queryNamed, type QueryName } from '../../catalogue/queries.ts';
import { queriesBehind } from '../../features.ts';
import type { Answer } from '../answer.ts';
import type { OpenclRoot } from '../roots.ts';

/** What every value check covers: an extension's queries answer, and each type has its size and form. */
const REQUIREMENTS = ['CALL-05', 'CALL-06', 'CALL-07', 'CALL-16', 'CALL-17', 'CALL-18', 'CALL-19', 'BIT-21'];

function judgeSize(answer: Answer, query: Query): void {
  const { size, element } = answer.type;
  const reported = answer.reportedSize;
  // A dump has values and no sizes.
  if (reported === undefined || reported === query.otherSize) return;
  if (size !== undefined && reported !== size)
    expect(answer.size, `a ${query.type} has ${inBytes(size)}`).to.equal(size);
  if (element.form === 'text' && reported === 0)
    expect(answer.size, 'an empty string still has its NUL').to.be.at.least(1);
  if (!answer.isMalformed) return;
  if (element.form !== 'text') {
    const message = `${answer.description} has ${inBytes(reported)}; each ${element.name} has ${element.width}`;
    fail(message, answer.call('size-only').cite('size', { multipleOf: element.width }));
  }
  const end = answer.bytes.indexOf(0);
  const fault = `${end < 0 ? 'has no NUL' : `has its NUL at offset ${end}`} in ${inBytes(reported)}`;
  fail(`${answer.description} ${fault}; the NUL must be the last`, answer.call('exact').cite('terminator'));
}

/** The answers which deny the features that a limit needs to be absent, since one of those may be what is wrong. */
function denialsBehind(condition: string, owner: OpenclRoot): Citable[] {
  const denied = condition.match(/(?<=!)(?!(platform-)?opencl-)[\w.-]+/g) ?? [];
  return denied
    .flatMap((feature) => queriesBehind(feature))
    .filter(
      (name) =>
        queryNamed(name).object === owner.symbol && owner.reported(name as QueryName, null).value !== null,
    )
    .map((name) => owner.answer(name));
}

/** The answer is there, has its type's size, and is a value that the catalogue allows. */
export function judgeValue(answer: Answer, query: Query, owner: OpenclRoot): Promise<void> {
  const { fact } = answer;
  if (owner.isHidden(query.name)) notCaptured('its hidden value');
  const circumstances: Circumstances = {
    has: (expression) => owner.has(expression),
    suspects: (condition) => denialsBehind(condition, owner),
  };
  const isDefined = !query.definedWhen || owner.has(query.definedWhen);
  return together([
    () => judgeSize(answer, query),
    () => (isDefined ? judgeEntry(fact, query, circumstances) : undefined),
  ]);
}

/** `more` adds a sentence, a condition and requirements. */
export function valueRule(query: Query, more: Partial<Rule> = {}): Rule {
  const opening = `${query.entryPoint} answers ${query.name} with ${query.schema.allowed}.`;
  return ruleOfEntry(query, opening, { ...more, covers: [...REQUIREMENTS, ...(more.covers ?? [])] });
}
