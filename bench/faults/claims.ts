/** Claims that are added or withdrawn in every list at once, and answers that are off by a little. */
import {
  addsExtension,
  addsFeature,
  dropsExtension,
  dropsFeature,
  languages,
  says,
} from '../../test/support/faulty-driver/shorthand.ts';
import type { Plant } from './plant.ts';

export const CLAIMS: Record<string, Plant[]> = {
  claim: [
    ...[
      'fp16',
      'subgroups',
      'il_program',
      'mipmap_image',
      'srgb_image_writes',
      'create_command_queue',
      'suggested_local_work_size',
      'extended_versioning',
      'extended_bit_ops',
      'image2d_from_buffer',
    ].map((name) => addsExtension(`cl_khr_${name}`)),
    dropsExtension('cl_khr_int64_extended_atomics'),
    [
      ...dropsExtension('cl_khr_fp64'),
      dropsFeature('__opencl_c_fp64'),
      ...['DOUBLE_FP_CONFIG', 'PREFERRED_VECTOR_WIDTH_DOUBLE', 'NATIVE_VECTOR_WIDTH_DOUBLE'].map((name) =>
        says(`CL_DEVICE_${name}`, 0),
      ),
    ],
    [says('CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT', true), addsFeature('__opencl_c_generic_address_space')],
    [says('CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS', 0), dropsFeature('__opencl_c_read_write_images')],
    addsFeature('__opencl_c_atomic_scope_all_devices'),
    languages('1.0.0', '1.1.0', '1.2.0', '3.0.0', '3.1.0'),
    languages('1.0.0', '1.1.0', '1.2.0', '3.0.0', '4.0.0'),
    [
      { query: 'CL_DEVICE_VERSION', replace: ['OpenCL 3.0', 'OpenCL 1.2'] },
      says('CL_DEVICE_NUMERIC_VERSION', '1.2.0'),
    ],
    says('CL_DEVICE_PROFILE', 'EMBEDDED_PROFILE'),
    says('CL_DEVICE_PARTITION_PROPERTIES', [0]),
    says('CL_DEVICE_PARTITION_AFFINITY_DOMAIN', 1),
    says('CL_DEVICE_SVM_CAPABILITIES', 3),
    says('CL_DEVICE_MAX_COMPUTE_UNITS', 1),
    [
      says('CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS', 4),
      says('CL_DEVICE_MAX_WORK_ITEM_SIZES', [4096, 4096, 4096, 1]),
    ],
    says('CL_DEVICE_TYPE', ['CL_DEVICE_TYPE_CUSTOM']),
    says('CL_DEVICE_TYPE', ['CL_DEVICE_TYPE_CPU', 'CL_DEVICE_TYPE_DEFAULT', 'CL_DEVICE_TYPE_ACCELERATOR']),
  ],
  'overstated limit': [
    says('CL_DEVICE_IMAGE_MAX_BUFFER_SIZE', 2 ** 31),
    says('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 2 ** 32),
    says('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 2 ** 34),
    says('CL_DEVICE_LOCAL_MEM_SIZE', 2 ** 26),
  ],
  offset: [
    { query: 'CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE', add: 4 },
    { query: 'CL_PROFILING_COMMAND_QUEUED', add: 10n ** 9n },
    says('CL_PROFILING_COMMAND_QUEUED', 0),
    { query: 'CL_PROGRAM_SOURCE', append: '\n' },
    { query: 'CL_PROGRAM_BUILD_OPTIONS', append: ' -DEXTRA' },
    { query: 'CL_PROGRAM_KERNEL_NAMES', append: ';' },
    says('CL_KERNEL_LOCAL_MEM_SIZE', 1024),
    says('CL_PROGRAM_IL', Uint8Array.of(0)),
    says('CL_EVENT_COMMAND_TYPE', 'CL_COMMAND_NDRANGE_KERNEL'),
    { query: 'CL_CONTEXT_PROPERTIES', when: 'size-pointer', append: [0] },
  ],
};
