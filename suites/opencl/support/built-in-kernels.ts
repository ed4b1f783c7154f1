import { text, type Call, type OpenclDevice } from 'infocheck';
import { deviceList } from './programs.ts';

const MOST_TRIED = 64;

export function builtInKernels(device: OpenclDevice): string[] {
  const names = device.reported('CL_DEVICE_BUILT_IN_KERNELS').value.split(';');
  return names
    .map((name) => name.trim())
    .filter(Boolean)
    .slice(0, MOST_TRIED);
}

export function builtInProgram(device: OpenclDevice, kernel: string): Call {
  return device.call(
    'clCreateProgramWithBuiltInKernels',
    [device.context, ...deviceList(device), text(kernel)],
    {
      name: 'built-in',
    },
  );
}

export const builtInKernel = (device: OpenclDevice, kernel: string): Call =>
  device.call('clCreateKernel', [builtInProgram(device, kernel), text(kernel)]);
