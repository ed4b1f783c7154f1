/** The programs that infocheck is timed against. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Invocation } from './timing.ts';

/** Without kernel_attributes, which takes over 25 s by itself, and set_command_queue_property, which crashes on PoCL. */
const API_TESTS = `
  binary_get buffer_properties_queries consistency_2d_image_from_buffer consistency_3d_image_writes
  consistency_depth_images consistency_device_and_host_timer consistency_device_enqueue
  consistency_il_programs consistency_memory_model consistency_missing_compiler consistency_missing_linker
  consistency_non_uniform_work_group consistency_pipes consistency_prog_ctor_dtor consistency_progvar
  consistency_read_write_images consistency_requirements_fp16 consistency_requirements_fp64
  consistency_subgroups consistency_svm create_context_from_type_device_type_all
  create_context_from_type_device_type_default get_buffer_info get_command_queue_info
  get_command_queue_info_compatibility get_context_info get_context_info_mult_devices get_device_info
  get_device_info_31 get_device_info_comparability get_image1d_array_info get_image1d_info
  get_image2d_array_info get_image2d_info get_image3d_info get_kernel_arg_info get_kernel_info
  get_platform_ids get_platform_info get_program_info_kernel_names get_sampler_info
  get_sampler_info_compatibility image_properties_queries kernel_local_memory_size
  kernel_private_memory_size kernel_required_group_size min_data_type_align_size_alignment
  min_max_address_bits min_max_compute_units min_max_constant_args min_max_constant_buffer_size
  min_max_device_version min_max_double_fp_config min_max_execution_capabilities min_max_image_2d_height
  min_max_image_2d_width min_max_image_3d_depth min_max_image_3d_height min_max_image_3d_width
  min_max_image_array_size min_max_image_buffer_size min_max_kernel_preferred_work_group_size_multiple
  min_max_language_version min_max_local_mem_size min_max_mem_alloc_size min_max_parameter_size
  min_max_queue_properties min_max_read_image_args min_max_samplers min_max_single_fp_config
  min_max_thread_dimensions min_max_work_group_size min_max_work_items_sizes min_max_write_image_args
  negative_get_command_queue_info negative_get_context_info negative_get_device_and_host_timer
  negative_get_device_ids negative_get_device_info negative_get_host_timer negative_get_platform_ids
  negative_get_platform_info pipe_properties_queries platform_extensions queue_properties_queries
  retain_mem_object_multiple retain_mem_object_single retain_queue_multiple retain_queue_single
  set_default_device_command_queue spirv_query_dependencies spirv_query_requirements sub_group_dispatch`;

/** The Khronos CTS's tests of info queries, by program. */
const CTS_INFO_TESTS: Record<string, string> = {
  test_computeinfo: '',
  test_api: API_TESTS,
  test_compiler: `features_macro features_macro_coupling compiler_defines_for_extensions opencl_c_versions
    image_macro get_program_info get_program_source get_program_build_info`,
  test_basic: 'kernel_preprocessor_macros',
  test_device_partition: 'partition_all',
  test_device_timer: '',
  test_events: 'event_get_execute_status event_get_write_array_status event_get_info',
  test_profiling: 'copy_array execute',
};

export function ctsInfoTests(buildFolder: string): Invocation[] {
  const files = readdirSync(buildFolder, { recursive: true, encoding: 'utf8' });
  return Object.entries(CTS_INFO_TESTS).map(([program, tests]) => {
    const path = files.find((file) => basename(file) === program);
    if (!path) throw new Error(`${buildFolder} has no ${program}`);
    return [join(buildFolder, path), ...tests.split(/\s+/).filter(Boolean)];
  });
}

/** Empty where Debian's piglit is not installed. */
export function piglitInfoTests(): Invocation[] {
  const folder = readdirSync('/usr/lib')
    .map((architecture) => join('/usr/lib', architecture, 'piglit/bin'))
    .find(existsSync);
  const programs = folder
    ? readdirSync(folder).filter((name) => /^cl-api-get-.*-(info|ids)$/.test(name))
    : [];
  return programs.map((name) => [join(folder ?? '', name)]);
}
