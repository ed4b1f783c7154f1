// RUN: %{run} %s
import { array, check, eachDevice, type Call, type FunctionName, type Handle, type Rule } from 'infocheck';
import { SMALL_BYTES, smallBuffer } from '../event/support/commands.ts';
import { fromSource } from '../program/support/programs.ts';
import { NO_EVENTS } from '../support/calls.ts';
import { expectAnswersInCallback, inCallback, itself, type Questions } from './support/queries.ts';

eachDevice('opencl/callback', (device) => {
  const ruled = (call: string, asked: string, when: string): Rule => ({
    ...inCallback(call, `the callback of ${call}`),
    rule: `In the callback of ${call}, ${asked} answer as they do afterwards.`,
    when: `${when} && !custom`,
  });
  const ofDevice: Questions[] = [
    [() => device, 'CL_DEVICE_MAX_COMPUTE_UNITS'],
    [() => device.platformHandle, 'CL_PLATFORM_PROFILE'],
  ];
  const ofContext: Questions[] = [...ofDevice, [() => device.context, 'CL_CONTEXT_DEVICES']];

  /** The object itself may not be used in its destructor. */
  function onRelease(
    object: Handle,
    call: FunctionName,
    release: FunctionName,
    questions: Questions[],
  ): Promise<unknown> {
    // A GPU's driver may call back on a thread of its own, and wait for that. A CPU's driver is left to call back
    // inside the release, where more faults show.
    const mayWait = release === 'clReleaseContext' && !device.has('cpu');
    return expectAnswersInCallback(device, {
      questions,
      give: (settings) => device.call(call, [object, null, null], settings),
      trigger: (given) =>
        device.call(release, [object], { after: [given], prompt: true, ...(mayWait && { mayWait }) }),
      object: null,
    });
  }

  const ofMemory = 'clSetMemObjectDestructorCallback';
  check(
    'memory-destructor',
    ruled(ofMemory, 'the platform, the device, the context and its other buffers', 'opencl-1.1+'),
    () =>
      onRelease(smallBuffer(device, 'released'), ofMemory, 'clReleaseMemObject', [
        ...ofContext,
        [() => smallBuffer(device, 'outliving'), 'CL_MEM_SIZE'],
      ]),
  );

  const ofContexts = 'clSetContextDestructorCallback';
  check(
    'context-destructor',
    ruled(ofContexts, 'the platform, the device and other contexts', 'opencl-3.0+ && platform-opencl-3.0+'),
    () => onRelease(device.makeContext('released-context'), ofContexts, 'clReleaseContext', ofContext),
  );

  // Only OpenCL 2.2 has programs with destructors. program/claims.ts checks that later versions refuse this call.
  const ofPrograms = 'clSetProgramReleaseCallback';
  check(
    'program-destructor',
    ruled(ofPrograms, 'the platform, the device and the context', 'opencl-2.2 && platform-opencl-2.2+'),
    () => onRelease(fromSource(device, 'released-program', '\n'), ofPrograms, 'clReleaseProgram', ofContext),
  );

  check(
    'svm-free',
    ruled(
      'clEnqueueSVMFree',
      'the platform, the device, the context and the queue',
      'svm && platform-opencl-2.0+',
    ),
    () => {
      const queue = device.makeQueue('freeing-queue');
      const memory = device.call('clSVMAlloc', [device.context, 'CL_MEM_READ_WRITE', SMALL_BYTES, 0], {
        name: 'freed',
      });
      const args = [queue, 1, array('pointer', [memory]), null, null, ...NO_EVENTS];
      return expectAnswersInCallback(device, {
        questions: [[itself, 'CL_QUEUE_CONTEXT'], ...ofContext],
        give: (settings) => device.call('clEnqueueSVMFree', args, settings),
        trigger: (given): Call => device.call('clFinish', [queue], { after: [given] }),
        object: queue,
      });
    },
  );
});
