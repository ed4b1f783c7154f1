/** What an application does with a device, and which must change none of its answers or its platform's. */
import { array, out, sizes, text, unsupported } from 'infocheck';
import type { Call, Handle, Input, OpenclDevice, OpenclRoot } from 'infocheck';
import { NO_EVENTS, succeeds } from '../../support/calls.ts';
import { EQUALLY, HAS_PARTITIONING } from '../../sub-device/support/partitions.ts';

const SOURCE = 'kernel void used(global int *out) { *out = 1; }\n';

/** Gives the last call that succeeded. One that fails is another check's finding. */
async function use(root: OpenclRoot, device: OpenclDevice, handle: Handle, releases: boolean): Promise<Call> {
  const calls: Call[] = [];
  const made: [release: string, Handle][] = [];
  // A driver may shut a device down with its last context, so no other context may be in that process.
  const place = releases ? { ownProcess: 'released', name: 'released' } : { lane: 'builds', name: 'used' };
  const call = (name: string, ...args: Input[]): Call => {
    calls.push(root.call(name, args, calls[0] ? { after: calls.slice(-1) } : place));
    return calls.at(-1) as Call;
  };
  const keep = (kind: string, object: Handle): Handle => {
    made.unshift([`clRelease${kind}`, object]);
    return object;
  };
  const context = keep(
    'Context',
    call('clCreateContext', null, 1, array('cl_device_id', [handle]), null, null),
  );
  const queue = keep('CommandQueue', call('clCreateCommandQueue', context, handle, 0));
  const buffer = keep('MemObject', call('clCreateBuffer', context, 0, 4096, null));
  if (device.has('compiler')) {
    const source = array('pointer', [text(SOURCE)]);
    const program = keep('Program', call('clCreateProgramWithSource', context, 1, source, null));
    call('clBuildProgram', program, 0, null, null, null, null);
    const kernel = keep('Kernel', call('clCreateKernel', program, text('used')));
    call('clSetKernelArg', kernel, 0, root.abi.pointerBytes, array('cl_mem', [buffer]));
    call('clEnqueueNDRangeKernel', queue, kernel, 1, null, sizes(1), null, ...NO_EVENTS);
    call('clFinish', queue);
  }
  if (device.has(`${HAS_PARTITIONING} && partition-equally`)) {
    const each = Math.floor(device.reported('CL_DEVICE_MAX_COMPUTE_UNITS').number / 2);
    const list = array('cl_device_partition_property', [EQUALLY, each, 0]);
    const parts = each > 0 && call('clCreateSubDevices', handle, list, 3, out('cl_device_id[3]'), null);
    if (parts) keep('Device', parts.element(0));
  }
  if (releases) for (const [release, object] of made) call(release, object);
  const outcomes = await Promise.all(calls.map(succeeds));
  return calls[outcomes.lastIndexOf(true)] ?? unsupported('no context can be made');
}

/** `subject` gives the device, and its handle as `root` knows it. */
export function uses(
  root: OpenclRoot,
  subject: () => [OpenclDevice, Handle],
): Record<string, () => Promise<Call>> {
  let [kept, released]: (Promise<Call> | undefined)[] = [];
  return {
    'objects were made': () => (kept ??= use(root, ...subject(), false)),
    'objects were released': () => (released ??= use(root, ...subject(), true)),
  };
}
