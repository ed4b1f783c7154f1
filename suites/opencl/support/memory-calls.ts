/** Host memory, buffers, and calls that must be made in order. */
import { expect, out, struct } from 'infocheck';
import type { Call, CallSettings, Fact, FunctionName, Handle, Input, OpenclDevice } from 'infocheck';

export const PAGE = 4096;

/** Page-aligned memory that is never freed, since a driver may use it after an object's release. */
export function hostMemory(device: OpenclDevice, name: string, size: number): Call {
  const extent = Math.ceil(size / PAGE) * PAGE;
  return device.call('aligned_alloc', [PAGE, extent], { name: `${name}-host`, extent });
}

export function allocateSvm(device: OpenclDevice, name: string, flags: Input, size: number): Call {
  return device.call('clSVMAlloc', [device.context, flags, size, 0], { name, extent: size });
}

export function createBuffer(
  device: OpenclDevice,
  name: string,
  flags: Input,
  size: Input,
  host: Handle | null = null,
): Call {
  return device.call('clCreateBuffer', [device.context, flags, size, host], { name });
}

export function createSubBuffer(
  device: OpenclDevice,
  name: string,
  parent: Handle,
  { flags = 0, origin, size }: { flags?: Input; origin: number; size: number },
): Call {
  const region = struct(['size_t', origin], ['size_t', size]);
  return device.call('clCreateSubBuffer', [parent, flags, 'CL_BUFFER_CREATE_TYPE_REGION', region], { name });
}

/** The last three arguments of a command that waits for no event and gives none. */
export const NO_EVENTS = [0, null, null];

/** The cl_uint that memory holds once it is filled with this byte. */
export const wordOf = (byte: number): number => byte * 0x01010101;

/** Calls that are made one after the other, with nothing in between. */
export class Sequence {
  private readonly calls: Call[];

  constructor(
    private readonly device: OpenclDevice,
    ...first: Call[]
  ) {
    this.calls = first;
  }

  call(name: FunctionName, args: Input[], settings: CallSettings = {}): Call {
    const call = this.device.call(name, args, { ...settings, after: this.calls.slice(-1) });
    this.calls.push(call);
    return call;
  }

  /** A command on the device's queue. */
  enqueue(name: FunctionName, args: Input[], settings?: CallSettings): Call {
    return this.call(name, [this.device.queue, ...args, ...NO_EVENTS], settings);
  }

  finish(): Call {
    return this.call('clFinish', [this.device.queue]);
  }

  /** The host reads one cl_uint, which `wordRead` gives. */
  peek(address: Handle, settings?: CallSettings): Call {
    return this.call('memcpy', [out('cl_uint'), address, 4], settings);
  }

  /** Makes the calls. The first that does not succeed fails the case. */
  async run(): Promise<void> {
    for (const ending of await Promise.allSettled(this.calls.map((call) => call.result()))) {
      if (ending.status === 'rejected') throw ending.reason;
      expect(ending.value.status).to.equal('CL_SUCCESS');
    }
  }
}

export async function wordRead(call: Call): Promise<Fact<number>> {
  return (await call.result()).output<number>();
}
