// RUN: %{run} %s
import { eachDevice, type Handle } from 'infocheck';
import {
  AN_ERROR,
  copyWord,
  enqueue,
  finished,
  smallBuffer,
  userEvent,
  writeWord,
  type CommandPlan,
} from '../support/commands.ts';
import { checkReferenceCount, isHeld } from '../support/reference-counts.ts';
import { checkObjects, NOT_ASKED, type Made } from '../support/specimens.ts';

const COMPLETE = 0;

eachDevice('opencl/event', (device) => {
  const buffer = smallBuffer(device, 'event-buffer');
  const always = { CL_EVENT_CONTEXT: device.context, CL_EVENT_REFERENCE_COUNT: isHeld };

  const tellsReasons = (): boolean =>
    device.has('cl_arm_controlled_kernel_termination') === true &&
    device
      .reported('CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM')
      .value.includes('CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM');

  const ofCommand = (name: string, queue: Handle, plan: CommandPlan, type: string): Made => {
    const command = enqueue(device, queue, plan, { name });
    return {
      handle: finished(device, queue, command),
      madeBy: command.call,
      answers: {
        ...always,
        CL_EVENT_COMMAND_QUEUE: queue,
        CL_EVENT_COMMAND_TYPE: type,
        CL_EVENT_COMMAND_EXECUTION_STATUS: 'CL_COMPLETE',
        CL_EVENT_COMMAND_TERMINATION_REASON_ARM: tellsReasons()
          ? 'CL_COMMAND_TERMINATION_COMPLETION_ARM'
          : NOT_ASKED,
      },
    };
  };

  const ofUser = (name: string, status?: number): Made => {
    const { call, event } = userEvent(device, name, status);
    return {
      handle: event,
      madeBy: call,
      answers: {
        ...always,
        CL_EVENT_COMMAND_QUEUE: null,
        CL_EVENT_COMMAND_TYPE: 'CL_COMMAND_USER',
        CL_EVENT_COMMAND_EXECUTION_STATUS: status ?? 'CL_SUBMITTED',
        CL_EVENT_COMMAND_TERMINATION_REASON_ARM: NOT_ASKED,
      },
    };
  };

  const [queue, otherQueue] = [device.makeQueue('event-queue'), device.makeQueue('other-event-queue')];
  checkObjects(device, {
    object: 'event',
    when: '!custom',
    creation: 'event-objects',
    nullHandle: ['CL_INVALID_EVENT'],
    specimens: [
      { name: 'write', make: (name) => ofCommand(name, queue, writeWord(buffer), 'CL_COMMAND_WRITE_BUFFER') },
      {
        name: 'copy',
        make: (name) =>
          ofCommand(name, otherQueue, copyWord(smallBuffer(device, 'copied')), 'CL_COMMAND_COPY_BUFFER'),
      },
      { name: 'user', when: 'opencl-1.1+', make: (name) => ofUser(name) },
      { name: 'user-complete', when: 'opencl-1.1+', make: (name) => ofUser(name, COMPLETE) },
      { name: 'user-failed', when: 'opencl-1.1+', make: (name) => ofUser(name, AN_ERROR) },
    ],
  });

  checkReferenceCount(device, {
    query: 'CL_EVENT_REFERENCE_COUNT',
    retain: 'clRetainEvent',
    release: 'clReleaseEvent',
    make: (name) => userEvent(device, name).event,
    when: 'opencl-1.1+ && !custom',
  });
});
