// RUN: %{run} %s
import { array, check, eachDevice, expect, out, type Answer, type OpenclDevice } from 'infocheck';
import { AN_ERROR } from '../support/commands.ts';
import { PROFILING } from '../support/queues.ts';

const when = 'opencl-1.2+ && profiling && !custom';

/** Asks about a marker that waits for a user event. It is then cancelled, which no driver has to wait for. */
async function askWhileHeld(device: OpenclDevice, name: string, query: string): Promise<Answer> {
  // A cancelled command may spoil its context.
  const context = device.makeContext(`context-of-${name}`);
  const queue = device.makeQueue(`queue-of-${name}`, PROFILING, context);
  const gate = device.call('clCreateUserEvent', [context], { name: `gate-of-${name}` });
  const marker = device.call(
    'clEnqueueMarkerWithWaitList',
    [queue, 1, array('pointer', [gate]), out('pointer')],
    { name },
  );
  // Asked in one breath, since no object may be released while a command waits for a user event.
  const [answer] = await Promise.all([
    marker.element(0).ask(query),
    device.call('clSetUserEventStatus', [gate, AN_ERROR], { after: [marker] }).result(),
  ]);
  return answer;
}

eachDevice('opencl/event', (device) => {
  const query = 'CL_EVENT_COMMAND_EXECUTION_STATUS';
  check(
    `waiting/${query}`,
    { rule: 'A command that waits for a user event is queued or submitted.', spec: query, when },
    async () => {
      expect(await askWhileHeld(device, 'waiting', query)).to.be.oneOf(['CL_QUEUED', 'CL_SUBMITTED']);
    },
  );
});

eachDevice('opencl/profiling', (device) => {
  check(
    'error/incomplete',
    {
      rule: 'A command that is not complete gives CL_PROFILING_INFO_NOT_AVAILABLE.',
      spec: 'clGetEventProfilingInfo',
      when,
    },
    async () => {
      const { status } = await askWhileHeld(device, 'incomplete', 'CL_PROFILING_COMMAND_END');
      expect(status).to.equal('CL_PROFILING_INFO_NOT_AVAILABLE');
    },
  );
});
