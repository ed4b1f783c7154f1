/** For each rule that holds answers against each other, an edit that breaks it in its own way. */
import type { Status, Value } from '../../../runner/report/model.ts';
import type { Editable } from '../../support/replay.ts';
import { words, type Shape } from './shapes.ts';

type Edit = (records: Editable) => void;
export type Breakage = [id: string, Shape, Edit[], Status?];

const fullName = (query: string) => (query.startsWith('CL_') ? query : `CL_DEVICE_${query}`);
export const change =
  (query: string, to: (old: never) => Value): Edit =>
  ({ platform, device }) => {
    const { values } = query.startsWith('CL_PLATFORM') ? platform : device;
    values[fullName(query)] = to(values[fullName(query)] as never);
  };
export const set = (query: string, value: Value) => change(query, () => value);
const append = (query: string, ...more: Value[]) =>
  change(query, (old: string | Value[]) => (Array.isArray(old) ? [...old, ...more] : old + more.join('')));
const drop = (query: string, member: string | number) =>
  change(query, (old: string | { name?: string }[]) =>
    typeof old === 'string'
      ? old.replace(String(member), '')
      : (old.filter((one) => (one.name ?? one) !== member) as Value[]),
  );
const repeatFirst = (query: string) => change(query, (old: Value[]) => [...old, old[0]!]);
const feature = (name: string) =>
  append('OPENCL_C_FEATURES', { name: `__opencl_c_${name}`, version: '3.0.0' });
const noFeature = (name: string) => drop('OPENCL_C_FEATURES', `__opencl_c_${name}`);

const onHost =
  (cores: number, memoryBytes: number): Edit =>
  ({ device }) => {
    device.host = { ...device.host!, cores, memoryBytes };
  };
const UNSPLITTABLE = [
  set('PARTITION_PROPERTIES', ['CL_DEVICE_PARTITION_EQUALLY']),
  set('PARTITION_MAX_SUB_DEVICES', 1),
];

const RICH = { version: '3.0', isRich: true };
const BARE = { version: '3.0' };
const LATEST = { version: '3.1', isRich: true };
const having = (...extensions: string[]) => ({ ...RICH, extensions });
const SEMAPHORES = having('cl_khr_semaphore', 'cl_khr_external_semaphore', 'cl_khr_external_memory');
const BUFFERS = having('cl_khr_command_buffer@0.9.8', 'cl_khr_command_buffer_multi_device');
const DMA_BUF = 'CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR';
const SHARED_LISTS = Object.entries({
  SEMAPHORE_TYPES_KHR: 'CL_SEMAPHORE_TYPE_BINARY_KHR',
  SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: 'CL_SEMAPHORE_HANDLE_SYNC_FD_KHR',
  SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: 'CL_SEMAPHORE_HANDLE_SYNC_FD_KHR',
  EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: DMA_BUF,
});
const CORE_FEATURES = [
  ...words(
    '',
    'images fp64 int64 3d_image_writes read_write_images device_enqueue generic_address_space pipes subgroups',
  ),
  ...words('atomic_', 'order_acq_rel order_seq_cst scope_device scope_all_devices'),
  ...['program_scope_global_variables', 'work_group_collective_functions'],
];
const OTHER_FEATURES = [
  ...words(
    '',
    'integer_dot_product_input_4x8bit integer_dot_product_input_4x8bit_packed ext_image_unorm_int_2_101010',
  ),
  ...words('kernel_clock_scope_', 'device work_group sub_group'),
];

