/** Host memory, buffers, and calls that must be made in order. */
import { expectStatus, out, queryNamed, struct } from 'infocheck';
import type {
  Call,
  CallResult,
  CallSettings,
  FunctionName,
  Handle,
  Input,
  OpenclDevice,
  QueryName,
} from 'infocheck';

export const PAGE = 4096;

/** The last three arguments of a command that waits for no event and gives none. */
export const NO_EVENTS = [0, null, null];

/** The cl_uint that memory holds once it is filled with this byte. */
export const wordOf = (byte: number): number => byte * 0x01010101;

/** Page-aligned memory that is never freed, since a driver may use it after an object's release. */
export function hostMemory(device: OpenclDevice, name: string, size: number): Call {
  const extent = Math.ceil(size / PAGE) * PAGE;
  return device.call('aligned_alloc', [PAGE, extent], { name: `${name}-host`, extent });
}

export const svmMemory = (device: OpenclDevice, name: string, flags: Input, size: number): Call =>
  device.call('clSVMAlloc', [device.context, flags, size, 0], { name, extent: size });

export function subBuffer(
  device: OpenclDevice,
  name: string,
  parent: Handle,
  origin: number,
  size = 16,
  flags: Input = 0,
): Call {
  const region = struct(['size_t', origin], ['size_t', size]);
  return device.call('clCreateSubBuffer', [parent, flags, 'CL_BUFFER_CREATE_TYPE_REGION', region], { name });
}

/** Makes a memory object and releases it at once. */
export async function tryOut(device: OpenclDevice, creation: Call): Promise<CallResult> {
  const release = device.call('clReleaseMemObject', [creation]);
  // Both are asked together, so that no two large objects are alive at one time.
  const [result] = await Promise.all([creation.result(), release.result().catch(() => undefined)]);
  if (result.succeeded) await release.result();
  return result;
}

/** Asks a buffer a query that only an image or a pipe has. */
export function expectNoAnswerFromBuffer(device: OpenclDevice, query: QueryName): Promise<void> {
  const { value, type, entryPoint } = queryNamed(query);
  const buffer = device.makeBuffer('plain-buffer', 'CL_MEM_READ_WRITE', 64);
  // A driver that does answer gives whatever lies in its memory.
  const answer = buffer.ask({ value, type, entryPoint, volatile: true });
  return expectStatus(answer, 'CL_INVALID_MEM_OBJECT', `${query} of a buffer`);
}

/** Calls that are made one after the other, with nothing in between. */
export class Sequence {
  constructor(
    private readonly device: OpenclDevice,
    private readonly calls: Call[],
  ) {}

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

  /** The host reads one cl_uint, which is the call's output. */
  peek(address: Handle, settings?: CallSettings): Call {
    return this.call('memcpy', [out('cl_uint'), address, 4], settings);
  }

  /** Makes the calls. The first that does not succeed fails the case. */
  async run(): Promise<void> {
    await Promise.allSettled(this.calls.map((call) => call.result()));
    for (const call of this.calls) await expectStatus(call, 'CL_SUCCESS');
  }
}
