import { blocked, text, type Call, type Handle, type OpenclDevice } from 'infocheck';
import { succeeds } from '../../support/calls.ts';
import { membersOf } from '../../support/lists.ts';
import type { Place } from '../../support/places.ts';
import { onlyDevice } from './programs.ts';

const MOST_TRIED = 64;

export const builtInKernels = (device: OpenclDevice): string[] =>
  membersOf(device, 'CL_DEVICE_BUILT_IN_KERNELS').value.slice(0, MOST_TRIED).map(String);

export function builtInProgram(device: OpenclDevice, kernel: string, place?: Place): Call {
  const args = [place?.context ?? device.context, ...onlyDevice(place?.own ?? device), text(kernel)];
  return device.call('clCreateProgramWithBuiltInKernels', args, {
    name: place ? 'built-in-to-build' : 'built-in',
  });
}

export const builtInKernel = (device: OpenclDevice, kernel: string, from?: Handle): Call =>
  device.call('clCreateKernel', [from ?? builtInProgram(device, kernel), text(kernel)]);

/** A program that gives the kernel. That a driver wants it built first is another check's warning. */
export async function readyBuiltIn(device: OpenclDevice, kernel: string, place: Place): Promise<Handle> {
  const created = builtInProgram(device, kernel, place);
  if (!(await succeeds(created)))
    blocked('needs the program', 'opencl/program/claim/CL_DEVICE_BUILT_IN_KERNELS');
  const attempt = device.call('clCreateKernel', [created, text(kernel)], { mayFail: true });
  if (await succeeds(attempt)) return created;
  const build = device.call('clBuildProgram', [created.after(attempt), 0, null, null, null, null], {
    mayFail: true,
  });
  await build.result();
  return created.after(build);
}
