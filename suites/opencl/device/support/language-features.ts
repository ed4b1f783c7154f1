/** The features of OpenCL C, each with the feature of a device that goes with it and the requirements that say so. */

/** Where the features of `advisory` hold, a mismatch is only a warning. */
type Counterpart = [feature: string, covers: string, advisory?: string];

/** Such a macro promises fences too. Where only atomics have the ability, its absence is just a warning. */
const atomics = (ability: string, covers: string): Counterpart => [
  `atomic-${ability}`,
  covers,
  `atomic-${ability} && !fence-${ability}`,
];

/** Those that OpenCL C 3.0 brought. */
export const CORE_FEATURES: Record<string, Counterpart> = {
  __opencl_c_images: ['images', 'FEAT-01'],
  __opencl_c_fp64: ['doubles', 'FEAT-02'],
  __opencl_c_int64: ['int64', 'FEAT-03 EXT-16'],
  __opencl_c_3d_image_writes: ['cl_khr_3d_image_writes', 'FEAT-04'],
  __opencl_c_read_write_images: ['read-write-images', 'FEAT-05'],
  __opencl_c_atomic_order_acq_rel: ['atomic-acq-rel', 'FEAT-06'],
  __opencl_c_atomic_order_seq_cst: atomics('seq-cst', 'FEAT-07'),
  __opencl_c_atomic_scope_device: atomics('scope-device', 'FEAT-08'),
  __opencl_c_atomic_scope_all_devices: atomics('scope-all-devices', 'FEAT-09'),
  __opencl_c_device_enqueue: ['device-queues', 'FEAT-10'],
  __opencl_c_generic_address_space: ['generic-address-space', 'FEAT-11'],
  __opencl_c_pipes: ['pipes', 'FEAT-12'],
  __opencl_c_program_scope_global_variables: ['global-variables', 'FEAT-13'],
  __opencl_c_subgroups: ['sub-groups', 'FEAT-14'],
  __opencl_c_work_group_collective_functions: ['collective-functions', 'FEAT-15'],
};

export const COUNTERPARTS: Record<string, Counterpart> = {
  ...CORE_FEATURES,
  __opencl_c_integer_dot_product_input_4x8bit: ['dot-product-4x8', 'FEAT-16'],
  __opencl_c_integer_dot_product_input_4x8bit_packed: ['dot-product-4x8-packed', 'FEAT-16'],
  __opencl_c_ext_image_unorm_int_2_101010: ['cl_ext_image_unorm_int_2_101010', 'FEAT-17'],
  // The text demands these three of "OpenCL 3.0 devices", and says nothing of later ones.
  __opencl_c_kernel_clock_scope_device: ['device-clock', 'FEAT-18', 'opencl-3.1+'],
  __opencl_c_kernel_clock_scope_work_group: ['work-group-clock', 'FEAT-18', 'opencl-3.1+'],
  __opencl_c_kernel_clock_scope_sub_group: ['sub-group-clock', 'FEAT-18', 'opencl-3.1+'],
};
