// RUN: %{run} %s
import { array, checkObjects, eachDevice, out, sizes, type Input, type Made } from 'infocheck';
import { prepare } from '../kernel/support/launches.ts';
import { requiredSize } from '../kernel/support/sources.ts';
import { bitField } from '../support/calls.ts';
import { commandBuffer, FLAGS } from './support/calls.ts';

const FIELDS = 'CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR';

type Range = { global: number[]; offset?: number[]; local?: number[] };

eachDevice('opencl/mutable-command', (device) => {
  const recorded = async (
    name: string,
    list: Input[] | null,
    { global, offset, local }: Range,
  ): Promise<Made> => {
    const { buffer, queue } = commandBuffer(device, name, [FLAGS, 'CL_COMMAND_BUFFER_MUTABLE_KHR', 0]);
    const { kernel } = await prepare(device, { name: `kernel-of-${name}` });
    const start = [buffer, null, list && array('cl_command_properties_khr', list), kernel, global.length];
    const extents = [offset, global, local].map((size) => (size ? sizes(...size) : null));
    const args = [...start, ...extents, 0, null, null, out('pointer')];
    const madeBy = device.call('clCommandNDRangeKernelKHR', args, { name: `command-${name}` });
    return {
      handle: madeBy.element(),
      madeBy,
      answers: {
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: queue,
        CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: buffer,
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: 'CL_COMMAND_NDRANGE_KERNEL',
        CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: list ?? [],
        CL_MUTABLE_DISPATCH_KERNEL_KHR: kernel,
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: global.length,
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: offset ?? global.map(() => 0),
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: global,
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: local ?? global.map(() => 0),
      },
    };
  };
  const updatable = (): Input =>
    bitField(device.reported('CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR').value);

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
      CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: 'the recorded offset, or zeros for none',
      CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: 'the recorded global size',
      CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: 'the recorded local size, or zeros for none',
    },
    specimens: [
      { name: 'with-defaults', make: (name) => recorded(name, null, { global: [1] }) },
      {
        name: 'with-every-size',
        make: (name) =>
          recorded(name, [FIELDS, updatable(), 0], {
            global: [4, 3, 2],
            offset: [5, 6, 7],
            local: [1, 1, 1],
          }),
      },
      {
        name: 'in-two-dimensions',
        make: (name) =>
          recorded(name, [FIELDS, 0, 0], {
            global: [8, 6],
            offset: [1, 0],
            local: requiredSize(device).slice(0, 2),
          }),
      },
    ],
  });
});
