// RUN: %{run} %s
import { array, check, eachDevice, expect, expectStatus, forEvery, out } from 'infocheck';
import type { Answer, OpenclDevice, QueryName } from 'infocheck';
import { PROFILING } from '../queue/support/queues.ts';
import { AN_ERROR } from './support/commands.ts';
import { hasNoTimes, timeQueriesOf } from './support/times.ts';

const when = 'opencl-1.2+ && profiling && !custom';
const STATUS = 'CL_EVENT_COMMAND_EXECUTION_STATUS';
const WAITING = 'on a marker that waits for a user event';

/** Asks such a marker for its status and its times. It is then cancelled, which no driver has to wait for. */
async function askWhileWaiting(device: OpenclDevice, query: QueryName): Promise<Answer> {
  // A cancelled command may spoil its context.
  const context = device.makeContext('context-of-waiting');
  const queue = device.makeQueue('queue-of-waiting', PROFILING, context);
  const gate = device.call('clCreateUserEvent', [context], { name: 'gate-of-waiting' });
  const args = [queue, 1, array('pointer', [gate]), out('pointer')];
  const marker = device.call('clEnqueueMarkerWithWaitList', args, { name: 'waiting' });
  const cancel = device.call('clSetUserEventStatus', [gate, AN_ERROR], { after: [marker] });
  // Asked together, since no object may be released while a command waits for a user event.
  const answers = [STATUS, ...timeQueriesOf(device)].map((name) => marker.element(0).ask(name));
  await Promise.allSettled([...answers, cancel.result()]);
  await cancel.result();
  return marker.element(0).ask(query);
}

eachDevice('opencl/event', (device) => {
  const rule = 'A command that waits for a user event is queued or submitted.';
  check(
    `waiting/${STATUS}`,
    {
      rule,
      spec: STATUS,
      when,
      titles: { 'wrong-value': `${STATUS} says that a command has started while it waits for a user event` },
    },
    async () =>
      expect(await askWhileWaiting(device, STATUS), WAITING).to.be.oneOf(['CL_QUEUED', 'CL_SUBMITTED']),
  );
});

eachDevice('opencl/profiling', (device) => {
  check('error/incomplete', hasNoTimes('a command that is not complete', when), () =>
    forEvery(timeQueriesOf(device), (query) =>
      expectStatus(askWhileWaiting(device, query), 'CL_PROFILING_INFO_NOT_AVAILABLE', WAITING),
    ),
  );
});
