// RUN: %{run} %s
// The events of commands that wait for a user event, and that end when it fails.
import { about, array, check, eachDevice, expect, expectStatus, forEvery, leftOpen } from 'infocheck';
import { together } from 'infocheck';
import type { Handle, OpenclDevice } from 'infocheck';
import { PROFILING } from '../queue/support/queues.ts';
import { once } from '../support/once.ts';
import { AN_ERROR, copyWord, enqueue, SMALL_BYTES } from './support/commands.ts';
import { hasNoTimes, timeQueriesOf } from './support/times.ts';

const when = 'opencl-1.1+ && profiling && !custom';
const STATUS = 'CL_EVENT_COMMAND_EXECUTION_STATUS';

type Kind = 'marker' | 'copy';
type Cancelled = { event: Handle; ended: Handle };

/** Asks such a command for its status and its times. It is then cancelled, which no driver has to wait for. */
const cancelled = once(async (device, kind: Kind): Promise<Cancelled> => {
  // A cancelled command may spoil its context.
  const context = device.makeContext(`context-of-waiting-${kind}`);
  const queue = device.makeQueue('queue-of-waiting', PROFILING, context);
  const gate = device.call('clCreateUserEvent', [context], { name: 'gate-of-waiting' });
  const copy = copyWord(device.call('clCreateBuffer', [context, 0, SMALL_BYTES, null]));
  const plan: typeof copy = kind === 'copy' ? copy : ['clEnqueueMarkerWithWaitList', []];
  const { call, event } = enqueue(device, queue, plan, { name: 'waiting', gate });
  const cancel = device.call('clSetUserEventStatus', [gate, AN_ERROR], { after: [call] });
  // Asked together, since no object may be released while a command waits for a user event.
  await Promise.allSettled([
    ...[STATUS, ...timeQueriesOf(device)].map((name) => event.ask(name)),
    cancel.result(),
  ]);
  await cancel.result();
  const settings = { after: [cancel], mayFail: true, prompt: true };
  return {
    event,
    ended: event.after(device.call('clWaitForEvents', [1, array('pointer', [event])], settings)),
  };
});

const forEachKind = (
  device: OpenclDevice,
  state: string,
  judge: (made: Cancelled) => unknown,
): Promise<void> =>
  together(
    (device.has('opencl-1.2+') ? (['marker', 'copy'] as const) : (['copy'] as const)).map(
      (kind) => () => about(`a ${kind} that ${state}`, async () => judge(await cancelled(device, kind))),
    ),
  );

eachDevice('opencl/event', (device) => {
  check(
    `waiting/${STATUS}`,
    {
      rule: 'A command that waits for a user event is queued or submitted.',
      spec: STATUS,
      when,
      titles: { 'wrong-value': `${STATUS} says that a command has started while it waits for a user event` },
    },
    () =>
      forEachKind(device, 'waits', async ({ event }) =>
        expect(await event.ask(STATUS)).to.be.oneOf(['CL_QUEUED', 'CL_SUBMITTED']),
      ),
  );
  check(
    `cancelled/${STATUS}`,
    {
      rule: 'A command whose user event has failed should have a negative status. What its context then does is left to the driver.',
      advisory: true,
      spec: 'clSetUserEventStatus',
      when,
      titles: { 'wrong-value': `${STATUS} is no error for a command whose user event has failed` },
    },
    () =>
      leftOpen(() =>
        forEachKind(device, 'was cancelled', async ({ ended }) =>
          expect(await ended.ask(STATUS)).to.be.below(0),
        ),
      ),
  );
});

eachDevice('opencl/profiling', (device) => {
  const expectNone = (event: Handle): Promise<void> =>
    forEvery(timeQueriesOf(device), (query) =>
      expectStatus(event.ask(query), 'CL_PROFILING_INFO_NOT_AVAILABLE'),
    );
  check('error/incomplete', hasNoTimes('a command that is not complete', when), () =>
    forEachKind(device, 'waits', ({ event }) => expectNone(event)),
  );
});
