/** Only calls that have one signature in every revision of cl_khr_command_buffer are made. */
import { array, type Call, type Handle, type Input, type OpenclDevice } from 'infocheck';

export const FLAGS = 'CL_COMMAND_BUFFER_FLAGS_KHR';

/** A command buffer, on a new queue with the properties that the device demands for recording. */
export function commandBuffer(
  device: OpenclDevice,
  name: string,
  list: Input[] | null,
  context?: Handle,
): { buffer: Call; queue: Call } {
  const required = device.reported('CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR').value;
  const queue = device.makeQueue(`queue-of-${name}`, required.join('|') || 0, context);
  const args = [
    1,
    array('cl_command_queue', [queue]),
    list && array('cl_command_buffer_properties_khr', list),
  ];
  return { buffer: device.call('clCreateCommandBufferKHR', args, { name }), queue };
}
