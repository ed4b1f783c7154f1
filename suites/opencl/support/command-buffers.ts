/** Only calls that have one signature in every revision of cl_khr_command_buffer are made. */
import { array, type Call, type Handle, type Input, type OpenclDevice } from 'infocheck';

/** A queue with the properties that the device demands of one that records. */
export function recordingQueue(device: OpenclDevice, name: string, context?: Handle): Call {
  const required = device.reported('CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR').value;
  return device.makeQueue(`queue-of-${name}`, required.join('|') || 0, context);
}

export function commandBuffer(
  device: OpenclDevice,
  name: string,
  queue: Handle,
  properties: Input[] | null,
): Call {
  const list = properties && array('cl_command_buffer_properties_khr', properties);
  return device.call('clCreateCommandBufferKHR', [1, array('cl_command_queue', [queue]), list], { name });
}
