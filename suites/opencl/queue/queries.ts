// RUN: %{run} %s
import { advised, ANY_ERROR, checkObjects, eachDevice, refused, sweep } from 'infocheck';
import type { Answers, Expected, NamedCase } from 'infocheck';
import { placeOf } from '../support/places.ts';
import { sameList } from '../support/property-lists.ts';
import { bitsOf, isDefault, listOf, queueTables } from './support/tables.ts';

const tried = (situation: string, ...is: string[]): NamedCase => ({
  is,
  tries: ['clCreateCommandQueue', situation],
  covers: ['QUE-14'],
});
const ADVERTISED = 'properties that the device advertises';

const named: Record<string, NamedCase> = {
  plain: { is: [] },
  'null-list': tried('a NULL property list', 'from-a-list', 'NULL-list'),
  'empty-list': tried('an empty property list', 'from-a-list', 'bits-left-out'),
  'list-with-no-bits': tried('a property list with no bits', 'from-a-list'),
  'list-with-priority': tried('a priority hint', 'from-a-list', 'high-priority'),
  'list-with-throttle': tried('a throttle hint', 'from-a-list', 'low-throttle'),
  'through-extension': { is: ['through-the-extension', 'profiling'] },
  'in-last-family': tried(
    'a queue family that the device lists',
    'from-a-list',
    'in-the-last-family',
    'bits-left-out',
  ),
  'in-context-of-two-devices': tried("a context's second device", 'for-two-devices'),
  'on-device': tried('a device queue', 'from-a-list', 'on-the-device'),
  'on-device-with-size': tried('a device queue', 'from-a-list', 'profiling', 'on-the-device-with-a-size'),
};
for (const bits of ['profiling', 'out-of-order', 'out-of-order-profiling']) {
  named[bits] = tried(ADVERTISED, bits);
  named[`list-with-${bits}`] = tried(ADVERTISED, 'from-a-list', bits);
}

eachDevice('opencl/queue', (device) => {
  // OpenCL 2.x calls the size of a host queue unsupported, and does not say that asking for it fails.
  const error = device.has('opencl-3.0+ && !custom') ? 'CL_INVALID_COMMAND_QUEUE' : ANY_ERROR;
  const noSize = advised(refused(error), '!opencl-3.0+');
  // NULL is promised only where there are no device queues.
  const noDefault = advised(null, 'device-queues', { errorsToo: true });

  checkObjects(device, {
    object: 'queue',
    creation: 'clCreateCommandQueueWithProperties',
    nullHandle: ['CL_INVALID_COMMAND_QUEUE', 'CALL-24'],
    creationOnly: ['CL_QUEUE_PRIORITY_KHR', 'CL_QUEUE_THROTTLE_KHR'],
    covers: ['CALL-04'],
    counted: { retain: 'clRetainCommandQueue', make: (name) => device.makeQueue(name), covers: ['QUE-04'] },
    mustBe: {
      CL_QUEUE_CONTEXT: ['the context that it was made in', 'QUE-01'],
      CL_QUEUE_DEVICE: ['the device that it was made for', 'QUE-02'],
      CL_QUEUE_PROPERTIES: ['the bits that it was made with, or has been given since', 'QUE-03'],
      CL_QUEUE_PROPERTIES_ARRAY: ['the list that it was made with, if any', 'QUE-05', 'QUE-06', 'QUE-07'],
      CL_QUEUE_SIZE: ["a device queue's size, and an error for a host queue", 'QUE-08', 'QUE-09', 'QUE-10'],
      CL_QUEUE_DEVICE_DEFAULT: ['the default device queue, and NULL while there is none', 'QUE-11', 'OPT-05'],
      CL_QUEUE_FAMILY_INTEL: 'the family that it was made in',
      CL_QUEUE_INDEX_INTEL: 'the index that it was made with',
    },
    specimens: sweep(device, queueTables(device), {
      named,
      async ask({ handle, way, state, parts }) {
        const given = way.others?.(device) ?? {};
        const size = (): Expected =>
          given.CL_QUEUE_SIZE ?? device.reported('CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE');
        // The specifications of OpenCL 1.1 to 2.2 leave out the function that changes the bits.
        const unspecified = state.bits === way.bits ? 'false' : 'opencl-1.1+ && !opencl-3.0+';
        const answers: Answers = {
          CL_QUEUE_CONTEXT: parts.context,
          CL_QUEUE_DEVICE: (await placeOf(device, way)).own,
          CL_QUEUE_PROPERTIES: advised(bitsOf(way, state.bits), unspecified),
          CL_QUEUE_PROPERTIES_ARRAY: sameList(listOf(device, way)),
          CL_QUEUE_SIZE: way.onDevice ? size() : noSize,
          CL_QUEUE_DEVICE_DEFAULT: isDefault(way) ? parts.queue : noDefault,
          CL_QUEUE_FAMILY_INTEL: given.CL_QUEUE_FAMILY_INTEL,
          CL_QUEUE_INDEX_INTEL: given.CL_QUEUE_INDEX_INTEL,
        };
        return { handle, answers };
      },
    }),
  });
});
