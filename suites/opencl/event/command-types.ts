// RUN: %{run} %s
import { array, check, eachDevice, expect, expectStatus, forEvery, out, sizes } from 'infocheck';
import type { Call, OpenclDevice } from 'infocheck';
import { onePixel } from '../image/support/calls.ts';
import { enqueue, SMALL_BYTES, smallBuffer, WORD } from './support/commands.ts';
import type { Command, CommandPlan } from './support/commands.ts';

/** A command's type without `CL_COMMAND_`, its function and arguments, and the features with which it exists. */
type Row = [type: string, ...plan: CommandPlan, when?: string];

/** The rows run in order. A row that is a function gets the call before it, such as a map to undo. */
type Rows = (Row | ((previous: Call) => Row))[];

const ORIGIN = sizes(0, 0, 0);

function onBuffers(device: OpenclDevice): Rows {
  const [buffer, other] = [smallBuffer(device, 'commanded'), smallBuffer(device, 'commanded-too')];
  const area = [ORIGIN, ORIGIN, sizes(4, 1, 1), 0, 0, 0, 0];
  return [
    ['READ_BUFFER', 'clEnqueueReadBuffer', [buffer, true, 0, 4, out('cl_uint')]],
    ['MAP_BUFFER', 'clEnqueueMapBuffer', [buffer, true, 'CL_MAP_READ', 0, 4]],
    (mapped) => ['UNMAP_MEM_OBJECT', 'clEnqueueUnmapMemObject', [buffer, mapped]],
    ['MARKER', 'clEnqueueMarker', []],
    ['READ_BUFFER_RECT', 'clEnqueueReadBufferRect', [buffer, true, ...area, out('cl_uint')], 'opencl-1.1+'],
    ['WRITE_BUFFER_RECT', 'clEnqueueWriteBufferRect', [buffer, true, ...area, WORD], 'opencl-1.1+'],
    ['COPY_BUFFER_RECT', 'clEnqueueCopyBufferRect', [buffer, other, ...area], 'opencl-1.1+'],
    ['FILL_BUFFER', 'clEnqueueFillBuffer', [buffer, WORD, 4, 0, 4], 'opencl-1.2+'],
    ['MIGRATE_MEM_OBJECTS', 'clEnqueueMigrateMemObjects', [1, array('cl_mem', [buffer]), 0], 'opencl-1.2+'],
    ['MARKER', 'clEnqueueMarkerWithWaitList', [], 'opencl-1.2+'],
    ['BARRIER', 'clEnqueueBarrierWithWaitList', [], 'opencl-1.2+'],
  ];
}

function onImages(device: OpenclDevice): Rows {
  const [image, other] = [onePixel(device, 'commanded-image'), onePixel(device, 'commanded-image-too')];
  const buffer = smallBuffer(device, 'pixels');
  const pixel = [ORIGIN, sizes(1, 1, 1)];
  return [
    ['WRITE_IMAGE', 'clEnqueueWriteImage', [image, true, ...pixel, 0, 0, WORD]],
    ['READ_IMAGE', 'clEnqueueReadImage', [image, true, ...pixel, 0, 0, out('cl_uint')]],
    ['COPY_IMAGE', 'clEnqueueCopyImage', [image, other, ORIGIN, ...pixel]],
    ['COPY_IMAGE_TO_BUFFER', 'clEnqueueCopyImageToBuffer', [image, buffer, ...pixel, 0]],
    ['COPY_BUFFER_TO_IMAGE', 'clEnqueueCopyBufferToImage', [buffer, image, 0, ...pixel]],
    ['FILL_IMAGE', 'clEnqueueFillImage', [image, array('cl_uint', [0, 0, 0, 0]), ...pixel], 'opencl-1.2+'],
    ['MAP_IMAGE', 'clEnqueueMapImage', [image, true, 'CL_MAP_READ', ...pixel, out('size_t'), null]],
    (mapped) => ['UNMAP_MEM_OBJECT', 'clEnqueueUnmapMemObject', [image, mapped]],
  ];
}

function onSharedMemory(device: OpenclDevice): Rows {
  const args = [device.context, 'CL_MEM_READ_WRITE', SMALL_BYTES, 0];
  const memory = device.call('clSVMAlloc', args, { name: 'commanded-svm' });
  return [
    ['SVM_MEMFILL', 'clEnqueueSVMMemFill', [memory, WORD, 4, SMALL_BYTES]],
    ['SVM_MEMCPY', 'clEnqueueSVMMemcpy', [true, memory, WORD, 4]],
    ['SVM_MAP', 'clEnqueueSVMMap', [true, 'CL_MAP_READ', memory, 4]],
    ['SVM_UNMAP', 'clEnqueueSVMUnmap', [memory]],
    // Its type was left to the implementation before OpenCL 3.0.
    ['SVM_MIGRATE_MEM', 'clEnqueueSVMMigrateMem', [1, array('pointer', [memory]), null, 0], 'opencl-3.0+'],
  ];
}

const GROUPS = [
  ['buffers', '!custom', onBuffers],
  ['images', 'images && !custom', onImages],
  ['shared-memory', 'svm && platform-opencl-2.0+ && !custom', onSharedMemory],
] as const;

eachDevice('opencl/event', (device) => {
  for (const [group, when, rowsOf] of GROUPS) {
    const rule = `The event of each command on ${group} reports that command's type.`;
    check(`${group}/CL_EVENT_COMMAND_TYPE`, { rule, spec: 'event-command-type-table', when }, async () => {
      const queue = device.makeQueue(`queue-for-${group}`);
      const commands: (Command & { type: string })[] = [];
      const last = (): Call => commands.at(-1)?.call ?? queue;
      for (const row of rowsOf(device)) {
        const [type, name, args, feature = 'true'] = typeof row === 'function' ? row(last()) : row;
        if (device.has(feature))
          commands.push({
            type,
            ...enqueue(device, queue, [name, args], { after: [last()], mayFail: true }),
          });
      }
      await device.call('clFinish', [queue], { after: [last()] }).result();
      await forEvery(commands, async ({ type, call, event }) => {
        await expectStatus(call, 'CL_SUCCESS');
        expect(await event.ask('CL_EVENT_COMMAND_TYPE'), "on a command's event").to.equal(
          `CL_COMMAND_${type}`,
        );
      });
    });
  }
});
