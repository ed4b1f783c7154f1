/** Holds a specimen's answer to its query's type, and to what the specimen must say. */
import { advise, changing, onObject, reworded, together } from '../../../core/suite/cases.ts';
import { expect } from '../../../core/suite/expect.ts';
import { unsupported } from '../../../core/suite/verdict.ts';
import type { Query } from '../../catalogue/model.ts';
import type { QueryName } from '../../catalogue/queries.ts';
import type { Answer } from '../answer.ts';
import type { OpenclDevice } from '../roots.ts';
import { expectStatus } from '../status.ts';
import { Advice, ANY_ANSWER, Refusal, type Expected, type Made, type ReadySpecimen } from './specimens.ts';
import { judgeValue } from './value.ts';

export const isCount = ({ name }: Query): boolean => name.includes('_REFERENCE_COUNT');

const atLeastOne = (answer: Answer): unknown => expect(answer).to.be.at.least(1);

export function expectationOf({ answers }: Made, query: Query): Expected | undefined {
  const entry = answers?.[query.name as QueryName];
  const expected = entry instanceof Advice ? entry.expected : entry;
  return expected === undefined && isCount(query) ? atLeastOne : expected;
}

/** Judges one query on the specimens of one device. */
export class AnswerJudge {
  constructor(
    private readonly device: OpenclDevice,
    private readonly query: Query,
    /** What its answer must be. */
    private readonly words: string | undefined,
    /** The specimen's own function makes the calls. */
    private readonly isByOwnCalls: boolean,
  ) {}

  readonly judge = (specimen: ReadySpecimen): Promise<unknown> =>
    changing(() => this.ask(specimen), onObject(specimen.description));

  private async ask(specimen: ReadySpecimen): Promise<unknown> {
    const { query } = this;
    if (this.isByOwnCalls) {
      const own = expectationOf(specimen, query);
      return typeof own === 'function' ? (own as () => unknown)() : unsupported('it is not asked');
    }
    const answer = await specimen.answerTo(query);
    const before = specimen.earlier?.find((one) => one.evidence.query === query.name);
    if (query.volatile || !before?.succeeded || before.isMalformed) return this.judgeAnswer(answer, specimen);
    return together([
      () => this.judgeAnswer(answer, specimen),
      () => expect(answer, 'the operation must not change it').to.equal(before),
    ]);
  }

  private judgeAnswer(answer: Answer, specimen: ReadySpecimen): unknown {
    const { device, query, words } = this;
    const expected = expectationOf(specimen, query);
    const entry = specimen.answers?.[query.name as QueryName];
    const isAdvice = entry instanceof Advice && device.has(entry.when) !== false;
    const weighed = (judge: () => unknown): unknown => (isAdvice ? advise(judge) : judge());
    if (expected === ANY_ANSWER) return undefined;
    if (expected instanceof Refusal) return weighed(() => expectStatus(answer, expected.status));
    if (isAdvice && entry.errorsToo && !answer.succeeded)
      return advise(() => expectStatus(answer, 'CL_SUCCESS'));
    const byType = (): unknown => judgeValue(answer, query, device);
    if (expected === undefined || !answer.succeeded) return byType();
    const compare = (): unknown =>
      typeof expected === 'function' ? expected(answer) : expect(answer).to.equal(expected);
    const explain = (message: string): string =>
      words ? `${message}. It ${isAdvice ? 'should' : 'must'} be ${words}` : message;
    const bySpecimen = (): unknown => weighed(() => changing(compare, reworded(explain)));
    // A rule of the specimen's own comes first, since it may allow what the query's type does not.
    if (specimen.separately?.includes(query.name)) return Promise.resolve(bySpecimen()).then(byType);
    return answer.isMalformed ? byType() : together([byType, bySpecimen]);
  }
}
