/** Enqueues commands for the sake of their events. */
import { array, bytes, out } from 'infocheck';
import type { Call, CallSettings, FunctionName, Handle, Input, OpenclDevice } from 'infocheck';

export const SMALL_BYTES = 256;
/** An execution status that ends a command: CL_INVALID_OPERATION. */
export const AN_ERROR = -59;

export interface Command {
  call: Call;
  event: Handle;
}

/** A command's function, and its arguments between the queue and the wait list. */
export type CommandPlan = [call: FunctionName, args: Input[]];

/** With `gate`, the command waits for that event. */
export function enqueue(
  device: OpenclDevice,
  queue: Handle,
  [name, args]: CommandPlan,
  { gate, ...settings }: CallSettings & { gate?: Handle } = {},
): Command {
  // A command buffer knows its queue, and the marker of OpenCL 1.0 has no wait list.
  const queues = name === 'clEnqueueCommandBufferKHR' ? [0, null] : [queue];
  const waitList = name === 'clEnqueueMarker' ? [] : gate ? [1, array('pointer', [gate])] : [0, null];
  const call = device.call(name, [...queues, ...args, ...waitList, out('pointer')], settings);
  const outputs = args.filter((one) => typeof one === 'object' && one !== null && 'out' in one);
  return { call, event: call.element(0, outputs.length) };
}

/** The command's event once its queue has run dry. */
export function finished(device: OpenclDevice, queue: Handle, { call, event }: Command): Handle {
  return event.after(device.call('clFinish', [queue], { after: [call] }));
}

export const smallBuffer = (device: OpenclDevice, name: string): Call =>
  device.makeBuffer(name, 'CL_MEM_COPY_HOST_PTR', SMALL_BYTES, bytes(new Uint8Array(SMALL_BYTES)));

export const WORD = array('cl_uint', [1]);

export const writeWord = (buffer: Handle): CommandPlan => [
  'clEnqueueWriteBuffer',
  [buffer, true, 0, 4, WORD],
];

export const copyWord = (buffer: Handle): CommandPlan => ['clEnqueueCopyBuffer', [buffer, buffer, 0, 128, 4]];

/** A user event, with its status set if one is given. */
export function userEvent(device: OpenclDevice, name: string, status?: number): Command {
  const event = device.call('clCreateUserEvent', [device.context], { name });
  if (status === undefined) return { call: event, event };
  const call = device.call('clSetUserEventStatus', [event, status]);
  return { call, event: event.after(call) };
}
