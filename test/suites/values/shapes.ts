/** Edits a real recording into a legal device of any version and profile, which reports only the minimums. */
import { loadRecording } from '../../../runner/cli/recording.ts';
import { OpenclFeatures } from '../../../runner/opencl/features.ts';
import { ANY_ABI, answerType } from '../../../runner/opencl/catalogue/c-types.ts';
import { decode } from '../../../runner/opencl/catalogue/decode.ts';
import { queriesOf, versions } from '../../../runner/opencl/catalogue/queries.ts';
import type { DeviceRecord, Report, Value } from '../../../runner/report/model.ts';
import { CAPABILITIES } from '../../../suites/opencl/device/support/spirv-capabilities.ts';
import { runReport } from '../../support/cli.ts';
import { DRIVERS } from '../../support/drivers.ts';
import type { Editable } from '../../support/replay.ts';
import { minimumsOf } from './minimums.ts';

/** The checks that need no more than a platform's and a device's own answers. */
export const OWN_CHECKS = '^opencl/(platform|device)/(?!enumeration)';

let recording: Promise<Report> | undefined;

export function poclRecording() {
  recording ??= runReport(['--icd', DRIVERS['pocl-3.1'].icd, '--filter', OWN_CHECKS]).then(
    // The recorded verdicts are those of the real device, and must not stand in for an edited one's.
    async ({ reportFile }) => ({ ...(await loadRecording(reportFile)), results: [] }),
  );
  return recording;
}

export interface Shape {
  version: string;
  isEmbedded?: boolean;
  /** It has every optional feature; otherwise none. */
  isRich?: boolean;
  /** More extensions, with `@version` where that is not 1.0.0. */
  extensions?: string[];
}

export const SHAPES: Shape[] = versions.flatMap((version) =>
  [false, true].flatMap((isEmbedded) => [false, true].map((isRich) => ({ version, isEmbedded, isRich }))),
);

export const titleOf = ({ version, isEmbedded, isRich }: Shape) =>
  `${version} ${isEmbedded ? 'embedded' : 'full'} with ${isRich ? 'every' : 'no'} optional feature`;

export const words = (prefix: string, text: string) => text.split(' ').map((word) => prefix + word);
const only = <T>(condition: unknown, members: T[]) => (condition ? members : []);

export function setExtensions({ kind, values }: DeviceRecord, extensions: string[]) {
  const entries = [...new Set(extensions)].map((one) => one.split('@'));
  const prefix = `CL_${kind.toUpperCase()}_EXTENSIONS`;
  values[prefix] = entries.map(([name]) => name).join(' ');
  values[`${prefix}_WITH_VERSION`] = entries.map(([name = '', version = '1.0.0']) => ({ name, version }));
}

function optionalValues(version: number, { isRich, isEmbedded }: Shape) {
  const hasTwo = version >= 2 && (version < 3 || Boolean(isRich));
  const hasInt64 = !isEmbedded || Boolean(isRich);
  const hasSubGroups = version >= 2.1 && (version !== 3 || Boolean(isRich));
  const hasDots = version >= 3.1;
  const spirv = { 2.1: 1, 2.2: 3, 3: isRich ? 2 : 0, 3.1: 5 }[version] ?? 0;
  const ils = Array.from({ length: spirv }, (_, minor) => `1.${minor}`);
  const atomics = words('CL_DEVICE_ATOMIC_', 'ORDER_RELAXED SCOPE_WORK_GROUP');
  const strong = words('CL_DEVICE_ATOMIC_', 'ORDER_SEQ_CST SCOPE_DEVICE SCOPE_ALL_DEVICES');
  const features = [
    ...only(hasInt64, ['int64']),
    ...only(
      isRich,
      words('', 'images fp64 3d_image_writes read_write_images device_enqueue pipes generic_address_space'),
    ),
    ...only(isRich, words('atomic_', 'order_acq_rel order_seq_cst scope_device scope_all_devices')),
    ...only(isRich, ['program_scope_global_variables', 'work_group_collective_functions']),
    ...only(hasSubGroups, ['subgroups']),
    ...only(hasDots, ['integer_dot_product_input_4x8bit_packed']),
  ];
  const values: Record<string, Value> = {
    IMAGE_SUPPORT: Boolean(isRich),
    IMAGE_PITCH_ALIGNMENT: isRich ? 1 : 0,
    IMAGE_BASE_ADDRESS_ALIGNMENT: isRich ? 1 : 0,
    ADDRESS_BITS: hasInt64 ? 64 : 32,
    DOUBLE_FP_CONFIG: only(
      isRich,
      words(
        'CL_FP_',
        `DENORM INF_NAN ROUND_TO_NEAREST FMA${version < 2 ? ' ROUND_TO_ZERO ROUND_TO_INF' : ''}`,
      ),
    ),
    SINGLE_FP_CONFIG: words('CL_FP_', isEmbedded ? 'ROUND_TO_ZERO' : 'INF_NAN ROUND_TO_NEAREST'),
    PREFERRED_VECTOR_WIDTH_DOUBLE: isRich ? 1 : 0,
    NATIVE_VECTOR_WIDTH_DOUBLE: isRich ? 1 : 0,
    PIPE_SUPPORT: hasTwo,
    GENERIC_ADDRESS_SPACE_SUPPORT: hasTwo,
    WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: hasTwo,
    DEVICE_ENQUEUE_CAPABILITIES: only(hasTwo, ['CL_DEVICE_QUEUE_SUPPORTED']),
    QUEUE_ON_DEVICE_PROPERTIES: only(
      hasTwo,
      words('CL_QUEUE_', 'OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE'),
    ),
    SVM_CAPABILITIES: only(hasTwo, ['CL_DEVICE_SVM_COARSE_GRAIN_BUFFER']),
    ATOMIC_MEMORY_CAPABILITIES: [...atomics, ...only(isRich, ['CL_DEVICE_ATOMIC_ORDER_ACQ_REL', ...strong])],
    ATOMIC_FENCE_CAPABILITIES: [...atomics, 'CL_DEVICE_ATOMIC_ORDER_ACQ_REL', ...only(isRich, strong)],
    MAX_NUM_SUB_GROUPS: hasSubGroups ? 1 : 0,
    IL_VERSION: ils.map((il) => `SPIR-V_${il}`).join(' '),
    ILS_WITH_VERSION: ils.map((il) => ({ name: 'SPIR-V', version: `${il}.0` })),
    OPENCL_C_FEATURES: features.map((name) => ({ name: `__opencl_c_${name}`, version: '3.0.0' })),
    INTEGER_DOT_PRODUCT_CAPABILITIES: ['CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED'],
    SPIRV_EXTENDED_INSTRUCTION_SETS: ['OpenCL.std'],
    SPIRV_EXTENSIONS: words('SPV_KHR_', 'bit_instructions integer_dot_product subgroup_rotate'),
    SPIRV_CAPABILITIES: [
      ...Object.values(CAPABILITIES)
        .map(([token]) => token)
        .filter((token) => token < 68),
      6018,
      6019,
      6025,
      6026,
    ],
  };
  const minimums = minimumsOf(version, Boolean(isEmbedded), {
    always: true,
    images: Boolean(isRich),
    optional: hasTwo,
    int64: hasInt64,
  });
  return { values, minimums };
}

