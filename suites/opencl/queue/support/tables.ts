/** The ways to make a queue, and the operations on it. */
import { array, out, unsupported } from 'infocheck';
import type { Call, History, Input, ObjectTables, OpenclDevice, Operation } from 'infocheck';
import { bitField, succeeds } from '../../support/calls.ts';
import { needsRoomFor } from '../../support/full-size.ts';
import { EVERY_PLACE, placeOf, type Placed } from '../../support/places.ts';
import { DEVICE_QUEUE, OUT_OF_ORDER, PROFILING, TAKES_LISTS } from './queues.ts';

export interface Way extends Placed {
  creation: string;
  bits: string[];
  /** The bits that make it a device queue. */
  onDevice?: string;
  /** Its properties besides the bits. */
  others?(device: OpenclDevice): Record<string, number>;
  list?: 'bits first' | 'no bits' | 'NULL';
}

type Queue = History<Way, { bits: string[] }>;

const WITH_LIST = 'clCreateCommandQueueWithProperties';
const DEFAULT_QUEUE = `${DEVICE_QUEUE}|CL_QUEUE_ON_DEVICE_DEFAULT`;
const sized = { when: 'device-queues', onDevice: DEVICE_QUEUE, others: () => ({ CL_QUEUE_SIZE: 8192 }) };

export const isDefault = ({ onDevice }: Way): boolean => onDevice === DEFAULT_QUEUE;
export const bitsOf = ({ onDevice }: Way, bits: string[]): string | 0 =>
  bits.concat(onDevice ?? []).join('|') || 0;

export function listOf(device: OpenclDevice, way: Way): Input[] | null {
  if (way.creation === 'clCreateCommandQueue' || way.list === 'NULL') return null;
  const bits = way.list === 'no bits' ? [] : ['CL_QUEUE_PROPERTIES', bitsOf(way, way.bits)];
  const others = Object.entries(way.others?.(device) ?? {}).flat();
  return way.list === 'bits first' ? [...bits, ...others, 0] : [...others, ...bits, 0];
}

function lastFamily(device: OpenclDevice): Record<string, number> {
  const families = device.reported('CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL').value;
  const { count } = families.at(-1) ?? unsupported('the device lists no queue family');
  return { CL_QUEUE_FAMILY_INTEL: families.length - 1, CL_QUEUE_INDEX_INTEL: Math.max(Number(count) - 1, 0) };
}

