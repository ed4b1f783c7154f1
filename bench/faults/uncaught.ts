/** Faults that a default run does not fail, by the reason. They count as misses. */
import { says } from '../../test/support/faulty-driver/shorthand.ts';
import type { Plant } from './plant.ts';

export const UNCAUGHT: Record<string, Plant[]> = {
  'not forbidden, so a warning': [
    says('CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE', 0),
    says('CL_DEVICE_GLOBAL_MEM_SIZE', 2 ** 28),
    says('CL_DEVICE_MAX_WORK_GROUP_SIZE', 8192),
    says('CL_DEVICE_SVM_CAPABILITIES', 10),
    { query: 'CL_PROGRAM_BINARY_SIZES', add: 8 },
    { query: 'CL_DEVICE_ATOMIC_FENCE_CAPABILITIES', xor: ['CL_DEVICE_ATOMIC_ORDER_SEQ_CST'] },
    { query: 'CL_MEM_MAP_COUNT', add: 1 },
    says('CL_MEM_MAP_COUNT', 0),
    says('CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE', 0),
  ],
  'true of this driver': [
    says('CL_CONTEXT_NUM_DEVICES', 1),
    { query: 'CL_DEVICE_SVM_CAPABILITIES', xor: ['CL_DEVICE_SVM_FINE_GRAIN_SYSTEM'] },
  ],
  'no check runs a native kernel': [says('CL_DEVICE_EXECUTION_CAPABILITIES', ['CL_EXEC_KERNEL'])],
};
