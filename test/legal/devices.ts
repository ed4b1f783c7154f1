/** Devices that the specification allows, each with no more than it must have. */
import type { DriverName } from '../support/drivers.ts';
import type { Decoded } from '../support/faulty-driver/encode.ts';
import { minimumsOf } from '../suites/values/minimums.ts';

export interface LegalDevice {
  wraps: DriverName;
  version: '1.2' | '2.0';
  extensions: string[];
  /** Its image formats, where they are fewer than the real driver's. */
  formats?: [order: string, type: string][];
  /** The answers that differ from the real driver's. Each limit and each lack among them is enforced. */
  answers: Record<string, Decoded>;
}

const words = (prefix: string, text: string) => text.split(' ').map((word) => prefix + word);
const answers = (values: Record<string, Decoded>) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`CL_DEVICE_${name}`, value]));

const ALWAYS_LISTED = words(
  'cl_khr_',
  'byte_addressable_store global_int32_base_atomics global_int32_extended_atomics local_int32_base_atomics local_int32_extended_atomics',
);
const RGBA = words(
  'CL_',
  'UNORM_INT8 UNORM_INT16 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT',
).map((type): [string, string] => ['CL_RGBA', type]);

function least(version: number, { isEmbedded = false, images = true } = {}): Record<string, Decoded> {
  // The real drivers align for 64-bit integers, and could not honour less.
  const minimums = minimumsOf(version, isEmbedded, { always: true, images, optional: true, int64: true });
  return {
    ...minimums,
    ...answers({
      PROFILE: isEmbedded ? 'EMBEDDED_PROFILE' : 'FULL_PROFILE',
      IMAGE_SUPPORT: images,
      GLOBAL_MEM_SIZE: 4 * minimums.CL_DEVICE_MAX_MEM_ALLOC_SIZE!,
      GLOBAL_MEM_CACHE_TYPE: 'CL_NONE',
      GLOBAL_MEM_CACHE_SIZE: 0,
      GLOBAL_MEM_CACHELINE_SIZE: 0,
      MAX_WORK_ITEM_SIZES: [1, 1, 1],
      SINGLE_FP_CONFIG: words('CL_FP_', isEmbedded ? 'ROUND_TO_NEAREST' : 'ROUND_TO_NEAREST INF_NAN'),
      DOUBLE_FP_CONFIG: [],
      PREFERRED_VECTOR_WIDTH_DOUBLE: 0,
      NATIVE_VECTOR_WIDTH_DOUBLE: 0,
      PREFERRED_VECTOR_WIDTH_HALF: 0,
      NATIVE_VECTOR_WIDTH_HALF: 0,
      EXECUTION_CAPABILITIES: ['CL_EXEC_KERNEL'],
      QUEUE_PROPERTIES: ['CL_QUEUE_PROFILING_ENABLE'],
      BUILT_IN_KERNELS: '',
      PARTITION_MAX_SUB_DEVICES: 0,
      PARTITION_PROPERTIES: [0],
    }),
  };
}

const NO_INT64 = answers({ PREFERRED_VECTOR_WIDTH_LONG: 0, NATIVE_VECTOR_WIDTH_LONG: 0 });
const NO_COMPILER = answers({ COMPILER_AVAILABLE: false, LINKER_AVAILABLE: false });

export const LEGAL_DEVICES = {
  'full-1.2': {
    wraps: 'pocl-3.1',
    version: '1.2',
    extensions: ALWAYS_LISTED,
    formats: [...RGBA, ['CL_BGRA', 'CL_UNORM_INT8']],
    answers: least(1.2),
  },
  // It has no 3D images, 64-bit integers or atomic functions.
  'embedded-1.2': {
    wraps: 'pocl-3.1',
    version: '1.2',
    extensions: ['cl_khr_byte_addressable_store'],
    formats: RGBA,
    answers: { ...least(1.2, { isEmbedded: true }), ...NO_INT64 },
  },
  'embedded-1.2-without-compiler': {
    wraps: 'pocl-3.1',
    version: '1.2',
    extensions: ALWAYS_LISTED,
    answers: { ...least(1.2, { isEmbedded: true, images: false }), ...NO_INT64, ...NO_COMPILER },
  },
  'full-2.0': {
    wraps: 'intel-2026',
    version: '2.0',
    extensions: [...ALWAYS_LISTED, ...words('cl_khr_', '3d_image_writes depth_images image2d_from_buffer')],
    answers: { ...least(2), CL_DEVICE_SVM_CAPABILITIES: ['CL_DEVICE_SVM_COARSE_GRAIN_BUFFER'] },
  },
  // No minimum binds it, and it runs only a built-in kernel.
  custom: {
    wraps: 'pocl-3.1',
    version: '1.2',
    extensions: [],
    answers: {
      ...least(1.2, { images: false }),
      ...NO_COMPILER,
      ...answers({
        TYPE: ['CL_DEVICE_TYPE_CUSTOM'],
        OPENCL_C_VERSION: '',
        BUILT_IN_KERNELS: 'pocl.add.i8',
        MAX_MEM_ALLOC_SIZE: 65536,
        GLOBAL_MEM_SIZE: 2 ** 20,
        LOCAL_MEM_TYPE: 'CL_NONE',
        LOCAL_MEM_SIZE: 0,
        MAX_CONSTANT_ARGS: 0,
        MAX_CONSTANT_BUFFER_SIZE: 0,
        MAX_PARAMETER_SIZE: 64,
        PRINTF_BUFFER_SIZE: 0,
        SINGLE_FP_CONFIG: [],
      }),
    },
  },
} satisfies Record<string, LegalDevice>;

export type LegalName = keyof typeof LEGAL_DEVICES;
