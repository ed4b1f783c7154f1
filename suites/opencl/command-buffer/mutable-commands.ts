// RUN: %{run} %s
import { array, constantValue, eachDevice, out, type Input } from 'infocheck';
import { commandBuffer, recordingQueue } from '../support/command-buffers.ts';
import { prepare } from '../support/launches.ts';
import { requiredSize } from '../support/programs.ts';
import { checkObjects, type Made } from '../support/specimens.ts';

const FIELDS = 'CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR';

interface Range {
  global: number[];
  offset?: number[];
  local?: number[];
}

eachDevice('opencl/mutable-command', (device) => {
  const recorded = async (
    name: string,
    properties: Input[] | null,
    { global, offset, local }: Range,
  ): Promise<Made> => {
    const queue = recordingQueue(device, name);
    const buffer = commandBuffer(device, name, queue, [
      'CL_COMMAND_BUFFER_FLAGS_KHR',
      'CL_COMMAND_BUFFER_MUTABLE_KHR',
      0,
    ]);
    const { kernel } = await prepare(device, { name: `kernel-of-${name}` });
    const list = properties && array('cl_command_properties_khr', properties);
    const sizes = [offset, global, local].map((size) => (size ? array('size_t', size) : null));
    const args = [buffer, null, list, kernel, global.length, ...sizes, 0, null, null, out('pointer')];
    const madeBy = device.call('clCommandNDRangeKernelKHR', args, { name: `command-${name}` });
    const zeros = global.map(() => 0);
    return {
      handle: madeBy.element(),
      madeBy,
      answers: {
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: queue,
        CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: buffer,
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: 'CL_COMMAND_NDRANGE_KERNEL',
        CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: properties ?? [],
        CL_MUTABLE_DISPATCH_KERNEL_KHR: kernel,
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: global.length,
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: offset ?? zeros,
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: global,
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: local ?? zeros,
      },
    };
  };

  checkObjects(device, {
    object: 'mutable-command',
    when: 'cl_khr_command_buffer_mutable_dispatch && compiler',
    creation: 'clCommandNDRangeKernelKHR',
    nullHandle: ['CL_INVALID_MUTABLE_COMMAND_KHR'],
    creationOnly: [Number(constantValue(FIELDS))],
    specimens: [
      { name: 'with-defaults', make: (name) => recorded(name, null, { global: [1] }) },
      {
        name: 'with-every-size',
        make: (name) => {
          const fields = device.reported('CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR').value.join('|') || 0;
          return recorded(name, [FIELDS, fields, 0], {
            global: [4, 3, 2],
            offset: [5, 6, 7],
            local: [1, 1, 1],
          });
        },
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
