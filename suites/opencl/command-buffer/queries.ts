// RUN: %{run} %s
import { ANY_ANSWER, anyOf, array, checkObjects, eachDevice, sizes, sweep, unsupported } from 'infocheck';
import type { Answers, Call, Expected, History, Input, ObjectTables } from 'infocheck';
import { prepare } from '../kernel/support/launches.ts';
import { bitField, NO_EVENTS } from '../support/calls.ts';
import { placeOf, PLACES, type Placed } from '../support/places.ts';
import { sameList } from '../support/property-lists.ts';
import { preferably } from '../support/warnings.ts';
import { commandBufferOn, FLAGS, MUTABLE, recordingQueue, requiredQueueBits } from './support/calls.ts';

const SIMULTANEOUS = 'CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR';
const MUTABLE_DISPATCH = 'cl_khr_command_buffer_mutable_dispatch';
const MULTI_DEVICE = 'cl_khr_command_buffer_multi_device';

type Way = Placed & { list: Input[] | null; queues: string[] };
type State = { stage: 'empty' | 'recorded' | 'finalized' | 'run'; hasKernel?: boolean };

const isRecording = ({ stage }: State): boolean => stage === 'empty' || stage === 'recorded';

/** Unlike those of other objects, its list is not said to keep its order. */
const samePairs = (list: Input[]): Expected =>
  list.length === 5 ? preferably(list, [...list.slice(2, 4), ...list.slice(0, 2), 0]) : sameList(list);

eachDevice('opencl/command-buffer', (device) => {
  function needs(offered: string[], capability: string): void {
    if (!offered.includes(`CL_COMMAND_BUFFER_${capability}_KHR`)) unsupported('the device does not offer it');
  }

  /** Gives the count and the list of new queues. */
  async function makeQueues({ call, way }: History<Way, State>): Promise<Input[]> {
    const { context, own } = await placeOf(device, way);
    const args = [context, own, bitField(requiredQueueBits(device))];
    const queues = way.queues.map((name) => call('clCreateCommandQueue', args, { name }));
    return [queues.length, array('cl_command_queue', queues)];
  }

  const commandBuffers: ObjectTables<Way, State> = {
    noun: 'a command buffer',
    ways: {
      list: {
        'NULL-list': { list: null },
        'empty-list': { list: [0] },
        'no-flags': { list: [FLAGS, 0, 0] },
        simultaneous: { list: [FLAGS, SIMULTANEOUS, 0] },
        mutable: { list: [FLAGS, MUTABLE, 0], when: MUTABLE_DISPATCH },
        'flags-last': {
          list: ['CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR', 0, FLAGS, MUTABLE, 0],
          when: `${MUTABLE_DISPATCH}-0.9.1+`,
        },
      },
      queues: {
        'one-queue': { queues: ['queue'] },
        'two-queues': { queues: ['queue', 'second-queue'], when: MULTI_DEVICE },
      },
      place: PLACES,
    },
    async make(buffer) {
      const { list, queues } = buffer.way;
      const offered = device.reported('CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR', []).value;
      if (list?.includes(SIMULTANEOUS)) needs(offered, 'CAPABILITY_SIMULTANEOUS_USE');
      if (queues.length > 1) needs(offered, 'CAPABILITY_MULTIPLE_QUEUE');
      const properties = list && array('cl_command_buffer_properties_khr', list);
      return buffer.call('clCreateCommandBufferKHR', [...(await makeQueues(buffer)), properties], {
        name: 'command-buffer',
      });
    },
    start: () => ({ stage: 'empty' }),
    operations: {
      record: {
        when: 'compiler',
        applies: ({ stage }, way) =>
          stage === 'empty' &&
          way.queues.length === 1 &&
          way.contextOf === 'one device' &&
          !way.isAnotherContext,
        effect: { stage: 'recorded', hasKernel: true },
        async perform({ call, handle }) {
          const { kernel } = await prepare(device, { name: 'recorded-kernel' });
          const range = [1, null, sizes(1), sizes(1)];
          call('clCommandNDRangeKernelKHR', [handle, null, null, kernel, ...range, ...NO_EVENTS, null]);
        },
      },
      finalize: {
        applies: isRecording,
        effect: { stage: 'finalized' },
        perform: ({ call, handle }) => call('clFinalizeCommandBufferKHR', [handle]),
      },
      run: {
        applies: (state) => state.hasKernel === true && !isRecording(state),
        effect: { stage: 'run' },
        perform({ call, handle, parts }) {
          call('clEnqueueCommandBufferKHR', [0, null, handle, ...NO_EVENTS]);
          call('clFinish', [parts.queue as Call]);
        },
      },
      remap: {
        when: MULTI_DEVICE,
        applies: ({ stage }) => stage !== 'run',
        effect: {},
        async perform(buffer) {
          // A platform may answer although only its devices list the extension.
          const offered = await device.platformHandle.ask('CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR');
          needs(offered.succeeded ? offered.value : [], 'PLATFORM_REMAP_QUEUES');
          const args = [buffer.handle, false, ...(await makeQueues(buffer)), 0, null, null];
          buffer.handle = buffer.call('clRemapCommandBufferKHR', args, { name: 'remapped' });
        },
      },
    },
  };

  checkObjects(device, {
    object: 'command-buffer',
    when: 'cl_khr_command_buffer',
    creation: 'clCreateCommandBufferKHR',
    nullHandle: ['CL_INVALID_COMMAND_BUFFER_KHR'],
    creationOnly: [FLAGS],
    counted: {
      retain: 'clRetainCommandBufferKHR',
      make: (name) => commandBufferOn(device, name, recordingQueue(device), null),
    },
    mustBe: {
      CL_COMMAND_BUFFER_NUM_QUEUES_KHR: 'the number of queues that it was made with',
      CL_COMMAND_BUFFER_QUEUES_KHR: 'the queues that it was made with',
      CL_COMMAND_BUFFER_CONTEXT_KHR: 'the context of its queues',
      CL_COMMAND_BUFFER_STATE_KHR: 'the recording state until it is finalized, and then the executable state',
      CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: 'the list that it was made with',
    },
    specimens: sweep(device, commandBuffers, {
      named: {
        'without-properties': { is: [] },
        'with-no-flags': { is: ['no-flags', 'in-another-context'] },
        'for-simultaneous-use': { is: ['simultaneous'] },
        'with-empty-properties': {
          is: ['empty-list'],
          tries: ['clCreateCommandBufferKHR', 'an empty property list'],
        },
        finalized: { is: ['finalize'] },
      },
      async ask({ handle, way, state, parts }) {
        // Early revisions have a pending state, which a driver may leave a moment after clFinish returns.
        const mayBePending = state.stage === 'run' && !device.has('cl_khr_command_buffer-0.9.8+');
        const stateName = `CL_COMMAND_BUFFER_STATE_${isRecording(state) ? 'RECORDING' : 'EXECUTABLE'}_KHR`;
        const list = way.list ? samePairs(way.list) : anyOf([], [0]);
        const answers: Answers = {
          CL_COMMAND_BUFFER_NUM_QUEUES_KHR: way.queues.length,
          CL_COMMAND_BUFFER_QUEUES_KHR: way.queues.map((name) => parts[name]),
          CL_COMMAND_BUFFER_CONTEXT_KHR: (await placeOf(device, way)).context,
          CL_COMMAND_BUFFER_STATE_KHR: mayBePending ? ANY_ANSWER : stateName,
          CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: parts.remapped ? ANY_ANSWER : list,
        };
        return { handle, answers };
      },
    }),
  });
});
