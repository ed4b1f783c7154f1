// RUN: %{run} %s
// After a synchronization point, each command before it is complete.
import { about, array, check, eachDevice, expect, forEvery, out, setUp, together } from 'infocheck';
import type { Call, Handle } from 'infocheck';
import { OUT_OF_ORDER } from '../queue/support/queues.ts';
import { Sequence } from '../support/sequence.ts';
import { TIMED } from '../timer/support/clocks.ts';
import { enqueue, type CommandPlan } from './support/commands.ts';

const STATUS = 'CL_EVENT_COMMAND_EXECUTION_STATUS';
/** A driver that returns too early only loses a race, so each point is tried often, behind enough work. */
const [ROUNDS, COMMANDS, BYTES] = [5, 4, 32 * 1024];

/** A queue with commands in it. `add` enqueues another, and `wait` waits for some. */
interface Busy {
  call(name: 'clFlush' | 'clFinish'): unknown;
  add(...plan: CommandPlan): Handle;
  wait(events: Handle[]): unknown;
  events: Handle[];
  buffer: Handle;
}

const POINTS: Record<string, { when?: string; needsOrder?: true; reach(queue: Busy): unknown }> = {
  clFinish: { reach: ({ call }) => call('clFinish') },
  'clFlush and clFinish': { reach: ({ call }) => [call('clFlush'), call('clFinish')] },
  'a wait for them': { reach: ({ wait, events }) => wait(events) },
  'a wait for the last': { needsOrder: true, reach: ({ wait, events }) => wait(events.slice(-1)) },
  'a wait for a marker': {
    when: 'opencl-1.2+',
    reach: ({ wait, add }) => wait([add('clEnqueueMarkerWithWaitList', [])]),
  },
  'a wait for a barrier': {
    when: 'opencl-1.2+',
    reach: ({ wait, add }) => wait([add('clEnqueueBarrierWithWaitList', [])]),
  },
  'a blocking read': {
    needsOrder: true,
    reach: ({ add, buffer }) => add('clEnqueueReadBuffer', [buffer, true, 0, 4, out('cl_uint')]),
  },
  'a blocking map': {
    needsOrder: true,
    reach: ({ add, buffer }) => add('clEnqueueMapBuffer', [buffer, true, 'CL_MAP_READ', 0, 4]),
  },
};

eachDevice('opencl/event', (device) => {
  const buffer = device.makeBuffer('synchronized', 0, (COMMANDS + 1) * BYTES);

  async function judgeRound(queue: Call, point: string, round: number): Promise<void> {
    const name = `${point.replaceAll(' ', '-')}-${round}`;
    const calls = new Sequence(device, [queue]);
    const events: Handle[] = [];
    const add: Busy['add'] = (...plan) => {
      const { call, event } = enqueue(device, queue, plan, { name, after: [calls.last], ...TIMED });
      calls.follow(call);
      events.push(event);
      return event;
    };
    for (let at = 1; at <= COMMANDS; at++) add('clEnqueueCopyBuffer', [buffer, buffer, 0, at * BYTES, BYTES]);
    const call: Busy['call'] = (what) => calls.call(what, [queue], TIMED);
    const wait: Busy['wait'] = (some) =>
      calls.call('clWaitForEvents', [some.length, array('pointer', some)], TIMED);
    POINTS[point]?.reach({ call, add, wait, events: [...events], buffer });
    const asked = [events[0], events.at(-1)].map((event) => (event as Handle).after(calls.last).ask(STATUS));
    const [, answers] = await setUp(() => Promise.all([calls.run(), Promise.all(asked)]));
    for (const { needed } of answers) expect(needed, `after ${point}`).to.equal('CL_COMPLETE');
  }

  check(
    `synchronized/${STATUS}`,
    {
      rule: 'Once the host has waited for a command, for a later one that follows it, or for its queue, that command is complete.',
      spec: 'execution-model-sync',
      when: '!custom',
      titles: { 'wrong-value': `${STATUS} is not CL_COMPLETE for a command that the host has waited for` },
    },
    () =>
      forEvery(
        ['an in-order queue', 'an out-of-order queue'].entries(),
        ([isOutOfOrder, kind]) =>
          about(kind, () => {
            if (isOutOfOrder) device.needs('out-of-order-queues');
            const queue = device.makeQueue('synchronized', isOutOfOrder ? OUT_OF_ORDER : 0);
            const points = Object.entries(POINTS).filter(
              ([, { when = 'true', needsOrder }]) => device.has(when) && !(isOutOfOrder && needsOrder),
            );
            // Which point meets a race is a matter of chance, so they are one case.
            return together(
              points.flatMap(([point]) =>
                Array.from({ length: ROUNDS }, (_, round) => () => judgeRound(queue, point, round)),
              ),
            );
          }),
        () => undefined,
      ),
  );
});
