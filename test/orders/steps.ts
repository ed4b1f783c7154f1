import { openOpencl } from '../../runner/opencl/live.ts';
import { queryStep } from '../../runner/opencl/answers.ts';
import { queryNamed } from '../../runner/opencl/catalogue/queries.ts';
import type { Argument, CallStep, QueryStep, Step } from '../../runner/opencl/recipe.ts';
import type { OpenclSubject } from '../../runner/opencl/subject.ts';

export const query = (name: string, ...args: Argument[]): QueryStep =>
  queryStep(queryNamed(name), 'value', args);

/** A driver's first device, to which steps are given as plain data. */
export async function openDevice(icd: string, agent?: string, seconds = 60) {
  const deadlines = { startUp: 60, query: seconds, work: seconds };
  const drivers = openOpencl({ icds: [icd], launcher: [], deadlines, params: {}, agent });
  const { ledger } = (await drivers.subjects)[1] as OpenclSubject;
  const call = (name: string, args: Argument[], more: Partial<CallStep> = {}) => ({
    ref: ledger.define({ call: name, args, ...more }),
  });
  const outcomeOf = async (step: Step | { ref: string }) =>
    ledger.observe('ref' in step ? step.ref : ledger.define(step));
  const context = call('clCreateContext', [
    null,
    1,
    { array: 'cl_device_id', of: [{ ref: 'device' }] },
    null,
    null,
  ]);
  const queue = call('clCreateCommandQueue', [context, { ref: 'device' }, 0]);

  /** Waits for the callback of `given`, and gives the outcomes of the wait and of the callback's first query. */
  async function calledBack(given: { ref: string }, after: { ref: string }[] = [], milliseconds = 30_000) {
    const wait = call('awaitCallback', [given, milliseconds], { after: after.map(({ ref }) => ref) });
    const [first] = (ledger.step(given.ref) as CallStep).callback ?? [];
    const answer = first && outcomeOf({ ...first, inCallback: { wait: wait.ref, index: 0 } });
    return { ...(await outcomeOf(wait)), answer: await answer };
  }
  return { call, outcomeOf, calledBack, context, queue, close: () => drivers.close() };
}

export type Device = Awaited<ReturnType<typeof openDevice>>;
