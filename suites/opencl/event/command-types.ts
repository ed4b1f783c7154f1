// RUN: %{run} %s
import {
  array,
  check,
  eachDevice,
  expect,
  forEvery,
  out,
  struct,
  type Call,
  type Handle,
  type Input,
} from 'infocheck';
import { enqueue, SMALL_BYTES, smallBuffer, WORD, type CommandPlan } from '../support/commands.ts';

/** A command's type without `CL_COMMAND_`, the command, and the features with which it exists. */
type Row = [type: string, plan: CommandPlan, when?: string];

const ORIGIN = array('size_t', [0, 0, 0]);
const sizes = (...values: number[]): Input => array('size_t', values);

eachDevice('opencl/event', (device) => {
  /** The rows run in order. A row that is a function gets the call before it, such as a map to undo. */
  const checkTypes = (group: string, when: string, rows: () => (Row | ((previous: Call) => Row))[]): void =>
    check(
      `${group}/CL_EVENT_COMMAND_TYPE`,
      {
        rule: `The event of each command on ${group} reports that command's type.`,
        spec: 'event-command-type-table',
        when: `${when} && !custom`,
      },
      async () => {
        const queue = device.makeQueue(`queue-for-${group}`);
        let previous: Call = queue;
        const events: [type: string, call: Call, event: Handle][] = [];
        for (const row of rows()) {
          const [type, plan, feature = 'true'] = typeof row === 'function' ? row(previous) : row;
          if (!device.has(feature)) continue;
          const { call, event } = enqueue(device, queue, plan, { after: [previous], mayFail: true });
          events.push([`CL_COMMAND_${type}`, call, event]);
          previous = call;
        }
        await device.call('clFinish', [queue], { after: [previous] }).result();
        await forEvery(events, async ([type, call, event]) => {
          expect((await call.result()).status).to.equal('CL_SUCCESS');
          expect(await event.ask('CL_EVENT_COMMAND_TYPE')).to.equal(type);
        });
      },
    );

  checkTypes('buffers', 'opencl', () => {
    const [buffer, other] = [smallBuffer(device, 'commanded'), smallBuffer(device, 'commanded-too')];
    const rectangle = [ORIGIN, ORIGIN, sizes(4, 1, 1), 0, 0, 0, 0];
    return [
      ['READ_BUFFER', ['clEnqueueReadBuffer', [buffer, true, 0, 4, out('cl_uint')]]],
      ['MAP_BUFFER', ['clEnqueueMapBuffer', [buffer, true, 'CL_MAP_READ', 0, 4]]],
      (mapped) => ['UNMAP_MEM_OBJECT', ['clEnqueueUnmapMemObject', [buffer, mapped]]],
      ['MARKER', ['clEnqueueMarker', []]],
      [
        'READ_BUFFER_RECT',
        ['clEnqueueReadBufferRect', [buffer, true, ...rectangle, out('cl_uint')]],
        'opencl-1.1+',
      ],
      ['WRITE_BUFFER_RECT', ['clEnqueueWriteBufferRect', [buffer, true, ...rectangle, WORD]], 'opencl-1.1+'],
      ['COPY_BUFFER_RECT', ['clEnqueueCopyBufferRect', [buffer, other, ...rectangle]], 'opencl-1.1+'],
      ['FILL_BUFFER', ['clEnqueueFillBuffer', [buffer, WORD, 4, 0, 4]], 'opencl-1.2+'],
      [
        'MIGRATE_MEM_OBJECTS',
        ['clEnqueueMigrateMemObjects', [1, array('cl_mem', [buffer]), 0]],
        'opencl-1.2+',
      ],
      ['MARKER', ['clEnqueueMarkerWithWaitList', []], 'opencl-1.2+'],
      ['BARRIER', ['clEnqueueBarrierWithWaitList', []], 'opencl-1.2+'],
    ];
  });

  checkTypes('images', 'images', () => {
    const format = struct(['cl_uint', 'CL_RGBA'], ['cl_uint', 'CL_UNORM_INT8']);
    const [image, other] = ['commanded-image', 'commanded-image-too'].map((name) =>
      device.call('clCreateImage2D', [device.context, 'CL_MEM_READ_WRITE', format, 1, 1, 0, null], { name }),
    ) as [Call, Call];
    const buffer = smallBuffer(device, 'pixels');
    const pixel = [ORIGIN, sizes(1, 1, 1)];
    return [
      ['WRITE_IMAGE', ['clEnqueueWriteImage', [image, true, ...pixel, 0, 0, WORD]]],
      ['READ_IMAGE', ['clEnqueueReadImage', [image, true, ...pixel, 0, 0, out('cl_uint')]]],
      ['COPY_IMAGE', ['clEnqueueCopyImage', [image, other, ORIGIN, ...pixel]]],
      ['COPY_IMAGE_TO_BUFFER', ['clEnqueueCopyImageToBuffer', [image, buffer, ...pixel, 0]]],
      ['COPY_BUFFER_TO_IMAGE', ['clEnqueueCopyBufferToImage', [buffer, image, 0, ...pixel]]],
      [
        'FILL_IMAGE',
        ['clEnqueueFillImage', [image, array('cl_uint', [0, 0, 0, 0]), ...pixel]],
        'opencl-1.2+',
      ],
      ['MAP_IMAGE', ['clEnqueueMapImage', [image, true, 'CL_MAP_READ', ...pixel, out('size_t'), null]]],
      (mapped) => ['UNMAP_MEM_OBJECT', ['clEnqueueUnmapMemObject', [image, mapped]]],
    ];
  });

  checkTypes('shared-memory', 'svm && platform-opencl-2.0+', () => {
    const memory = device.call('clSVMAlloc', [device.context, 'CL_MEM_READ_WRITE', SMALL_BYTES, 0], {
      name: 'commanded-svm',
    });
    const list = array('pointer', [memory]);
    return [
      ['SVM_MEMFILL', ['clEnqueueSVMMemFill', [memory, WORD, 4, SMALL_BYTES]]],
      ['SVM_MEMCPY', ['clEnqueueSVMMemcpy', [true, memory, WORD, 4]]],
      ['SVM_MAP', ['clEnqueueSVMMap', [true, 'CL_MAP_READ', memory, 4]]],
      ['SVM_UNMAP', ['clEnqueueSVMUnmap', [memory]]],
      // Its type was left to the implementation before OpenCL 3.0.
      ['SVM_MIGRATE_MEM', ['clEnqueueSVMMigrateMem', [1, list, null, 0]], 'opencl-3.0+'],
    ];
  });
});
