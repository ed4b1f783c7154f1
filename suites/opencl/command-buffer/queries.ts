// RUN: %{run} %s
import { constantValue, eachDevice, expect, unsupported } from 'infocheck';
import type { Answer, Call, Input } from 'infocheck';
import { commandBuffer, recordingQueue } from '../support/command-buffers.ts';
import { checkReferenceCount, isHeld } from '../support/reference-counts.ts';
import { checkObjects, type Made } from '../support/specimens.ts';

const FLAGS = 'CL_COMMAND_BUFFER_FLAGS_KHR';
const when = 'cl_khr_command_buffer';

eachDevice('opencl/command-buffer', (device) => {
  const recording = (
    name: string,
    properties: Input[] | null,
    context = device.context,
  ): Made & { handle: Call } => {
    const queue = recordingQueue(device, name, context);
    return {
      handle: commandBuffer(device, name, queue, properties),
      answers: {
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR: 1,
        CL_COMMAND_BUFFER_QUEUES_KHR: [queue],
        CL_COMMAND_BUFFER_CONTEXT_KHR: context,
        CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: isHeld,
        CL_COMMAND_BUFFER_STATE_KHR: 'CL_COMMAND_BUFFER_STATE_RECORDING_KHR',
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
          properties ?? ((answer: Answer) => expect(answer).to.be.oneOf([[], [0]])),
      },
    };
  };

  checkObjects(device, {
    object: 'command-buffer',
    when,
    creation: 'clCreateCommandBufferKHR',
    nullHandle: ['CL_INVALID_COMMAND_BUFFER_KHR'],
    creationOnly: [Number(constantValue(FLAGS))],
    specimens: [
      { name: 'without-properties', make: (name) => recording(name, null) },
      {
        name: 'with-no-flags',
        make: (name) => recording(name, [FLAGS, 0, 0], device.makeContext('other-context')),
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
        make: (name) => {
          const { handle, answers } = recording(name, null);
          const madeBy = device.call('clFinalizeCommandBufferKHR', [handle]);
          return {
            handle: handle.after(madeBy),
            madeBy,
            answers: { ...answers, CL_COMMAND_BUFFER_STATE_KHR: 'CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR' },
          };
        },
      },
    ],
  });

  checkReferenceCount(device, {
    query: 'CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR',
    retain: 'clRetainCommandBufferKHR',
    release: 'clReleaseCommandBufferKHR',
    when,
    make: (name) => recording(name, null).handle,
  });
});