export const BREAKAGES: Breakage[] = [
  ['platform/agrees/CL_PLATFORM_NUMERIC_VERSION', RICH, [set('CL_PLATFORM_NUMERIC_VERSION', '1.2.0')]],
  [
    'platform/agrees/CL_PLATFORM_EXTENSIONS_WITH_VERSION',
    RICH,
    [repeatFirst('CL_PLATFORM_EXTENSIONS_WITH_VERSION')],
  ],
  [
    'platform/no-repeats/CL_PLATFORM_EXTENSIONS',
    RICH,
    [append('CL_PLATFORM_EXTENSIONS', ' cl_khr_icd')],
    'WARN',
  ],
  ['platform/names/CL_PLATFORM_EXTENSIONS', RICH, [append('CL_PLATFORM_EXTENSIONS', ' khr_icd')], 'WARN'],
  ['platform/common/CL_PLATFORM_EXTENSIONS', RICH, [drop('CL_PLATFORM_EXTENSIONS', 'cl_khr_fp64')], 'WARN'],
  ...SHARED_LISTS.flatMap(([list, member]): Breakage[] => [
    [`platform/common/CL_PLATFORM_${list}`, SEMAPHORES, [set(list, [member])]],
    [`device/platform/CL_DEVICE_${list}`, SEMAPHORES, [set(`CL_PLATFORM_${list}`, [member])]],
  ]),
  ['platform/some-device/CL_DEVICE_SEMAPHORE_TYPES_KHR', SEMAPHORES, [set('SEMAPHORE_TYPES_KHR', ['0x2'])]],
  ['platform/some-device/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR', SEMAPHORES, []],
  ['device/platform/CL_DEVICE_PLATFORM', RICH, [set('PLATFORM', null)]],
  ['device/platform/CL_DEVICE_VERSION', RICH, [set('CL_PLATFORM_VERSION', 'OpenCL 2.2 ')]],
  [
    'device/platform/CL_DEVICE_OPENCL_C_VERSION',
    { version: '1.2' },
    [set('OPENCL_C_VERSION', 'OpenCL C 2.0 ')],
  ],
  [
    'device/platform/CL_DEVICE_OPENCL_C_ALL_VERSIONS',
    RICH,
    [append('OPENCL_C_ALL_VERSIONS', { name: 'OpenCL C', version: '3.1.0' })],
  ],
  [
    'device/platform/CL_DEVICE_EXTENSIONS',
    { version: '1.2' },
    [append('CL_PLATFORM_EXTENSIONS', ' cl_khr_fp64')],
  ],
  ['device/agrees/CL_DEVICE_NUMERIC_VERSION', RICH, [set('NUMERIC_VERSION', '3.1.0')]],
  [
    'device/agrees/CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR',
    having('cl_khr_extended_versioning'),
    [set('OPENCL_C_NUMERIC_VERSION_KHR', '3.0.0')],
  ],
  [
    'device/platform/CL_DEVICE_EXTENSIONS_WITH_VERSION',
    RICH,
    [append('CL_PLATFORM_EXTENSIONS_WITH_VERSION', { name: 'cl_khr_depth_images', version: '0.9.0' })],
    'WARN',
  ],
  ['device/agrees/CL_DEVICE_EXTENSIONS_WITH_VERSION', RICH, [drop('EXTENSIONS', 'cl_khr_depth_images')]],
  [
    'device/agrees/CL_DEVICE_EXTENSIONS_WITH_VERSION',
    RICH,
    [drop('EXTENSIONS_WITH_VERSION', 'cl_khr_depth_images')],
  ],
  ['device/agrees/CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION', RICH, [append('BUILT_IN_KERNELS', ';another')]],
  [
    'device/agrees/CL_DEVICE_ILS_WITH_VERSION',
    RICH,
    [append('ILS_WITH_VERSION', { name: 'SPIR-V', version: '1.0.1' })],
  ],
  ['device/agrees/CL_DEVICE_ILS_WITH_VERSION', RICH, [set('IL_VERSION', '')]],
  ['device/no-repeats/CL_DEVICE_EXTENSIONS', RICH, [append('EXTENSIONS', ' cl_khr_fp64')], 'WARN'],
  ['device/no-repeats/CL_DEVICE_BUILT_IN_KERNELS', RICH, [set('BUILT_IN_KERNELS', 'one;one')], 'WARN'],
  ['device/no-repeats/CL_DEVICE_IL_VERSION', RICH, [append('IL_VERSION', ' SPIR-V_1.0')], 'WARN'],
  ['device/names/CL_DEVICE_EXTENSIONS', having('cl_khr_made_up'), [], 'WARN'],
  ['device/names/CL_DEVICE_EXTENSIONS', having('cles_khr_int64'), [], 'WARN'],
  ['device/agrees/CL_DEVICE_OPENCL_C_ALL_VERSIONS', RICH, [set('OPENCL_C_VERSION', 'OpenCL C 2.0 ')]],
  [
    'device/agrees/CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR',
    BUFFERS,
    [set('COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR', ['CL_QUEUE_PROFILING_ENABLE'])],
  ],
  [
    'device/agrees/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR',
    SEMAPHORES,
    [set('EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR', [DMA_BUF])],
  ],
  ['device/agrees/CL_DEVICE_MAX_WORK_ITEM_SIZES', RICH, [set('MAX_WORK_ITEM_DIMENSIONS', 4)]],
  [
    'device/agrees/CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR',
    BUFFERS,
    [set('COMMAND_BUFFER_SYNC_DEVICES_KHR', ['device'])],
  ],
  [
    'device/root/CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR',
    BUFFERS,
    [set('COMMAND_BUFFER_SYNC_DEVICES_KHR', ['unknown-address'])],
  ],
  ['device/root/CL_DEVICE_PARENT_DEVICE', RICH, [set('PARENT_DEVICE', 'device')]],
  ['device/root/CL_DEVICE_REFERENCE_COUNT', RICH, [set('REFERENCE_COUNT', 2)]],
  [
    'device/root/CL_DEVICE_PARTITION_TYPE',
    RICH,
    [set('PARTITION_TYPE', ['CL_DEVICE_PARTITION_EQUALLY', 1, 0])],
  ],
  ['device/agrees/CL_DEVICE_PARTITION_PROPERTIES', RICH, [...UNSPLITTABLE, set('MAX_COMPUTE_UNITS', 2)]],
  [
    'device/agrees/CL_DEVICE_PARTITION_PROPERTIES',
    RICH,
    [...UNSPLITTABLE, set('MAX_COMPUTE_UNITS', 1)],
    'WARN',
  ],
  [
    'device/host/CL_DEVICE_MAX_COMPUTE_UNITS',
    RICH,
    [onHost(2, 2 ** 33), set('MAX_COMPUTE_UNITS', 64)],
    'WARN',
  ],
  [
    'device/host/CL_DEVICE_MAX_COMPUTE_UNITS',
    RICH,
    [onHost(200, 2 ** 33), set('MAX_COMPUTE_UNITS', 200)],
    'PASS',
  ],
  [
    'device/host/CL_DEVICE_GLOBAL_MEM_SIZE',
    RICH,
    [onHost(2, 2 ** 33), set('GLOBAL_MEM_SIZE', 2 ** 34)],
    'WARN',
  ],
  [
    'device/host/CL_DEVICE_GLOBAL_MEM_SIZE',
    RICH,
    [onHost(2, 2 ** 44), set('GLOBAL_MEM_SIZE', 2 ** 44)],
    'PASS',
  ],
  [
    'device/at-most/CL_DEVICE_ADDRESS_BITS',
    RICH,
    [set('ADDRESS_BITS', 32), set('MAX_MEM_ALLOC_SIZE', 2 ** 33)],
    'WARN',
  ],
  [
    'device/at-most/CL_DEVICE_SUB_GROUP_SIZES_INTEL',
    having('cl_intel_required_subgroup_size'),
    [set('SUB_GROUP_SIZES_INTEL', [1, 8])],
    'WARN',
  ],
  [
    'device/dependency/cl_khr_gl_depth_images',
    having('cl_khr_gl_depth_images', 'cl_APPLE_gl_sharing'),
    [],
    'WARN',
  ],
  ...(['1.1', '1.2', '2.1', '3.0'] as const).map((version): Breakage => [
    'device/value/CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE',
    { version },
    [set('MIN_DATA_TYPE_ALIGN_SIZE', 1)],
    ['1.1', '3.0'].includes(version) ? 'FAIL' : 'WARN',
  ]),
  [
    'device/needs/opencl-1.1',
    { version: '1.2', isEmbedded: true },
    [drop('EXTENSIONS', 'cl_khr_local_int32_base_atomics')],
    'WARN',
  ],
  ['device/at-most/CL_DEVICE_PARTITION_MAX_SUB_DEVICES', RICH, [set('PARTITION_MAX_SUB_DEVICES', 2)]],
  ...words(
    '',
    'MAX_MEM_ALLOC_SIZE MAX_CONSTANT_BUFFER_SIZE MAX_GLOBAL_VARIABLE_SIZE PREFERRED_WORK_GROUP_SIZE_MULTIPLE ' +
      'GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE GLOBAL_MEM_CACHE_SIZE LOCAL_MEM_SIZE PRINTF_BUFFER_SIZE IMAGE_MAX_BUFFER_SIZE',
  ).map((query): Breakage => [
    `device/at-most/CL_DEVICE_${query}`,
    RICH,
    [set(query, '18446744073709551615')],
    'WARN',
  ]),
  ['device/at-most/CL_DEVICE_MAX_WORK_ITEM_SIZES', RICH, [set('MAX_WORK_ITEM_SIZES', [1, 2, 1])], 'WARN'],
  ['device/at-most/CL_DEVICE_PIPE_MAX_PACKET_SIZE', RICH, [set('PIPE_MAX_PACKET_SIZE', 2 ** 31)], 'WARN'],
  ['device/at-most/CL_DEVICE_MAX_NUM_SUB_GROUPS', RICH, [set('MAX_NUM_SUB_GROUPS', 2)], 'WARN'],
  [
    'device/at-most/CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE',
    RICH,
    [set('QUEUE_ON_DEVICE_PREFERRED_SIZE', 262145)],
    'WARN',
  ],
  [
    'device/at-least/CL_DEVICE_MAX_MEM_ALLOC_SIZE',
    RICH,
    [change('GLOBAL_MEM_SIZE', (size: number) => size + 1)],
  ],
  [
    'device/at-least/CL_DEVICE_MAX_MEM_ALLOC_SIZE',
    { version: '1.2' },
    [set('GLOBAL_MEM_SIZE', 2 ** 33), set('MAX_MEM_ALLOC_SIZE', 2 ** 30 - 1)],
  ],
  [
    'device/at-least/CL_DEVICE_MAX_MEM_ALLOC_SIZE',
    { version: '1.2' },
    [set('GLOBAL_MEM_SIZE', 2 ** 33), set('MAX_MEM_ALLOC_SIZE', 2 ** 30)],
    'WARN',
  ],
  [
    'device/at-least/CL_DEVICE_MAX_MEM_ALLOC_SIZE',
    RICH,
    [set('GLOBAL_MEM_SIZE', '18446744073709551615'), set('MAX_MEM_ALLOC_SIZE', 2 ** 30)],
    'PASS',
  ],
  ['device/needs/device-queues', RICH, [set('MAX_GLOBAL_VARIABLE_SIZE', 0)]],
  [
    'device/needs/replaceable-device-queue',
    BARE,
    [set('DEVICE_ENQUEUE_CAPABILITIES', ['CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT'])],
  ],
  ['device/needs/pipes', RICH, [set('GENERIC_ADDRESS_SPACE_SUPPORT', false)]],
  ['device/needs/cl_khr_subgroups', { ...BARE, extensions: ['cl_khr_subgroups'] }, []],
  ['device/needs/external-semaphores', SEMAPHORES, []],
  [
    'device/needs/cl_khr_image2d_from_buffer',
    { ...having('cl_khr_image2d_from_buffer'), version: '1.2' },
    [set('IMAGE_PITCH_ALIGNMENT', 0)],
    'WARN',
  ],
  ['device/needs/embedded-doubles', { ...RICH, isEmbedded: true }, [drop('EXTENSIONS', 'cles_khr_int64')]],
  ['device/needs/opencl-1.1', RICH, [drop('EXTENSIONS', 'cl_khr_local_int32_base_atomics')]],
  [
    'device/needs/opencl-1.1',
    { version: '2.0' },
    [drop('EXTENSIONS', 'cl_khr_local_int32_base_atomics')],
    'WARN',
  ],
  ['device/needs/opencl-2.x', { ...RICH, version: '2.1' }, [drop('EXTENSIONS', 'cl_khr_depth_images')]],
  ['device/needs/opencl-3.1', LATEST, [drop('EXTENSIONS', 'cl_khr_subgroup_rotate')]],
  ['device/listed/cl_khr_fp64', RICH, [set('DOUBLE_FP_CONFIG', [])]],
  ['device/listed/cl_khr_image2d_from_buffer', RICH, [drop('EXTENSIONS', 'cl_khr_image2d_from_buffer')]],
  ...CORE_FEATURES.map((name): Breakage => [`device/listed/__opencl_c_${name}`, RICH, [noFeature(name)]]),
  ...[...CORE_FEATURES, ...OTHER_FEATURES].map((name): Breakage => [
    `device/listed/__opencl_c_${name}`,
    { ...BARE, isEmbedded: true },
    [feature(name)],
  ]),
  ...words(
    '',
    '3d_image_writes read_write_images device_enqueue pipes atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices',
  ).map((name): Breakage => [
    `device/needs/__opencl_c_${name}`,
    BARE,
    [feature(name)],
    name.startsWith('atomic') ? 'WARN' : 'FAIL',
  ]),
  ['device/needs/__opencl_c_ext_fp16', RICH, [feature('ext_fp16_local_atomic_add')]],
  ['device/needs/__opencl_c_ext_fp64', BARE, [feature('ext_fp64_global_atomic_add')]],
  ['device/needs/64-bit-addresses', { ...BARE, isEmbedded: true }, [set('ADDRESS_BITS', 64)]],
  ['device/needs/cl_ext_image_unsigned_10x6_12x4_14x2', having('cl_ext_image_unsigned_10x6_12x4_14x2'), []],
  ['device/needs/CL_DEVICE_OPENCL_C_VERSION/2.0', BARE, [set('OPENCL_C_VERSION', 'OpenCL C 3.0 ')]],
  [
    'device/needs/CL_DEVICE_OPENCL_C_ALL_VERSIONS/2.0',
    BARE,
    [set('OPENCL_C_ALL_VERSIONS', [{ name: 'OpenCL C', version: '2.0.0' }])],
  ],
  [
    'device/needs/CL_DEVICE_OPENCL_C_VERSION/2.0-images',
    RICH,
    [set('OPENCL_C_VERSION', 'OpenCL C 2.0 '), noFeature('read_write_images')],
  ],
  [
    'device/needs/CL_DEVICE_OPENCL_C_VERSION/3.0',
    RICH,
    [set('OPENCL_C_VERSION', 'OpenCL C 3.0 '), noFeature('fp64')],
    'WARN',
  ],
  [
    'device/versions/CL_DEVICE_OPENCL_C_FEATURES',
    BARE,
    [set('OPENCL_C_FEATURES', [{ name: '__opencl_c_int64', version: '1.0.0' }])],
  ],
  ['device/names/CL_DEVICE_OPENCL_C_FEATURES', BARE, [feature('int64')], 'WARN'],
  [
    'device/spirv/CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS',
    LATEST,
    [set('SPIRV_EXTENDED_INSTRUCTION_SETS', [])],
  ],
  ['device/spirv/required/always', LATEST, [drop('SPIRV_CAPABILITIES', 6)]],
  ['device/spirv/required/features', LATEST, [drop('SPIRV_CAPABILITIES', 17)]],
  ['device/spirv/required/spirv-1.1', LATEST, [drop('SPIRV_CAPABILITIES', 58)]],
  ['device/spirv/required/opencl-3.1', LATEST, [drop('SPIRV_EXTENSIONS', 'SPV_KHR_subgroup_rotate')]],
  ['device/spirv/required/extensions', { ...LATEST, extensions: ['cl_khr_expect_assume'] }, []],
  ['device/spirv/enabled/CL_DEVICE_SPIRV_CAPABILITIES', LATEST, [append('SPIRV_CAPABILITIES', 5055)]],
];
