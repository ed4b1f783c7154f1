// RUN: %{run} %s
import { anyOf, checkObjects, eachDevice, unsupported, type Input, type Made } from 'infocheck';
import { commandBuffer, FLAGS } from './support/calls.ts';

const when = 'cl_khr_command_buffer';

eachDevice('opencl/command-buffer', (device) => {
  const recording = (name: string, list: Input[] | null, context = device.context): Made => {
    const { buffer, queue } = commandBuffer(device, name, list, context);
    return {
      handle: buffer,
      answers: {
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR: 1,
        CL_COMMAND_BUFFER_QUEUES_KHR: [queue],
        CL_COMMAND_BUFFER_CONTEXT_KHR: context,
        CL_COMMAND_BUFFER_STATE_KHR: 'CL_COMMAND_BUFFER_STATE_RECORDING_KHR',
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: list ?? anyOf([], [0]),
      },
    };
  };

  checkObjects(device, {
    object: 'command-buffer',
    when,
    creation: 'clCreateCommandBufferKHR',
    nullHandle: ['CL_INVALID_COMMAND_BUFFER_KHR'],
    creationOnly: [FLAGS],
    counted: { retain: 'clRetainCommandBufferKHR', make: (name) => recording(name, null).handle },
    mustBe: {
      CL_COMMAND_BUFFER_NUM_QUEUES_KHR: 'the number of queues that it was made with',
      CL_COMMAND_BUFFER_QUEUES_KHR: 'the queues that it was made with',
      CL_COMMAND_BUFFER_CONTEXT_KHR: 'the context of its queues',
      CL_COMMAND_BUFFER_STATE_KHR: 'the recording state until it is finalized, and then the executable state',
      CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: 'the list that it was made with',
    },
    specimens: [
      { name: 'without-properties', make: (name) => recording(name, null) },
      {
        name: 'with-no-flags',
        make: (name) => recording(name, [FLAGS, 0, 0], device.makeContext('another-context')),
      },
      {
        name: 'for-simultaneous-use',
        make: (name) => {
          const capabilities = device.reported('CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR').value;
          if (!capabilities.includes('CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR'))
            unsupported('the device does not offer it');
          return recording(name, [FLAGS, 'CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR', 0]);
        },
      },
      {
        name: 'finalized',
        description: 'a finalized command buffer',
        make: (name) => {
          const { handle, answers } = recording(name, null);
          const madeBy = device.call('clFinalizeCommandBufferKHR', [handle]);
          const state = { CL_COMMAND_BUFFER_STATE_KHR: 'CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR' };
          return { handle: handle.after(madeBy), madeBy, answers: { ...answers, ...state } };
        },
      },
    ],
  });
});