export function queueTables(device: OpenclDevice): ObjectTables<Way, Queue['state']> {
  async function create({ call, parts }: Queue, name: string, way: Way): Promise<Call> {
    const { context, devices, own } = await placeOf(device, way);
    if (way.onDevice && !way.others)
      needsRoomFor(device.reported('CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE').number);
    // A context may allow only one device queue, so each gets a context of its own.
    const platform = array('cl_context_properties', ['CL_CONTEXT_PLATFORM', device.platformHandle, 0]);
    const ownContext = [platform, devices.length, array('cl_device_id', devices), null, null];
    parts.context ??= way.onDevice ? call('clCreateContext', ownContext, { name: 'context' }) : context;
    const list = listOf(device, way);
    const properties =
      way.creation === 'clCreateCommandQueue'
        ? bitField(way.bits)
        : list && array('cl_queue_properties', list);
    // A driver may wrongly keep one default for the whole device.
    const apart = isDefault(way) && { ownProcess: parts.context.key };
    return call(way.creation, [parts.context, own, properties], { name, ...apart });
  }

  const onHost = (_: unknown, { onDevice }: Way): boolean => !onDevice;
  const markThen = (last: 'clFlush' | 'clFinish'): Operation<Way, Queue['state']> => ({
    applies: onHost,
    perform({ call, handle }) {
      call('clEnqueueMarker', [handle, out('pointer')]);
      call(last, [handle]);
    },
  });

  const toggle = (bit: string, when: string): Operation<Way, Queue['state']> => ({
    when,
    applies: (_, way) => !way.onDevice && !way.others,
    effect: ({ bits }) => ({ bits: bits.includes(bit) ? bits.filter((one) => one !== bit) : [...bits, bit] }),
    async perform({ call, handle, state }) {
      // After OpenCL 1.0 a driver may refuse, or have a gap in its dispatch table that a loader would jump to.
      const direct = !device.has('opencl-1.0');
      const change = call('clSetCommandQueueProperty', [handle, bit, !state.bits.includes(bit), null], {
        direct,
      });
      if (direct && !(await succeeds(change))) unsupported("a queue's properties cannot be changed");
    },
  });

  return {
    noun: 'a queue',
    ways: {
      creation: {
        'from-bits': { creation: 'clCreateCommandQueue' },
        'from-a-list': { creation: WITH_LIST, when: TAKES_LISTS },
        'through-the-extension': { creation: `${WITH_LIST}KHR`, when: 'cl_khr_create_command_queue' },
      },
      bits: {
        'in-order': { bits: [] },
        profiling: { bits: [PROFILING], when: 'profiling' },
        'out-of-order': { bits: [OUT_OF_ORDER], when: 'out-of-order-queues' },
        'out-of-order-profiling': {
          bits: [OUT_OF_ORDER, PROFILING],
          when: 'profiling && out-of-order-queues',
        },
      },
      properties: {
        'on-the-host': {},
        'high-priority': { when: 'cl_khr_priority_hints', others: () => ({ CL_QUEUE_PRIORITY_KHR: 1 }) },
        'low-throttle': { when: 'cl_khr_throttle_hints', others: () => ({ CL_QUEUE_THROTTLE_KHR: 4 }) },
        'both-hints': {
          when: 'cl_khr_priority_hints && cl_khr_throttle_hints',
          others: () => ({ CL_QUEUE_THROTTLE_KHR: 2, CL_QUEUE_PRIORITY_KHR: 4 }),
        },
        'in-the-last-family': { when: 'cl_intel_command_queue_families', others: lastFamily },
        'on-the-device': { when: 'device-queues', onDevice: DEVICE_QUEUE },
        'on-the-device-with-a-size': sized,
        'default-on-the-device': { ...sized, onDevice: DEFAULT_QUEUE },
      },
      list: {
        'bits-last': {},
        'bits-first': { list: 'bits first' },
        'bits-left-out': { list: 'no bits' },
        'NULL-list': { list: 'NULL' },
      },
      place: EVERY_PLACE,
    },
    allows({ creation, bits, onDevice, others, list }) {
      if (creation === 'clCreateCommandQueue') return !onDevice && !others && !list;
      if (onDevice && (creation !== WITH_LIST || bits.includes(OUT_OF_ORDER))) return false;
      if (list === 'bits first') return others !== undefined;
      return !list || (bits.length === 0 && !onDevice && (list === 'no bits' || !others));
    },
    make: (queue) => create(queue, 'queue', queue.way),
    start: ({ bits }) => ({ bits }),
    tellsApart: ({ bits }) => bits.toSorted(),
    operations: {
      'enqueue-and-flush': markThen('clFlush'),
      'enqueue-and-finish': markThen('clFinish'),
      'toggle-profiling': toggle(PROFILING, 'profiling'),
      'toggle-the-order': toggle(OUT_OF_ORDER, 'out-of-order-queues'),
      'make-and-release-another': {
        when: `${TAKES_LISTS} && profiling`,
        applies: onHost,
        async perform(queue) {
          const { contextOf, isAnotherContext, bits } = queue.way;
          const way = { contextOf, isAnotherContext, creation: WITH_LIST, bits: bits[0] ? [] : [PROFILING] };
          queue.call('clReleaseCommandQueue', [await create(queue, 'another-queue', way)]);
        },
      },
      retain: {
        applies: (_, way) => !isDefault(way),
        perform: ({ call, handle }) => call('clRetainCommandQueue', [handle]),
      },
    },
  };
}
