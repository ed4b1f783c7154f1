// RUN: %{run} %s
import {
  advised,
  allOf,
  ANY_ERROR,
  array,
  checkObjects,
  eachDevice,
  NOT_ASKED,
  refused,
  show,
  unsupported,
} from 'infocheck';
import type { Answers, Handle, Input, Made, Specimen } from 'infocheck';
import { needsRoomFor } from '../support/full-size.ts';
import { sameList } from '../support/property-lists.ts';
import { DEVICE_QUEUE, OUT_OF_ORDER, PROFILING, queueWithList, TAKES_LISTS } from './support/queues.ts';

const PROPERTIES = 'CL_QUEUE_PROPERTIES';
const HIGH_PRIORITY = ['CL_QUEUE_PRIORITY_KHR', 1];
const LOW_THROTTLE = ['CL_QUEUE_THROTTLE_KHR', 4];

const ADVERTISED_BITS = 'properties that the device advertises';
const ADVERTISED: [name: string, bits: string, when: string][] = [
  ['profiling', PROFILING, 'profiling'],
  ['out-of-order', OUT_OF_ORDER, 'out-of-order-queues'],
  ['out-of-order-profiling', `${OUT_OF_ORDER}|${PROFILING}`, 'profiling && out-of-order-queues'],
];

const valueIn = (list: Input[] | null, property: string): Input | undefined =>
  list?.includes(property) ? list[list.indexOf(property) + 1] : undefined;

eachDevice('opencl/queue', (device) => {
  const queue = (handle: Handle, list: Input[] | null, more: Answers = {}): Made => ({
    handle,
    answers: {
      CL_QUEUE_CONTEXT: device.context,
      CL_QUEUE_DEVICE: device,
      CL_QUEUE_PROPERTIES: valueIn(list, PROPERTIES) ?? 0,
      CL_QUEUE_PROPERTIES_ARRAY: sameList(list),
      // OpenCL 2.x calls it unsupported, and does not say that it fails.
      CL_QUEUE_SIZE: advised(
        refused(device.has('opencl-3.0+ && !custom') ? 'CL_INVALID_COMMAND_QUEUE' : ANY_ERROR),
        '!opencl-3.0+',
      ),
      // Where there can be a default device queue, device-queue/device-queues.ts checks this query.
      CL_QUEUE_DEVICE_DEFAULT: device.has('device-queues') === false ? null : NOT_ASKED,
      ...more,
    } as Answers,
  });

  const fromList = (name: string, list: Input[] | null, situation: string, when?: string): Specimen => ({
    name,
    description: `a queue made with the property list ${show(list)}`,
    when: allOf(TAKES_LISTS, when),
    tries: ['clCreateCommandQueue', situation],
    make: () => queue(queueWithList(device, name, list), list),
  });

  // A context may allow only one device queue, so each gets a context of its own.
  const onDevice = (name: string, list: Input[]): Specimen => ({
    ...fromList(name, list, 'a device queue', 'device-queues'),
    covers: ['QUE-14'],
    make: () => {
      const given = valueIn(list, 'CL_QUEUE_SIZE') as number | undefined;
      if (!given) needsRoomFor(device.reported('CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE').number);
      const context = device.makeContext(`context-${name}`);
      const size = given ?? device.reported('CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE');
      return queue(queueWithList(device, name, list, context), list, {
        CL_QUEUE_CONTEXT: context,
        CL_QUEUE_SIZE: size,
      });
    },
  });

  const specimens: Specimen[] = [
    {
      name: 'plain',
      description: 'a queue made without properties',
      // NULL is promised only where there are no device queues.
      make: () =>
        queue(device.queue, null, {
          CL_QUEUE_DEVICE_DEFAULT: advised(null, 'device-queues', { errorsToo: true }),
        }),
    },
    fromList('null-list', null, 'a NULL property list'),
    fromList('empty-list', [0], 'an empty property list'),
    fromList('list-with-no-bits', [PROPERTIES, 0, 0], 'a property list with no bits'),
    ...ADVERTISED.flatMap(([name, bits, when]): Specimen[] => [
      {
        name,
        description: `a queue made with ${bits}`,
        when,
        tries: ['clCreateCommandQueue', ADVERTISED_BITS],
        covers: ['QUE-14'],
        make: () => queue(device.makeQueue(name, bits), null, { CL_QUEUE_PROPERTIES: bits }),
      },
      { ...fromList(`list-with-${name}`, [PROPERTIES, bits, 0], ADVERTISED_BITS, when), covers: ['QUE-14'] },
    ]),
    fromList(
      'list-with-priority',
      [...HIGH_PRIORITY, PROPERTIES, 0, 0],
      'a priority hint',
      'cl_khr_priority_hints',
    ),
    fromList(
      'list-with-throttle',
      [...LOW_THROTTLE, PROPERTIES, 0, 0],
      'a throttle hint',
      'cl_khr_throttle_hints',
    ),
    {
      name: 'through-extension',
      description: 'a queue made by clCreateCommandQueueWithPropertiesKHR',
      when: 'cl_khr_create_command_queue && profiling',
      make: (name) => {
        const list = [PROPERTIES, PROFILING, 0];
        const args = [device.context, device, array('cl_queue_properties', list)];
        return queue(device.call('clCreateCommandQueueWithPropertiesKHR', args, { name }), list);
      },
    },
    {
      name: 'in-last-family',
      tries: ['clCreateCommandQueue', 'a queue family that the device lists'],
      when: `${TAKES_LISTS} && cl_intel_command_queue_families`,
      make: (name) => {
        const families = device.reported('CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL').value;
        const { count } = families.at(-1) ?? unsupported('the device lists no queue family');
        const own = {
          CL_QUEUE_FAMILY_INTEL: families.length - 1,
          CL_QUEUE_INDEX_INTEL: Math.max(Number(count) - 1, 0),
        };
        const list = [...Object.entries(own).flat(), 0];
        return queue(queueWithList(device, name, list), list, own);
      },
    },
    {
      name: 'in-context-of-two-devices',
      description: "a queue on its context's second device",
      tries: ['clCreateCommandQueue', "a context's second device"],
      make: (name) => {
        const context = device.makeContext('with-two-devices', [device.sibling, device]);
        return queue(device.makeQueue(name, 0, context), null, { CL_QUEUE_CONTEXT: context });
      },
    },
    onDevice('on-device', [PROPERTIES, DEVICE_QUEUE, 0]),
    onDevice('on-device-with-size', ['CL_QUEUE_SIZE', 8192, PROPERTIES, `${DEVICE_QUEUE}|${PROFILING}`, 0]),
  ];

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
      CL_QUEUE_PROPERTIES: ['the bits that it was made with', 'QUE-03'],
      CL_QUEUE_PROPERTIES_ARRAY: ['the list that it was made with, if any', 'QUE-05', 'QUE-06', 'QUE-07'],
      CL_QUEUE_SIZE: ["a device queue's size, and an error for a host queue", 'QUE-08', 'QUE-09', 'QUE-10'],
      CL_QUEUE_DEVICE_DEFAULT: ['NULL while there is no default device queue', 'QUE-11', 'OPT-05'],
      CL_QUEUE_FAMILY_INTEL: 'the family that it was made in',
      CL_QUEUE_INDEX_INTEL: 'the index that it was made with',
    },
    specimens,
  });
});
