/** The ways to make an event, and the operations on it. A command's event is finished, so no answer depends on a delay. */
import { ANY_ERROR, array, bytes, out } from 'infocheck';
import type { Call, Handle, History, ObjectTables, OpenclDevice, Operation } from 'infocheck';
import { OUT_OF_ORDER, PROFILING, TAKES_LISTS } from '../../queue/support/queues.ts';
import { bitField } from '../../support/calls.ts';
import { placeOf, PLACES, type Placed } from '../../support/places.ts';
import { AN_ERROR, copyWord, SMALL_BYTES, writeWord } from './commands.ts';

interface Way extends Placed {
  type: 'WRITE_BUFFER' | 'COPY_BUFFER' | 'USER';
  bits: string[];
  isFromList?: boolean;
  end?: 'clWaitForEvents' | 'user event';
}
type State = { status: string | number; hasLostQueue?: boolean };

export function eventTables(device: OpenclDevice, always: string[] = []): ObjectTables<Way, State> {
  async function make({ call, way, parts }: History<Way, State>): Promise<Handle> {
    const { context, own } = await placeOf(device, way);
    if (way.type === 'USER') return call('clCreateUserEvent', [context], { name: 'event' });
    const zeros = bytes(new Uint8Array(SMALL_BYTES));
    const buffer = call('clCreateBuffer', [context, 'CL_MEM_COPY_HOST_PTR', SMALL_BYTES, zeros], {
      name: 'buffer',
    });
    const bits = bitField([...way.bits, ...always]);
    const list = array('cl_queue_properties', ['CL_QUEUE_PROPERTIES', bits, 0]);
    const queue = (parts.queue = way.isFromList
      ? call('clCreateCommandQueueWithProperties', [context, own, list], { name: 'queue' })
      : device.makeQueue('queue', bits, context.after(buffer), own));
    const gate = way.end === 'user event' && call('clCreateUserEvent', [context]);
    const waitList = gate ? [1, array('pointer', [gate])] : [0, null];
    const [name, args] = way.type === 'COPY_BUFFER' ? copyWord(buffer) : writeWord(buffer);
    const event = call(name, [queue, ...args, ...waitList, out('pointer')], { name: 'command' }).element();
    if (gate) call('clSetUserEventStatus', [gate, 0]);
    if (way.end === 'clWaitForEvents') call(way.end, [1, array('pointer', [event])]);
    else call('clFinish', [queue]);
    return event;
  }

  const hasQueue = ({ hasLostQueue }: State, { type }: Way): boolean => type !== 'USER' && !hasLostQueue;
  const setting = (status: number): Operation<Way, State> => ({
    applies: (state) => state.status === 'CL_SUBMITTED',
    effect: { status },
    perform: ({ call, handle }) => call('clSetUserEventStatus', [handle, status]),
  });

  return {
    noun: always.length > 0 ? 'a profiled event' : 'an event',
    ways: {
      command: {
        'of-a-write': { type: 'WRITE_BUFFER' },
        'of-a-copy': { type: 'COPY_BUFFER' },
        'of-the-user': { type: 'USER', when: 'opencl-1.1+' },
      },
      queue: {
        'in-order': { bits: [] },
        'out-of-order': { bits: [OUT_OF_ORDER], when: 'out-of-order-queues' },
        'queue-from-a-list': { bits: [], isFromList: true, when: TAKES_LISTS },
        profiling: { bits: [PROFILING], when: 'profiling' },
      },
      end: {
        finished: {},
        'waited-for': { end: 'clWaitForEvents' },
        'held-by-a-user-event': { end: 'user event', when: 'opencl-1.1+' },
      },
      place: PLACES,
    },
    allows({ type, bits, isFromList, end }) {
      if (type === 'USER') return always.length + bits.length === 0 && !isFromList && !end;
      // The write blocks, so nothing could let it go.
      return !always.some((bit) => bits.includes(bit)) && (type === 'COPY_BUFFER' || end !== 'user event');
    },
    make,
    start: ({ type }) => ({ status: type === 'USER' ? 'CL_SUBMITTED' : 'CL_COMPLETE' }),
    operations: {
      complete: setting(0),
      fail: setting(AN_ERROR),
      'refused-second-status': {
        applies: ({ status }) => typeof status === 'number',
        perform: ({ call, handle }) => call('clSetUserEventStatus', [handle, -5], { gives: ANY_ERROR }),
      },
      'precede-another-command': {
        applies: hasQueue,
        perform({ call, handle, parts }) {
          const [name, args] = copyWord(parts.buffer as Call);
          call(name, [parts.queue as Call, ...args, 1, array('pointer', [handle]), null]);
          call('clFinish', [parts.queue as Call]);
        },
      },
      'release-its-queue-and-buffer': {
        applies: hasQueue,
        effect: { hasLostQueue: true },
        perform({ call, parts }) {
          call('clReleaseMemObject', [parts.buffer as Call]);
          call('clReleaseCommandQueue', [parts.queue as Call]);
        },
      },
    },
  };
}
