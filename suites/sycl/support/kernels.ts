/** Kernels in OpenCL C, with two arguments and with reqd_work_group_size(4, 2, 1). */
export const INTEROP = 'opencl && aspect-online_compiler && !custom';
/** Kernels in SYCL source. */
export const SOURCE = 'sycl-compiler && takes-sycl-kernels';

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
