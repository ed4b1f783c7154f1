/** Unusual answers that the specification allows. None may fail a result that passes on plain PoCL. */
import {
  addsExtension,
  dropsExtension,
  IS_SUB_DEVICE,
  languages,
  says,
} from '../../test/support/faulty-driver/shorthand.ts';
import type { Plant } from './plant.ts';

export const LEGAL: Record<string, Plant[]> = {
  'legal text': [
    says('CL_DEVICE_VERSION', 'OpenCL 3.0 '),
    says('CL_DEVICE_OPENCL_C_VERSION', 'OpenCL C 1.2 '),
    [
      { query: 'CL_DEVICE_EXTENSIONS', prepend: '  ', append: '   ' },
      { query: 'CL_PLATFORM_EXTENSIONS', append: ' ' },
    ],
    [says('CL_DEVICE_NAME', 'Gerät™ '.repeat(700)), says('CL_PLATFORM_NAME', '<a & "b">')],
    [says('CL_DEVICE_VENDOR', ''), says('CL_DRIVER_VERSION', 'nightly')],
    says('CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED', ''),
    { query: 'CL_PROGRAM_BUILD_LOG', answer: '' },
    { query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', offset: 60, xor: Uint8Array.of(0x55) },
    { call: 'clGetDeviceInfo', pad: true },
    { query: 'CL_KERNEL_FUNCTION_NAME', pad: true },
  ],
  'legal list': [
    addsExtension('cl_acme_warp_drive', '0.1.0'),
    addsExtension(`cl_acme_${'x'.repeat(55)}`),
    dropsExtension('cl_khr_command_buffer'),
    languages('3.0.0', '1.2.0', '1.1.0', '1.0.0'),
    {
      ...says('CL_DEVICE_PARTITION_PROPERTIES', [
        'CL_DEVICE_PARTITION_BY_COUNTS',
        'CL_DEVICE_PARTITION_EQUALLY',
      ]),
      argument: { ...IS_SUB_DEVICE, not: true },
    },
    [says('CL_DEVICE_BUILT_IN_KERNELS', ''), says('CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION', [])],
    [says('CL_DEVICE_NUMERIC_VERSION', '3.0.14'), says('CL_PLATFORM_NUMERIC_VERSION', '3.0.19')],
    { query: 'CL_DEVICE_SINGLE_FP_CONFIG', xor: 2n ** 40n },
    { query: 'CL_DEVICE_QUEUE_PROPERTIES', xor: 2n ** 31n },
    says('CL_DEVICE_HALF_FP_CONFIG', 0),
  ],
  'legal count': [
    { query: 'CL_CONTEXT_REFERENCE_COUNT', add: 1 },
    [
      { query: 'CL_MEM_REFERENCE_COUNT', add: 2 },
      { query: 'CL_EVENT_REFERENCE_COUNT', add: 1 },
      { query: 'CL_PROGRAM_REFERENCE_COUNT', add: 1 },
    ],
    { query: 'CL_DEVICE_MAX_CLOCK_FREQUENCY', drift: 'call' },
    [{ query: 'CL_KERNEL_LOCAL_MEM_SIZE', add: 64 }, says('CL_KERNEL_PRIVATE_MEM_SIZE', 0)],
  ],
  'legal limit': [
    [
      says('CL_DEVICE_LOCAL_MEM_SIZE', 32768),
      says('CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE', 65536),
      says('CL_DEVICE_PRINTF_BUFFER_SIZE', 2 ** 20),
    ],
    [says('CL_DEVICE_MAX_WRITE_IMAGE_ARGS', 64), says('CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS', 64)],
    [
      says('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 2 ** 30),
      {
        call: 'clCreateBuffer',
        argument: { index: 2, atLeast: 2 ** 30 + 1 },
        status: 'CL_INVALID_BUFFER_SIZE',
      },
      { call: 'clSVMAlloc', argument: { index: 2, atLeast: 2 ** 30 + 1 }, status: 'CL_INVALID_VALUE' },
    ],
    says('CL_DEVICE_GLOBAL_MEM_SIZE', 2n ** 60n + 1n),
    [
      says('CL_DEVICE_GLOBAL_MEM_CACHE_TYPE', 0),
      says('CL_DEVICE_GLOBAL_MEM_CACHE_SIZE', 0),
      says('CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE', 0),
    ],
    [
      says('CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR', 1),
      says('CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE', 1),
      says('CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT', 64),
    ],
    [
      says('CL_DEVICE_MAX_CLOCK_FREQUENCY', 0),
      says('CL_DEVICE_PROFILING_TIMER_RESOLUTION', 1000),
      says('CL_DEVICE_VENDOR_ID', 0x10006),
    ],
  ],
  'legal capability': [
    says('CL_DEVICE_SINGLE_FP_CONFIG', ['CL_FP_ROUND_TO_NEAREST', 'CL_FP_INF_NAN']),
    says('CL_DEVICE_DOUBLE_FP_CONFIG', 0x27),
    { query: 'CL_DEVICE_TYPE', xor: ['CL_DEVICE_TYPE_DEFAULT'] },
    [
      says('CL_DEVICE_HOST_UNIFIED_MEMORY', false),
      says('CL_DEVICE_ERROR_CORRECTION_SUPPORT', true),
      says('CL_DEVICE_LOCAL_MEM_TYPE', 1),
    ],
    { query: 'CL_DEVICE_ATOMIC_FENCE_CAPABILITIES', xor: ['CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM'] },
    { query: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES', width: 8 },
  ],
};
