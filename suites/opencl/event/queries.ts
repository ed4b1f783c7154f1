// RUN: %{run} %s
import { checkObjects, eachDevice, NOT_ASKED, sweep, type Answers } from 'infocheck';
import { placeOf } from '../support/places.ts';
import { userEvent } from './support/commands.ts';
import { eventTables } from './support/tables.ts';

const REASON = 'CL_EVENT_COMMAND_TERMINATION_REASON_ARM';

eachDevice('opencl/event', (device) => {
  checkObjects(device, {
    object: 'event',
    when: '!custom',
    creation: 'event-objects',
    nullHandle: ['CL_INVALID_EVENT'],
    counted: { retain: 'clRetainEvent', make: (name) => userEvent(device, name).event, when: 'opencl-1.1+' },
    mustBe: {
      CL_EVENT_CONTEXT: 'the context that it belongs to',
      CL_EVENT_COMMAND_QUEUE: "its command's queue, and NULL for a user event",
      CL_EVENT_COMMAND_TYPE: 'the type of its command',
      CL_EVENT_COMMAND_EXECUTION_STATUS:
        'CL_COMPLETE after a wait for it; for a user event, CL_SUBMITTED or what was set',
      [REASON]: 'completion, for a command that ended by itself',
    },
    specimens: sweep(device, eventTables(device), {
      named: {
        write: { is: [] },
        copy: { is: ['of-a-copy'] },
        user: { is: ['of-the-user'] },
        'user-complete': { is: ['of-the-user', 'complete'] },
        'user-failed': { is: ['of-the-user', 'fail'] },
      },
      async ask({ handle, way, state, parts: { queue = null } }) {
        const abilities = device.reported('CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM', []).value;
        const hasReason = queue && abilities.includes('CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM');
        const answers: Answers = {
          CL_EVENT_CONTEXT: (await placeOf(device, way)).context,
          // Another object may have the address of a deleted queue.
          CL_EVENT_COMMAND_QUEUE: state.hasLostQueue ? NOT_ASKED : queue,
          CL_EVENT_COMMAND_TYPE: `CL_COMMAND_${way.type}`,
          CL_EVENT_COMMAND_EXECUTION_STATUS: state.status,
          [REASON]: hasReason ? 'CL_COMMAND_TERMINATION_COMPLETION_ARM' : NOT_ASKED,
        };
        return { handle, answers };
      },
    }),
  });
});
