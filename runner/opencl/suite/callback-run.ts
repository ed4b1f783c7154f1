/** What came of a callback that a call was given. */
import { Fact } from '../../core/suite/fact.ts';
import { answerType } from '../catalogue/c-types.ts';
import type { CallStep, Outcome } from '../recipe.ts';
import type { OpenclSubject } from '../subject.ts';
import { answerTo, type Answer } from './answer.ts';
import { observe } from './evidence.ts';
import { expectedAs } from './expected-value.ts';

export interface CalledBack {
  /** How often it had run when the wait ended. The rest tells of the first time. */
  runs: Fact<number>;
  /** Its first argument. */
  object: Fact<string | null>;
  /** The execution status that an event's callback was given. */
  status: Fact<number | null>;
  /** One for each question. There are none if it did not run. */
  answers: Answer[];
}

export class CallbackRun {
  constructor(
    private readonly subject: OpenclSubject,
    private readonly call: string,
    /** Later calls can come after the wait. */
    readonly key: string,
  ) {}

  async result(): Promise<CalledBack> {
    const { ledger, abi } = this.subject;
    const { call, callback = [] } = ledger.step(this.call) as CallStep;
    // The answers are kept by the process in which the callback ran, so they are asked for in one batch with it.
    const waited = observe(ledger, this.key, (step, { calledBack }) => ({ step, calledBack }));
    const answers = Promise.all(
      callback.map((step, index) =>
        answerTo(this.subject, { ...step, inCallback: { wait: this.key, index } }),
      ),
    );
    answers.catch(() => undefined);
    const { step, calledBack } = await waited;
    const { runs, object = null, status = null } = calledBack as NonNullable<Outcome['calledBack']>;
    const fact = <T>(part: string, description: string, value: T, type: string): Fact<T> =>
      new Fact(description, value, [{ step, call: part, facet: 'value' }], {
        decodeExpected: expectedAs(answerType(type, abi)),
      });
    return {
      runs: fact('runs', `the number of runs of the callback of ${call}`, runs, 'cl_uint'),
      object: fact('object', `the object that the callback of ${call} was given`, object, 'pointer'),
      status: fact('status', `the status that the callback of ${call} was given`, status, 'cl_int'),
      answers: runs > 0 ? await answers : [],
    };
  }
}
