// RUN: %{run} %s
import { array, checkObjects, eachDevice, out, sizes, struct, sweep, unsupported } from 'infocheck';
import type { Call, Handle, History, Input, ObjectTables, Operation } from 'infocheck';
import { prepare } from '../kernel/support/launches.ts';
import { requiredSize } from '../kernel/support/sources.ts';
import { bitField, NO_EVENTS } from '../support/calls.ts';
import { sameList } from '../support/property-lists.ts';
import { FLAGS, MUTABLE, recordingQueue } from './support/calls.ts';

const FIELDS = 'CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR';

type Range = { global?: number[]; offset?: number[]; local?: number[] };
type Way = { range: State; list(): Input[] | null; isFixed?: boolean };
type State = Range & { global: number[]; isFinalized?: boolean };

const extentsOf = ({ offset, global, local }: Range): Input[] =>
  [offset, global, local].map((size) => (size ? sizes(...size) : null));

eachDevice('opencl/mutable-command', (device) => {
  const updatable = (): string[] => device.reported('CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR').value;
  const kernelFor = async (name: string): Promise<Handle> =>
    (await prepare(device, { name: `kernel-of-${name}` })).kernel;

  async function record(
    { call, parts }: History<Way, State>,
    name: string,
    list: Input[] | null,
    range: State,
  ): Promise<Call> {
    const start = [
      parts.buffer as Call,
      null,
      list && array('cl_command_properties_khr', list),
      await kernelFor(name),
    ];
    const args = [...start, range.global.length, ...extentsOf(range), ...NO_EVENTS, out('pointer')];
    return call('clCommandNDRangeKernelKHR', args, { name });
  }

  const update = (field: string, change: (state: State) => Range): Operation<Way, State> => ({
    when: 'cl_khr_command_buffer_mutable_dispatch-0.9.2+',
    applies: ({ isFinalized }, { isFixed }) => isFinalized === true && !isFixed,
    effect: change,
    perform({ call, handle, parts, state }) {
      if (!updatable().includes(`CL_MUTABLE_DISPATCH_${field}_KHR`))
        unsupported('the device cannot update it');
      // A cl_mutable_dispatch_config_khr, whose type is 0, that changes no argument.
      const counts = [0, 0, 0, state.global.length].map((count): [string, Input] => ['cl_uint', count]);
      const lists = [null, null, null, ...extentsOf(change(state))].map((list): [string, Input] => [
        'pointer',
        list,
      ]);
      const config = struct(['pointer', handle], ...counts, ...lists);
      call('clUpdateMutableCommandsKHR', [
        parts.buffer as Call,
        1,
        array('cl_uint', [0]),
        array('pointer', [config]),
      ]);
    },
  });

  const commands: ObjectTables<Way, State> = {
    noun: 'a mutable command',
    ways: {
      range: {
        'global-size-alone': { range: { global: [1] } },
        'with-an-offset': { range: { global: [6, 2], offset: [0, 9] } },
        'two-dimensions': {
          range: { global: [8, 6], offset: [1, 0], local: requiredSize(device).slice(0, 2) },
        },
        'three-dimensions': { range: { global: [4, 3, 2], offset: [5, 6, 7], local: [1, 1, 1] } },
      },
      list: {
        'NULL-list': { list: () => null },
        'empty-list': { list: () => [0] },
        'all-updatable': { list: () => [FIELDS, bitField(updatable()), 0] },
        'none-updatable': { list: () => [FIELDS, 0, 0], isFixed: true },
      },
    },
    async make(command) {
      const flags = array('cl_command_buffer_properties_khr', [FLAGS, MUTABLE, 0]);
      const queues = array('cl_command_queue', [recordingQueue(device)]);
      command.call('clCreateCommandBufferKHR', [1, queues, flags], { name: 'buffer' });
      return (await record(command, 'command', command.way.list(), command.state)).element();
    },
    start: ({ range }) => range,
    tellsApart: ({ isFinalized }) => isFinalized === true,
    operations: {
      'record-another': {
        applies: ({ isFinalized }) => !isFinalized,
        perform: (command) => record(command, 'another-command', null, { global: [3, 5, 7] }),
      },
      finalize: {
        applies: ({ isFinalized }) => !isFinalized,
        effect: { isFinalized: true },
        perform: ({ call, parts }) => call('clFinalizeCommandBufferKHR', [parts.buffer as Call]),
      },
      'update-the-offset': update('GLOBAL_OFFSET', ({ global }) => ({
        offset: global.map((size) => size + 10),
      })),
      'update-the-global-size': update('GLOBAL_SIZE', ({ global }) => ({
        global: global.map((size) => 2 * size),
      })),
      'update-the-local-size': update('LOCAL_SIZE', ({ global }) => ({ local: global.map(() => 1) })),
    },
  };

  checkObjects(device, {
    object: 'mutable-command',
    when: 'cl_khr_command_buffer_mutable_dispatch && compiler',
    creation: 'clCommandNDRangeKernelKHR',
    nullHandle: ['CL_INVALID_MUTABLE_COMMAND_KHR'],
    creationOnly: [FIELDS],
    mustBe: {
      CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: 'the queue of its command buffer',
      CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: 'the command buffer that it was recorded in',
      CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: 'the type of the recorded command',
      CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: 'the list that it was recorded with',
      CL_MUTABLE_DISPATCH_KERNEL_KHR: 'the recorded kernel',
      CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: 'the recorded number of dimensions',
      CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: 'the latest offset, or zeros for none',
      CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: 'the latest global size',
      CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: 'the latest local size, or zeros for none',
    },
    specimens: sweep(device, commands, {
      named: {
        'with-defaults': { is: [] },
        'with-empty-properties': {
          is: ['empty-list'],
          tries: ['clCommandNDRangeKernelKHR', 'an empty property list'],
        },
        'with-every-size': { is: ['three-dimensions', 'all-updatable'] },
        'in-two-dimensions': { is: ['two-dimensions', 'none-updatable'] },
      },
      ask: async ({ handle, way, parts, state: { global, offset, local } }) => ({
        handle,
        answers: {
          CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: recordingQueue(device),
          CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: parts.buffer,
          CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: 'CL_COMMAND_NDRANGE_KERNEL',
          CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: sameList(way.list()),
          CL_MUTABLE_DISPATCH_KERNEL_KHR: await kernelFor('command'),
          CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: global.length,
          CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: offset ?? global.map(() => 0),
          CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: global,
          CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: local ?? global.map(() => 0),
        },
      }),
    }),
  });
});
