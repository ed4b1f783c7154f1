// RUN: %{run} %s
import { array, checkObjects, eachDevice, unsupported, type Call, type Input, type Made } from 'infocheck';
import { NO_EVENTS } from '../support/calls.ts';

const BINARY = 'CL_SEMAPHORE_TYPE_BINARY_KHR';
const TYPE = ['CL_SEMAPHORE_TYPE_KHR', BINARY];

eachDevice('opencl/semaphore', (device) => {
  const when = 'cl_khr_semaphore && !custom';

  // Not every device must have binary semaphores. If the query for them fails, the creation is tried anyway.
  const create = async (name: string, list: Input[]): Promise<Call> => {
    const types = device.reported('CL_DEVICE_SEMAPHORE_TYPES_KHR', null).value;
    if (types && !types.includes(BINARY)) unsupported('it has no binary semaphores');
    const properties = array('cl_semaphore_properties_khr', list);
    const call = device.call('clCreateSemaphoreWithPropertiesKHR', [device.context, properties], { name });
    if (!types && !(await call.result()).succeeded) device.reported('CL_DEVICE_SEMAPHORE_TYPES_KHR');
    return call;
  };

  const semaphore = async (name: string, list: Input[], exported: string[] = []): Promise<Made> => ({
    handle: await create(name, list),
    answers: {
      CL_SEMAPHORE_CONTEXT_KHR: device.context,
      CL_SEMAPHORE_PROPERTIES_KHR: list,
      CL_SEMAPHORE_TYPE_KHR: BINARY,
      CL_SEMAPHORE_PAYLOAD_KHR: 0,
      CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: [device],
      CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: exported,
      CL_SEMAPHORE_EXPORTABLE_KHR: exported.length > 0,
    },
  });

  checkObjects(device, {
    object: 'semaphore',
    when,
    creation: 'clCreateSemaphoreWithPropertiesKHR',
    nullHandle: ['CL_INVALID_SEMAPHORE_KHR'],
    counted: { retain: 'clRetainSemaphoreKHR', make: (name) => create(name, [...TYPE, 0]) },
    mustBe: {
      CL_SEMAPHORE_CONTEXT_KHR: 'the context that it was made in',
      CL_SEMAPHORE_PROPERTIES_KHR: 'the list that it was made with',
      CL_SEMAPHORE_TYPE_KHR: 'the type that it was made as',
      CL_SEMAPHORE_PAYLOAD_KHR: '0 until it is signalled, and then 1',
      CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: 'the devices that can use it',
      CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: 'the handle types that it was made with',
      CL_SEMAPHORE_EXPORTABLE_KHR: 'true exactly if it was made with a handle type to export',
    },
    specimens: [
      { name: 'binary', description: 'a binary semaphore', make: (name) => semaphore(name, [...TYPE, 0]) },
      {
        name: 'with-device',
        when: 'cl_khr_semaphore-0.9.1+',
        make: (name) => semaphore(name, ['CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR', device, 0, ...TYPE, 0]),
      },
      {
        name: 'exportable',
        description: 'an exportable semaphore',
        when: 'cl_khr_external_semaphore',
        make(name) {
          const [handleType] = device.reported('CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR').value;
          if (!handleType) return unsupported('the device exports no semaphores');
          const list = [...TYPE, 'CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', handleType, 0, 0];
          return semaphore(name, list, [handleType]);
        },
      },
      {
        name: 'signalled',
        description: 'a signalled semaphore',
        async make(name) {
          const { handle, answers } = await semaphore(name, [...TYPE, 0]);
          const queue = device.makeQueue('signalling-queue');
          const args = [queue, 1, array('pointer', [handle]), null, ...NO_EVENTS];
          const signal = device.call('clEnqueueSignalSemaphoresKHR', args);
          return {
            handle: handle.after(device.call('clFinish', [queue], { after: [signal] })),
            madeBy: signal,
            answers: { ...answers, CL_SEMAPHORE_PAYLOAD_KHR: 1 },
          };
        },
      },
    ],
  });
});
