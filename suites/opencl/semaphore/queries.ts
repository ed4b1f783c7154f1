// RUN: %{run} %s
import { array, checkObjects, eachDevice, sweep, unsupported } from 'infocheck';
import type { Call, Handle, History, Input, ObjectTables, Operation } from 'infocheck';
import { NO_EVENTS } from '../support/calls.ts';
import { placeOf, PLACES, type Placed } from '../support/places.ts';

const BINARY = 'CL_SEMAPHORE_TYPE_BINARY_KHR';
const TYPE = ['CL_SEMAPHORE_TYPE_KHR', BINARY];

type Way = Placed & { namesDevice?: boolean; isExportable?: boolean; hasTypeLast?: boolean };
type State = { payload: number };

eachDevice('opencl/semaphore', (device) => {
  // Not every device must have binary semaphores. If the query for them fails, the creation is tried anyway.
  async function create(
    call: History<Way>['call'],
    name: string,
    context: Handle,
    list: Input[],
  ): Promise<Call> {
    const types = device.reported('CL_DEVICE_SEMAPHORE_TYPES_KHR', null).value;
    if (types && !types.includes(BINARY)) unsupported('it has no binary semaphores');
    const properties = array('cl_semaphore_properties_khr', list);
    const creation = call('clCreateSemaphoreWithPropertiesKHR', [context, properties], { name });
    if (!types && !(await creation.result()).succeeded) device.reported('CL_DEVICE_SEMAPHORE_TYPES_KHR');
    return creation;
  }

  const handleType = (): string =>
    device.reported('CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR').value[0] ??
    unsupported('the device exports no semaphores');

  function listOf({ namesDevice, isExportable, hasTypeLast }: Way, own: Handle): Input[] {
    const others = [
      ...(namesDevice ? ['CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR', own, 0] : []),
      ...(isExportable ? ['CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', handleType(), 0] : []),
    ];
    return hasTypeLast ? [...others, ...TYPE, 0] : [...TYPE, ...others, 0];
  }

  const bringingTo = (payload: number, command: string): Operation<Way, State> => ({
    applies: (state) => state.payload !== payload,
    effect: { payload },
    async perform({ call, handle, way }) {
      const { context, own } = await placeOf(device, way);
      const queue = device.makeQueue('queue', 0, context, own);
      call(command, [queue, 1, array('pointer', [handle]), null, ...NO_EVENTS]);
      call('clFinish', [queue]);
    },
  });

  const semaphores: ObjectTables<Way, State> = {
    noun: 'a semaphore',
    ways: {
      device: { 'no-device-list': {}, 'device-list': { namesDevice: true, when: 'cl_khr_semaphore-0.9.1+' } },
      export: { internal: {}, exportable: { isExportable: true, when: 'cl_khr_external_semaphore' } },
      order: { 'type-first': {}, 'type-last': { hasTypeLast: true } },
      place: PLACES,
    },
    allows: (way) =>
      way.namesDevice || (way.contextOf === 'one device' && (way.isExportable || !way.hasTypeLast)),
    async make({ call, way }) {
      const { context, own } = await placeOf(device, way);
      return create(call, 'semaphore', context, listOf(way, own));
    },
    start: () => ({ payload: 0 }),
    operations: {
      signal: bringingTo(1, 'clEnqueueSignalSemaphoresKHR'),
      wait: bringingTo(0, 'clEnqueueWaitSemaphoresKHR'),
    },
  };

  checkObjects(device, {
    object: 'semaphore',
    when: 'cl_khr_semaphore && !custom',
    creation: 'clCreateSemaphoreWithPropertiesKHR',
    nullHandle: ['CL_INVALID_SEMAPHORE_KHR'],
    counted: {
      retain: 'clRetainSemaphoreKHR',
      make: (name) => create(device.call.bind(device), name, device.context, [...TYPE, 0]),
    },
    mustBe: {
      CL_SEMAPHORE_CONTEXT_KHR: 'the context that it was made in',
      CL_SEMAPHORE_PROPERTIES_KHR: 'the list that it was made with',
      CL_SEMAPHORE_TYPE_KHR: 'the type that it was made as',
      CL_SEMAPHORE_PAYLOAD_KHR: '1 from a signal until the wait for it, and otherwise 0',
      CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: 'the devices that can use it',
      CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: 'the handle types that it was made with',
      CL_SEMAPHORE_EXPORTABLE_KHR: 'true exactly if it was made with a handle type to export',
    },
    specimens: sweep(device, semaphores, {
      named: {
        binary: { is: [] },
        'with-device': { is: ['device-list', 'type-last'] },
        exportable: { is: ['exportable'] },
        signalled: { is: ['signal'] },
      },
      async ask({ handle, way, state }) {
        const { context, own } = await placeOf(device, way);
        const answers = {
          CL_SEMAPHORE_CONTEXT_KHR: context,
          CL_SEMAPHORE_PROPERTIES_KHR: listOf(way, own),
          CL_SEMAPHORE_TYPE_KHR: BINARY,
          CL_SEMAPHORE_PAYLOAD_KHR: state.payload,
          CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: [own],
          CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: way.isExportable ? [handleType()] : [],
          CL_SEMAPHORE_EXPORTABLE_KHR: way.isExportable === true,
        };
        return { handle, answers };
      },
    }),
  });
});