export const minimumsFor = (shape: Shape) => optionalValues(Number(shape.version), shape).minimums;

function extensionsOf(version: number, { isRich, isEmbedded, extensions = [] }: Shape) {
  const names = [
    ...only(
      version >= 1.1,
      words('', 'byte_addressable_store global_int32_base_atomics global_int32_extended_atomics'),
    ),
    ...only(version >= 1.1, words('local_int32_', 'base_atomics extended_atomics')),
    ...only(isRich, ['fp64']),
    ...only(
      version >= 2 && (version < 3 || isRich),
      words('', '3d_image_writes depth_images image2d_from_buffer'),
    ),
    ...only(
      version >= 3.1,
      words('', 'device_uuid extended_bit_ops integer_dot_product spirv_queries suggested_local_work_size'),
    ),
    ...only(version >= 3.1, words('subgroup_', 'extended_types rotate shuffle shuffle_relative')),
  ];
  return [
    ...names.map((name) => `cl_khr_${name}`),
    ...only(isEmbedded && isRich, ['cles_khr_int64']),
    ...extensions,
  ];
}

/** Drops what the record's features do not call for, and gives zero bytes for what they newly do. */
function fitToFeatures(record: DeviceRecord, platform?: DeviceRecord) {
  const features = new OpenclFeatures(record, platform && new OpenclFeatures(platform));
  for (const { name, type, when } of queriesOf(record.kind)) {
    const layout = answerType(type, ANY_ABI);
    if (!features.holds(when)) delete record.values[name];
    else if (!(name in record.values)) record.values[name] = decode('00'.repeat(layout.size ?? 0), layout);
  }
  // The calls that were recorded would contradict the new values.
  record.evidence = { 'start-up': record.evidence['start-up'] };
}

export function reshape({ platform, device }: Editable, shape: Shape) {
  const version = Number(shape.version);
  const { values, minimums } = optionalValues(version, shape);
  const language = version >= 3 ? '1.2' : version >= 2 ? '2.0' : shape.version;
  const own: Record<string, Value> = {
    ...values,
    OPENCL_C_VERSION: `OpenCL C ${language} `,
    OPENCL_C_ALL_VERSIONS: ['1.0', '1.1', '1.2', '3.0', ...only(version > 3, ['3.1'])].map((one) => ({
      name: 'OpenCL C',
      version: `${one}.0`,
    })),
    GLOBAL_MEM_CACHE_SIZE: 65536,
    GLOBAL_MEM_SIZE: 4 * minimums.CL_DEVICE_MAX_MEM_ALLOC_SIZE! + 3,
    MAX_WORK_ITEM_SIZES: [1, 1, 1],
    PREFERRED_WORK_GROUP_SIZE_MULTIPLE: 1,
    PARTITION_MAX_SUB_DEVICES: 0,
    PARTITION_PROPERTIES: [0],
  };
  for (const [name, value] of Object.entries(own)) device.values[`CL_DEVICE_${name}`] = value;
  Object.assign(device.values, minimums);
  platform.values.CL_PLATFORM_HOST_TIMER_RESOLUTION = 1;
  const extensions = extensionsOf(version, shape);
  setExtensions(device, extensions);
  setExtensions(platform, ['cl_khr_icd', ...(version > 2 ? extensions : [])]);
  for (const { kind, values: answers } of [platform, device]) {
    const prefix = `CL_${kind.toUpperCase()}`;
    answers[`${prefix}_VERSION`] = `OpenCL ${shape.version} `;
    answers[`${prefix}_NUMERIC_VERSION`] = `${shape.version}.7`;
    answers[`${prefix}_PROFILE`] =
      shape.isEmbedded && kind === 'device' ? 'EMBEDDED_PROFILE' : 'FULL_PROFILE';
  }
  fitToFeatures(platform);
  fitToFeatures(device, platform);
}
