/** What clGetDeviceIDs finds. */
import { out, type CallResult, type Citable, type Handle, type OpenclRoot } from 'infocheck';

export const ALL = '0xFFFFFFFF';
export const DEFAULT = 'CL_DEVICE_TYPE_DEFAULT';

export interface DeviceList extends Citable {
  /** Output 0 holds the handles and output 1 their count. */
  result: CallResult;
  /** The handles that were written; none if the call failed. */
  symbols: string[];
}

export async function listDevices(
  root: OpenclRoot,
  platform: Handle,
  type: string,
  room: number,
): Promise<DeviceList> {
  const args = [platform, type, room, out(`cl_device_id[${room}]`), out('cl_uint')];
  const result = await root.call('clGetDeviceIDs', args).result();
  const { value = [], citations } = result.succeeded
    ? result.output<(string | null)[]>()
    : { citations: result.citations };
  return { result, symbols: value.filter((symbol) => symbol !== null), citations };
}
