/** Only calls that have one signature in every revision of cl_khr_command_buffer are made. */
import { array, type Call, type Handle, type Input, type OpenclDevice } from 'infocheck';
import { bitField } from '../../support/calls.ts';

export const FLAGS = 'CL_COMMAND_BUFFER_FLAGS_KHR';
export const MUTABLE = 'CL_COMMAND_BUFFER_MUTABLE_KHR';

/** The properties that a queue must have for commands to be recorded on it. */
export const requiredQueueBits = (device: OpenclDevice): string[] =>
  device.reported('CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR').value;

export function commandBufferOn(
  device: OpenclDevice,
  name: string,
  queue: Handle,
  list: Input[] | null,
): Call {
  const properties = list && array('cl_command_buffer_properties_khr', list);
  return device.call('clCreateCommandBufferKHR', [1, array('cl_command_queue', [queue]), properties], {
    name,
  });
}

export const recordingQueue = (device: OpenclDevice): Call =>
  device.makeQueue('recording-queue', bitField(requiredQueueBits(device)));
