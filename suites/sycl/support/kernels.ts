import type { SyclDevice, SyclObject } from 'infocheck';

/** Kernels in OpenCL C, with two arguments and with reqd_work_group_size(4, 2, 1). */
export const INTEROP = 'opencl && aspect-online_compiler && !custom';
/** Kernels in SYCL source. */
export const SOURCE = 'sycl-compiler && takes-sycl-kernels';
export const ANY_KERNEL = `(${INTEROP}) || (${SOURCE})`;

/** The names of a plain kernel of each kind that the device may have. */
export function plainKernels(device: SyclDevice): string[] {
  const ifAny = (when: string, name: string): string[] => (device.has(when) === false ? [] : [name]);
  return [...ifAny(INTEROP, 'interop-kernel'), ...ifAny(SOURCE, 'kernel')];
}

/** Gives the identifier of each of the probe's kernels. */
export const kernelIds =
  (device: SyclDevice) =>
  (name: string): SyclObject =>
    device.construct(`get_kernel_id<${name}>`);

/** The probe's kernels, each with what a device needs to run it. */
export const KERNEL_NEEDS = {
  PlainKernel: 'true',
  ConstantKernel: 'true',
  SizedKernel: 'max_work_group_size >= 8',
  HugeKernel: `max_work_group_size >= ${2 ** 30}`,
  SubGroupKernel: 'sg-8',
  WideKernel: 'sg-1024',
  CpuKernel: 'aspect-cpu',
  GpuKernel: 'aspect-gpu',
  HalfKernel: 'aspect-fp16',
  DoubleKernel: 'aspect-fp64',
  AtomicKernel: 'aspect-atomic64',
};
