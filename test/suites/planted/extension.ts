import { knownExtensions } from '../../../runner/opencl/catalogue/queries.ts';
import {
  addsExtension,
  addsExtensions,
  beforeSource,
  refuses,
  withholdsFunction,
} from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const OF_VENDORS = knownExtensions.filter(({ name, macro }) => macro && !name.startsWith('cl_khr_'));

const macrosOf = (isAdvice: boolean) =>
  OF_VENDORS.filter(({ macroAdvisory }) => Boolean(macroAdvisory) === isAdvice)
    .map(({ name }) => `compiler/macro/${name}`)
    .join('|');

export default [
  {
    title: "vendors' extensions that are only listed",
    faults: addsExtensions(
      'cl_intel_subgroups',
      'cl_amd_media_ops',
      'cl_qcom_perf_hint',
      'cl_qcom_ion_host_ptr',
    ),
    fails: {
      'compiler/macro/cl_(intel_subgroups|amd_media_ops)': 'refused',
      'device/functions/cl_qcom_perf_hint': 'wrong-value',
      'device/dependency/cl_qcom_ion_host_ptr': 'wrong-value',
    },
  },
  {
    title: 'a provisional extension that lacks one function of its revision',
    faults: [withholdsFunction('clCommandFillImageKHR')],
    fails: { 'device/functions/cl_khr_command_buffer': 'wrong-value' },
  },
  {
    title: 'extensions that keep their word, or promise no macro',
    faults: [
      ...addsExtension('cl_intel_subgroups'),
      ...addsExtensions('cl_intel_mem_force_host_memory', 'cl_nv_compiler_options'),
      ...beforeSource('#define cl_intel_subgroups 1'),
    ],
    passes: ['compiler/macro/cl_intel_subgroups', 'device/functions/cl_khr_command_buffer'],
    spares: ['compiler/macro/.*', 'device/(functions|dependency)/.*'],
  },
  {
    title: 'extensions of other vendors and revisions',
    faults: [
      ...addsExtensions(
        'cl_arm_import_memory',
        'cl_img_generate_mipmap',
        'cl_arm_integer_dot_product_int8',
        'cl_intel_subgroups_short',
      ),
      ...addsExtension('cl_khr_external_semaphore_sync_fd', '1.0.0'),
      { query: 'CL_PLATFORM_EXTENSIONS', append: ' cl_intel_create_buffer_with_properties' },
      ...beforeSource('#define cl_amd_fp64 1'),
    ],
    fails: {
      'device/functions/cl_(arm_import_memory|khr_external_semaphore_sync_fd|intel_create_buffer_with_properties)':
        'wrong-value',
      'device/dependency/cl_(img_generate_mipmap|intel_subgroups_short)': 'wrong-value',
      'compiler/macro/cl_arm_integer_dot_product_int8': 'refused',
    },
    warns: { 'compiler/macro/unlisted-extensions': 'accepted' },
  },
  {
    title: 'a real extension that loses a macro, a function of a later revision and a query',
    wraps: 'pocl-7.1',
    faults: [
      ...beforeSource('#undef cl_ext_float_atomics'),
      withholdsFunction('clCommandSVMMemFillKHR'),
      withholdsFunction('clMemBlockingFreeINTEL'),
      refuses('CL_DEVICE_SUB_GROUP_SIZES_INTEL'),
    ],
    fails: {
      'compiler/macro/cl_ext_float_atomics': 'refused',
      'device/functions/cl_(khr_command_buffer|intel_unified_shared_memory)': 'wrong-value',
      'device/value/CL_DEVICE_SUB_GROUP_SIZES_INTEL': 'refused',
    },
  },
  {
    title: 'every extension of the language, listed by a compiler that knows none of them',
    faults: addsExtensions(...OF_VENDORS.map(({ name }) => name)),
    fails: { [macrosOf(false)]: 'refused' },
    warns: { [macrosOf(true)]: 'refused' },
  },
] satisfies Planted[];
