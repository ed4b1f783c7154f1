import { addsExtensions, says } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

export default [
  {
    title: 'numbers that cannot be true',
    faults: [
      says('CL_DEVICE_MAX_CLOCK_FREQUENCY', 42949672),
      says('CL_DEVICE_GLOBAL_MEM_SIZE', 2 ** 46),
      says('CL_DEVICE_MAX_COMPUTE_UNITS', 60000),
      says('CL_DEVICE_GLOBAL_MEM_CACHE_SIZE', 2 ** 47),
      says('CL_DEVICE_MAX_SAMPLERS', 2 ** 32 - 1),
      says('CL_DEVICE_LOCAL_MEM_SIZE', 2n ** 64n - 2n ** 31n),
    ],
    warns: {
      'device/value/CL_DEVICE_(MAX_CLOCK_FREQUENCY|MAX_SAMPLERS|LOCAL_MEM_SIZE)': 'wrong-value',
      'device/host/CL_DEVICE_(GLOBAL_MEM_SIZE|MAX_COMPUTE_UNITS)': 'wrong-value',
      'device/at-most/CL_DEVICE_GLOBAL_MEM_CACHE_SIZE': 'wrong-value',
    },
  },
  {
    title: 'numbers in the wrong unit, or of the wrong sign',
    faults: [
      says('CL_DEVICE_MAX_CLOCK_FREQUENCY', 2793000),
      says('CL_DEVICE_GLOBAL_MEM_CACHE_SIZE', 48),
      says('CL_DEVICE_PROFILING_TIMER_RESOLUTION', 10 ** 9),
      says('CL_DEVICE_IMAGE2D_MAX_WIDTH', 2n ** 64n - 1n),
      says('CL_DEVICE_PRINTF_BUFFER_SIZE', 2n ** 64n - 1n),
      says('CL_DEVICE_MAX_WORK_GROUP_SIZE', 2 ** 30),
      says('CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE', 32768),
    ],
    warns: {
      'device/value/CL_DEVICE_(MAX_CLOCK_FREQUENCY|GLOBAL_MEM_CACHE_SIZE|PROFILING_TIMER_RESOLUTION)':
        'wrong-value',
      'device/value/CL_DEVICE_(IMAGE2D_MAX_WIDTH|PRINTF_BUFFER_SIZE|MAX_WORK_GROUP_SIZE|GLOBAL_MEM_CACHELINE_SIZE)':
        'wrong-value',
    },
  },
  {
    title: 'images deeper than any memory',
    faults: [says('CL_DEVICE_IMAGE3D_MAX_DEPTH', 2 ** 31 - 1)],
    warns: { 'device/value/CL_DEVICE_IMAGE3D_MAX_DEPTH': 'wrong-value' },
  },
  {
    title: "four bytes for a query of Qualcomm's that has no stated type",
    faults: [
      ...addsExtensions('cl_qcom_ext_host_ptr'),
      says('CL_DEVICE_PAGE_SIZE_QCOM', Uint8Array.of(0, 16, 0, 0)),
      says('CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM', Uint8Array.of(0, 0)),
    ],
    passes: ['device/(value|protocol)/CL_DEVICE_PAGE_SIZE_QCOM'],
    fails: { 'device/value/CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM': 'wrong-size' },
  },
] satisfies Planted[];
