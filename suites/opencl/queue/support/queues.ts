import { array, type Call, type Handle, type Input, type OpenclDevice } from 'infocheck';

export const PROFILING = 'CL_QUEUE_PROFILING_ENABLE';
export const OUT_OF_ORDER = 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE';
export const DEVICE_QUEUE = `CL_QUEUE_ON_DEVICE|${OUT_OF_ORDER}`;
/** Where clCreateCommandQueueWithProperties exists. */
export const TAKES_LISTS = 'opencl-2.0+ && platform-opencl-2.0+';

export function queueWithList(
  device: OpenclDevice,
  name: string,
  list: Input[] | null,
  context: Handle = device.context,
): Call {
  const properties = list && array('cl_queue_properties', list);
  return device.call('clCreateCommandQueueWithProperties', [context, device, properties], { name });
}
