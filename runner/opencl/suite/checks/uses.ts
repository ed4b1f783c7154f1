/** What an application does with a device, and which must change none of its answers or its platform's. */
import { ignoreVerdict, unsupported } from '../../../core/suite/verdict.ts';
import { array, out, sizes, text, type Input } from '../arguments.ts';
import type { Call, Handle } from '../handle.ts';
import { OpenclPlatform, type OpenclDevice, type OpenclRoot } from '../roots.ts';

export const USES = ['made', 'released'] as const;
export type Use = (typeof USES)[number];

const SOURCE = 'kernel void used(global int *out) { *out = 1; }\n';
const SPLITS = 'opencl-1.2+ && platform-opencl-1.2+ && !custom && partition-equally';

/** A device of the run, and its handle as `root` knows it. */
function deviceOf(root: OpenclRoot): [OpenclDevice, Handle] {
  if (!(root instanceof OpenclPlatform)) return [root as OpenclDevice, root];
  const device = root.devices[0] ?? unsupported('the platform has no device');
  const others = device.siblings.map(({ symbol }) => symbol);
  const handle = root.deviceHandles.find(({ symbol }) => !others.includes(symbol));
  return [device, handle ?? unsupported('the platform has no device')];
}

/**
 * Makes a context, a queue, a buffer, a program, a kernel and sub-devices, launches the kernel, and perhaps releases
 * them. Gives the last call that succeeded, since one that fails is another check's finding.
 */
export async function useDevice(root: OpenclRoot, use: Use): Promise<Call> {
  const [device, handle] = deviceOf(root);
  const calls: Call[] = [];
  const made: [release: string, Handle][] = [];
  // A driver may shut a device down with its last context, so no other context may be in that process.
  const first = { name: use, ...(use === 'released' ? { ownProcess: use } : { lane: 'builds' }) };
  const call = (name: string, ...args: Input[]): Call => {
    calls.push(root.call(name, args, calls.length > 0 ? { after: calls.slice(-1) } : first));
    return calls.at(-1) as Call;
  };
  const keep = (kind: string, object: Handle): Handle => {
    made.unshift([`clRelease${kind}`, object]);
    return object;
  };

  const devices = array('cl_device_id', [handle]);
  const context = keep('Context', call('clCreateContext', null, 1, devices, null, null));
  const queue = keep('CommandQueue', call('clCreateCommandQueue', context, handle, 0));
  const buffer = keep('MemObject', call('clCreateBuffer', context, 0, 4096, null));
  if (device.has('compiler && !custom')) {
    const source = array('pointer', [text(SOURCE)]);
    const program = keep('Program', call('clCreateProgramWithSource', context, 1, source, null));
    call('clBuildProgram', program, 0, null, null, null, null);
    const kernel = keep('Kernel', call('clCreateKernel', program, text('used')));
    call('clSetKernelArg', kernel, 0, root.abi.pointerBytes, array('cl_mem', [buffer]));
    call('clEnqueueNDRangeKernel', queue, kernel, 1, null, sizes(1), null, 0, null, null);
    call('clFinish', queue);
  }
  const each = Math.floor(device.reported('CL_DEVICE_MAX_COMPUTE_UNITS', 0).number / 2);
  if (each > 0 && device.has(SPLITS)) {
    const list = array('cl_device_partition_property', ['CL_DEVICE_PARTITION_EQUALLY', each, 0]);
    keep('Device', call('clCreateSubDevices', handle, list, 3, out('cl_device_id[3]'), null).element(0));
  }
  if (use === 'released') for (const [release, object] of made) call(release, object);

  const results = await Promise.all(calls.map((one) => one.result().catch(ignoreVerdict)));
  return calls.findLast((_, at) => results[at]?.succeeded) ?? unsupported('no context can be made');
}
