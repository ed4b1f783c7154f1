// RUN: %{run} %s
import { checkObjects, eachDevice, NOT_ASKED, type Answers, type Handle, type Specimen } from 'infocheck';
import {
  AN_ERROR,
  copyWord,
  enqueue,
  finished,
  smallBuffer,
  userEvent,
  writeWord,
} from './support/commands.ts';
import type { CommandPlan } from './support/commands.ts';

const REASON = 'CL_EVENT_COMMAND_TERMINATION_REASON_ARM';

eachDevice('opencl/event', (device) => {
  const answersOf = (queue: Handle | null, type: string, status: string | number): Answers => ({
    CL_EVENT_CONTEXT: device.context,
    CL_EVENT_COMMAND_QUEUE: queue,
    CL_EVENT_COMMAND_TYPE: `CL_COMMAND_${type}`,
    CL_EVENT_COMMAND_EXECUTION_STATUS: status,
    [REASON]: NOT_ASKED,
  });

  const ofCommand = (name: string, queue: Handle, plan: CommandPlan): Specimen => ({
    name,
    description: `the event of a finished ${name}`,
    make: () => {
      const command = enqueue(device, queue, plan, { name });
      const answers = answersOf(queue, `${name.toUpperCase()}_BUFFER`, 'CL_COMPLETE');
      const abilities = device.reported('CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM', []).value;
      if (abilities.includes('CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM'))
        answers[REASON] = 'CL_COMMAND_TERMINATION_COMPLETION_ARM';
      return { handle: finished(device, queue, command), madeBy: command.call, answers };
    },
  });

  const ofUser = (name: string, state: string, status?: number): Specimen => ({
    name,
    description: `a ${state} user event`,
    when: 'opencl-1.1+',
    make: () => {
      const { call, event } = userEvent(device, name, status);
      return { handle: event, madeBy: call, answers: answersOf(null, 'USER', status ?? 'CL_SUBMITTED') };
    },
  });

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
        'CL_COMPLETE after clFinish; for a user event, CL_SUBMITTED or what was set',
      [REASON]: 'completion, for a command that ended by itself',
    },
    specimens: [
      ofCommand('write', device.makeQueue('event-queue'), writeWord(smallBuffer(device, 'event-buffer'))),
      ofCommand('copy', device.makeQueue('other-event-queue'), copyWord(smallBuffer(device, 'copied'))),
      ofUser('user', 'new'),
      ofUser('user-complete', 'completed', 0),
      ofUser('user-failed', 'failed', AN_ERROR),
    ],
  });
});
