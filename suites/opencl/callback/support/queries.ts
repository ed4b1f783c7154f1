/** Asks queries inside a callback, and holds their answers to those that the same queries give afterwards. */
import { blocked, catalogue, expect, expectStatus, together, untested, warn } from 'infocheck';
import type { Answer, Call, CallSettings, Handle, OpenclDevice, QueryName, Rule } from 'infocheck';

/** An object and the queries to ask of it. `of` is given the callback's first argument, and returns the object. */
export type Questions = [of: (object: Handle) => Handle, ...queries: QueryName[]];

/** These need only not be 0: a driver may hold references during a callback, and a binary may differ each time. */
const MAY_CHANGE = /_REFERENCE_COUNT|_BINARY_SIZES/;

/** A callback has as long to come as a query has to answer. */
const DEADLINE_SECONDS = 10;

export const itself = (object: Handle): Handle => object;

export interface CallbackPlan {
  questions: Questions[];
  /** Makes the call that takes the callback. */
  give(settings: CallSettings): Call;
  /** Makes the calls after which the callback must run. */
  trigger?(given: Call): Call;
  /** The callback's first argument, or null if that is being destroyed. By default, it is what `give` returns. */
  object?: Handle | null;
  /** How long the work may go on once the call has returned, if longer than a second. */
  seconds?: number;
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

async function expectSameAnswer(inside: Answer, outside?: Answer): Promise<void> {
  const { query } = inside.evidence;
  const ownCheck = `opencl/${catalogue.query(query).object}/value/${query}`;
  if (!outside?.succeeded) return blocked(`${query} fails outside the callback too`, ownCheck);
  await expectStatus(inside, 'CL_SUCCESS', 'in the callback');
  if (!MAY_CHANGE.test(query)) expect(inside, 'in the callback, and not afterwards').to.equal(outside);
  else if (String(outside.value) !== '0')
    expect(inside, 'in the callback').not.to.equal(inside.type.isArray ? [0] : 0);
}

/** `apart` names the process of a second try. */
export async function expectAnswersInCallback(
  device: OpenclDevice,
  plan: CallbackPlan,
  apart?: string,
): Promise<void> {
  const asked = plan.questions.flatMap(([of, ...queries]) => queries.map((query) => ({ of, query })));
  const callback = asked.map(({ of, query }) => of(device.callbackObject).question(query));
  const given = plan.give({ callback, ...(apart && { name: 'second-try', ownProcess: apart }) });
  const { object = given, seconds = 1 } = plan;
  let run = given.calledBack(1000 * seconds, ...(plan.trigger ? [plan.trigger(given)] : []));
  // One long wait would count as a hang under a short --timeout.
  for (let waited = seconds; apart && waited < DEADLINE_SECONDS; waited++) run = given.calledBack(1000, run);
  // These are asked together, so that all the answers come from one process.
  const askAfterwards = ({ of, query }: (typeof asked)[number]): Promise<Answer | undefined> =>
    of(object ?? device)
      .after(run)
      .ask(query)
      .catch(() => undefined);
  const [calledBack, ...afterwards] = await Promise.all([run.result(), ...asked.map(askAfterwards)]);

  if (calledBack.runs.value === 0) {
    // Only the second try waits until the deadline, so that no other check has to.
    if (!apart && seconds < DEADLINE_SECONDS) return expectAnswersInCallback(device, plan, given.key);
    const message = `the callback did not run within ${Math.max(seconds, DEADLINE_SECONDS)} s`;
    // A driver may put off the destruction of an object.
    return object ? warn(message, calledBack.runs.expecting({ atLeast: 1 })) : untested(message);
  }
  const cases: Record<string, () => unknown> = {};
  if (object) cases['its argument'] = () => expect(calledBack.object).to.equal(object);
  for (const [index, inside] of calledBack.answers.entries())
    cases[inside.evidence.query] = () => expectSameAnswer(inside, afterwards[index]);
  return together(cases);
}
