/** What clGetDeviceIDs finds. */
import { advise, expectStatus, out, together } from 'infocheck';
import type { Call, CallResult, Citable, Handle, Input, OpenclRoot } from 'infocheck';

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

export const INVALID_TYPE = 'a device type that is not valid';

/** Where no device is of the type, a second error applies, and either may be given. The CTS demands the first for 0. */
export function expectInvalidTypes(ask: (type: Input) => Call, hasDevice = true): Promise<void> {
  const either = ['CL_INVALID_DEVICE_TYPE', 'CL_DEVICE_NOT_FOUND'];
  return together({
    'no-bit': () => expectStatus(ask(0), either.slice(0, hasDevice ? 1 : 2)),
    'unassigned-bit': () => expectStatus(ask(2 ** 30), either),
    'unassigned-high-bit': () => expectStatus(ask(2 ** 40), either),
    'unassigned-bit-in-a-mask': () =>
      advise(() => expectStatus(ask(`CL_DEVICE_TYPE_CPU|CL_DEVICE_TYPE_GPU|${2 ** 40}`), either)),
  });
}
