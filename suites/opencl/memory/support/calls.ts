/** Host memory, buffers, and calls that must be made in order. */
import { expect, expectStatus, out, queryNamed, struct, unsupported } from 'infocheck';
import type {
  Call,
  CallResult,
  CallSettings,
  Fact,
  FunctionName,
  Handle,
  Input,
  OpenclDevice,
  QueryName,
} from 'infocheck';
import { needsRoomFor } from '../../support/full-size.ts';
import { leftOpen } from '../../support/undefined-behaviour.ts';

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

/** A custom device may allow only very small buffers. */
export function needsBufferOf(device: OpenclDevice, size: number): void {
  if (device.has('custom') && size > device.number('CL_DEVICE_MAX_MEM_ALLOC_SIZE'))
    unsupported(`needs a buffer of ${size} bytes`);
  needsRoomFor(size);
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

/** Makes a memory object and releases it at once, or after these calls. */
export async function tryOut(device: OpenclDevice, creation: Call, ...uses: Call[]): Promise<CallResult> {
  const release = device.call('clReleaseMemObject', [creation], { after: uses });
  // Both are asked together, so that no two large objects are alive at one time.
  const [result] = await Promise.all([creation.result(), release.result().catch(() => undefined)]);
  if (result.succeeded) await release.result();
  return result;
}

/** A large object can be made, reports its `sizes`, and takes the command that `use` plans. */
export async function expectUsable(
  device: OpenclDevice,
  creation: Call,
  claim: Fact<unknown>,
  sizes: Partial<Record<QueryName, number | bigint>>,
  use?: Call,
): Promise<void> {
  // Everything is asked together, so that no two large objects are alive at one time.
  const answers = Promise.allSettled(Object.keys(sizes).map((query) => creation.ask(query)));
  await expectStatus(tryOut(device, creation, ...(use ? [use] : [])), 'CL_SUCCESS', claim);
  if (use) await expectStatus(use, 'CL_SUCCESS', claim);
  for (const [index, ending] of (await answers).entries()) {
    if (ending.status === 'rejected') throw ending.reason;
    // A query that fails is its own check's failure.
    if (ending.value.succeeded) expect(ending.value).to.equal(Object.values(sizes)[index]);
  }
}

/** Asks a buffer a query that only an image or a pipe has. NULL is the only bad handle that a driver must detect. */
export function expectNoAnswerFromBuffer(device: OpenclDevice, query: QueryName): Promise<void> {
  const { value, type, entryPoint } = queryNamed(query);
  const buffer = device.makeBuffer('plain-buffer', 'CL_MEM_READ_WRITE', 64);
  // A driver that does answer gives whatever lies in its memory.
  const answer = buffer.ask({ value, type, entryPoint, volatile: true });
  return leftOpen(() => expectStatus(answer, 'CL_INVALID_MEM_OBJECT', `${query} was asked of a buffer`));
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
