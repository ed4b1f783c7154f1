/** What clGetDeviceIDs finds. */
import { out, type CallResult, type Citable, type Fact, type Handle, type OpenclRoot } from 'infocheck';

export interface DeviceList extends Citable {
  /** Output 0 holds the handles and output 1 their count. */
  result: CallResult;
  status: Fact<string>;
  /** The handles that were written; none if the call failed. */
  symbols: string[];
}

/** Offers `slots` entries of a buffer that has `room` for more. */
export async function listDevices(
  root: OpenclRoot,
  platform: Handle,
  type: string,
  room: number,
  slots = room,
): Promise<DeviceList> {
  const call = root.call('clGetDeviceIDs', [
    platform,
    type,
    slots,
    out(`cl_device_id[${room}]`),
    out('cl_uint'),
  ]);
  const result = await call.result();
  const { status } = result;
  if (!result.succeeded) return { result, status, symbols: [], citations: status.citations };
  const { value, citations } = result.output<(string | null)[]>();
  return { result, status, symbols: value.filter((symbol) => symbol !== null), citations };
}
