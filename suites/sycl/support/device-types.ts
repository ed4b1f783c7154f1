import type { SyclObject } from 'infocheck';

export const DEVICE_TYPES = ['cpu', 'gpu', 'accelerator', 'custom'];

export async function ofType(devices: SyclObject[], type: string): Promise<SyclObject[]> {
  const types = await Promise.all(devices.map((device) => device.ask('device::device_type')));
  return devices.filter((_, at) => types[at]?.value === type);
}
