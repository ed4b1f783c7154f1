import { text, type Call, type OpenclDevice } from 'infocheck';
import { membersOf } from '../../support/lists.ts';
import { onlyDevice } from './programs.ts';

const MOST_TRIED = 64;

export const builtInKernels = (device: OpenclDevice): string[] =>
  membersOf(device, 'CL_DEVICE_BUILT_IN_KERNELS').value.slice(0, MOST_TRIED).map(String);

export function builtInProgram(device: OpenclDevice, kernel: string): Call {
  const args = [device.context, ...onlyDevice(device), text(kernel)];
  return device.call('clCreateProgramWithBuiltInKernels', args, { name: 'built-in' });
}

export const builtInKernel = (device: OpenclDevice, kernel: string): Call =>
  device.call('clCreateKernel', [builtInProgram(device, kernel), text(kernel)]);
