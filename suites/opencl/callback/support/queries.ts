/** Asks queries inside a callback, and holds their answers to those that the same queries give afterwards. */
import { expect, expectStatus, forEvery, untested, warn } from 'infocheck';
import type { Answer, Call, CallSettings, Handle, OpenclDevice, QueryName, Rule } from 'infocheck';

/** An object and the queries to ask of it. `of` is given the callback's first argument, and returns the object. */
export type Questions = [of: (object: Handle) => Handle, ...queries: QueryName[]];

/** These need only not be 0: a driver may hold references during a callback, and a binary may differ each time. */
const MAY_CHANGE = /_REFERENCE_COUNT|_BINARY_SIZES/;

export const itself = (object: Handle): Handle => object;

export interface CallbackPlan {
  questions: Questions[];
  /** Makes the call that takes the callback. */
  give(settings: CallSettings): Call;
  /** Makes the calls after which the callback must run. */
  trigger?(given: Call): Call;
  /** The callback's first argument, or null if that is being destroyed. By default, it is what `give` returns. */
  object?: Handle | null;
  /** How long to wait for the callback once the calls have returned. */
  milliseconds: number | ((given: Call) => Promise<number>);
}

export const inCallback = (call: string, callback: string): Partial<Rule> => ({
  spec: call,
  titles: {
    hang: `A query never returns in ${callback}`,
    crash: `A query crashes in ${callback}`,
    'wrong-value': `A query gets no answer, or a wrong one, in ${callback}`,
  },
  tries: ['clGet', `a call from ${callback}`],
  impact:
    'An application or profiler that makes a query in a callback hangs, crashes or acts on a wrong answer.',
});

export async function expectAnswersInCallback(device: OpenclDevice, plan: CallbackPlan): Promise<void> {
  const asked = plan.questions.flatMap(([of, ...queries]) => queries.map((query) => ({ of, query })));
  const given = plan.give({
    callback: asked.map(({ of, query }) => of(device.callbackObject).question(query)),
  });
  const { object = given } = plan;
  const milliseconds =
    typeof plan.milliseconds === 'number' ? plan.milliseconds : await plan.milliseconds(given);
  const run = given.calledBack(milliseconds, ...(plan.trigger ? [plan.trigger(given)] : []));
  // These are asked together, so that all the answers come from one process.
  const [calledBack, afterwards] = await Promise.all([
    run.result(),
    Promise.allSettled(
      asked.map(({ of, query }) =>
        of(object ?? device)
          .after(run)
          .ask(query),
      ),
    ),
  ]);
  if (calledBack.runs.value === 0) {
    const message = `the callback did not run within ${milliseconds} ms`;
    // A driver may put off the destruction of an object.
    if (!object) untested(message);
    warn(message, calledBack.runs.expecting({ atLeast: 1 }));
  }
  if (object) expect(calledBack.object).to.equal(object);
  await forEvery(calledBack.answers.entries(), async ([index, inside]) => {
    const outside = afterwards[index];
    // A fault that shows without a callback too is another check's finding.
    if (outside?.status !== 'fulfilled' || !outside.value.succeeded) return;
    await expectStatus(inside, 'CL_SUCCESS', 'in the callback');
    const isZero = ({ value }: Answer<unknown>): boolean => String(value) === '0';
    if (!MAY_CHANGE.test(inside.evidence.query))
      expect(inside, 'in the callback, and not afterwards').to.equal(outside.value);
    else if (!isZero(outside.value))
      expect(inside, 'in the callback').not.to.equal(inside.type.isArray ? [0] : 0);
  });
}
