/** The ways to make a command queue, each with what the queue must then answer. */
import { array, expect, param, unsupported } from 'infocheck';
import type { Answer, Call, FunctionName, Handle, OpenclDevice } from 'infocheck';
import { expectList } from './property-lists.ts';
import { isHeld } from './reference-counts.ts';
import { NOT_ASKED, refused, type Made } from './specimens.ts';

export const PROFILING = 'CL_QUEUE_PROFILING_ENABLE';
export const OUT_OF_ORDER = 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE';
export const DEVICE_QUEUE = `CL_QUEUE_ON_DEVICE|${OUT_OF_ORDER}`;
/** Where clCreateCommandQueueWithProperties exists. */
export const TAKES_LISTS = 'opencl-2.0+ && platform-opencl-2.0+';

const LARGEST_OBJECT = 256 * 2 ** 20;

type Entry = string | number;
type List = Entry[] | null;

interface QueueMakers {
  plain(): Made;
  fromBits(name: string, bits: Entry): Made;
  fromList(name: string, list: List, call?: FunctionName): Made;
  onDevice(name: string, list: Entry[]): Made;
  inFamily(name: string): Made;
  inSharedContext(name: string): Made;
}

function valueIn(list: List, property: string): Entry | undefined {
  return list?.includes(property) ? list[list.indexOf(property) + 1] : undefined;
}

export function queueWithList(
  device: OpenclDevice,
  name: string,
  list: List,
  context: Handle = device.context,
  call: FunctionName = 'clCreateCommandQueueWithProperties',
): Call {
  return device.call(call, [context, device, list && array('cl_queue_properties', list)], { name });
}

export function queueMakers(device: OpenclDevice): QueueMakers {
  const queue = (handle: Handle, bits: Entry, list: List, more: Made['answers'] = {}): Made => ({
    handle,
    answers: {
      CL_QUEUE_CONTEXT: device.context,
      CL_QUEUE_DEVICE: device,
      CL_QUEUE_REFERENCE_COUNT: isHeld,
      CL_QUEUE_PROPERTIES: bits,
      CL_QUEUE_PROPERTIES_ARRAY: (answer: Answer) => expectList(answer, list),
      // OpenCL 2.x names no error for it, and a custom device may choose its own.
      CL_QUEUE_SIZE: device.has('opencl-3.0+ && !custom') ? refused('CL_INVALID_COMMAND_QUEUE') : refused(),
      // Where there can be a default, queue/device-queues.ts follows its history.
      CL_QUEUE_DEVICE_DEFAULT: device.has('device-queues') === false ? null : NOT_ASKED,
      ...more,
    },
  });

  return {
    plain: () => queue(device.queue, 0, null, { CL_QUEUE_DEVICE_DEFAULT: null }),
    fromBits: (name, bits) => queue(device.makeQueue(name, bits), bits, null),
    fromList(name, list, call) {
      const handle = queueWithList(device, name, list, device.context, call);
      return queue(handle, valueIn(list, 'CL_QUEUE_PROPERTIES') ?? 0, list);
    },

    // A context may allow only one device queue, so each gets a context of its own.
    onDevice(name, list) {
      const bits = valueIn(list, 'CL_QUEUE_PROPERTIES') ?? 0;
      const given = valueIn(list, 'CL_QUEUE_SIZE');
      const size = given ?? device.reported('CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE');
      const bytes = Number(typeof size === 'object' ? size.value : size);
      if (bytes > LARGEST_OBJECT && param('full-size') !== 'true')
        unsupported('a queue of the preferred size needs --param full-size=true');
      const context = device.makeContext(`context-${name}`);
      const handle = queueWithList(device, name, list, context);
      return queue(handle, bits, list, {
        CL_QUEUE_CONTEXT: context,
        CL_QUEUE_SIZE: (answer: Answer) => expect(answer).to.equal(size),
      });
    },

    inFamily(name) {
      const families = device.reported('CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL').value;
      const { count } = families.at(-1) ?? unsupported('the device lists no queue family');
      const [family, index] = [families.length - 1, Math.max(Number(count) - 1, 0)];
      const list = ['CL_QUEUE_FAMILY_INTEL', family, 'CL_QUEUE_INDEX_INTEL', index, 0];
      const own = { CL_QUEUE_FAMILY_INTEL: family, CL_QUEUE_INDEX_INTEL: index };
      return queue(queueWithList(device, name, list), 0, list, own);
    },

    // The queue's device is not its context's first.
    inSharedContext(name) {
      const first = device.siblings[0] ?? unsupported('the platform has one device');
      const context = device.makeContext('with-two-devices', [first, device]);
      return queue(device.makeQueue(name, 0, context), 0, null, { CL_QUEUE_CONTEXT: context });
    },
  };
}
