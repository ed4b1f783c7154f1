// RUN: %{run} %s
// What each extension builds on. Another extension may be listed by the device or by its platform.
import { eachDevice } from 'infocheck';
import { checkImplications, type Implication } from './support/implications.ts';

const GL = 'cl_khr_gl_sharing';
const SEMAPHORES = ['opencl-1.2+', 'cl_khr_semaphore', 'cl_khr_external_semaphore'];
const MEMORY = ['opencl-3.0+', 'cl_khr_external_memory'];

const DEPENDENCIES: Record<string, [covers: string, ...needs: string[]]> = {
  cl_khr_gl_event: ['DEP-01', GL],
  cl_khr_gl_depth_images: ['DEP-01', GL],
  cl_khr_gl_msaa_sharing: ['DEP-02', GL, 'cl_khr_gl_depth_images'],
  cl_khr_mipmap_image_writes: ['DEP-03', 'cl_khr_mipmap_image'],
  cl_khr_semaphore: ['DEP-04', 'opencl-1.2+'],
  cl_khr_command_buffer: ['DEP-04', 'opencl-1.2+'],
  cl_ext_image_raw10_raw12: ['DEP-04', 'opencl-1.2+'],
  cl_ext_image_unorm_int_2_101010: ['DEP-04', 'opencl-1.2+'],
  cl_ext_image_unsigned_10x6_12x4_14x2: ['DEP-04', 'opencl-1.2+'],
  cl_ext_immutable_memory_objects: ['DEP-04', 'opencl-1.2+'],
  cl_khr_external_semaphore: ['DEP-05', 'opencl-1.2+', 'cl_khr_semaphore'],
  cl_khr_external_semaphore_dx_fence: ['DEP-06', ...SEMAPHORES],
  cl_khr_external_semaphore_opaque_fd: ['DEP-06', ...SEMAPHORES],
  cl_khr_external_semaphore_sync_fd: ['DEP-06', ...SEMAPHORES],
  cl_khr_external_semaphore_win32: ['DEP-06', ...SEMAPHORES],
  cl_khr_external_memory: ['DEP-07', 'opencl-3.0+'],
  cl_ext_buffer_device_address: ['DEP-07', 'opencl-3.0+'],
  cl_ext_image_requirements_info: ['DEP-07', 'opencl-3.0+'],
  cl_khr_external_memory_dma_buf: ['DEP-08', ...MEMORY],
  cl_khr_external_memory_opaque_fd: ['DEP-08', ...MEMORY],
  cl_khr_external_memory_win32: ['DEP-08', ...MEMORY],
  cl_khr_external_memory_android_hardware_buffer: ['DEP-08', ...MEMORY],
  cl_khr_command_buffer_mutable_dispatch: ['DEP-09', 'cl_khr_command_buffer'],
  cl_khr_command_buffer_multi_device: ['DEP-10', 'cl_khr_command_buffer'],
  cl_ext_cxx_for_opencl: ['DEP-11', 'opencl-2.0+', 'opencl-3.0+ || cl_khr_extended_versioning'],
  cl_ext_float_atomics: ['DEP-12', 'opencl-2.0+'],
  cl_ext_image_from_buffer: ['DEP-13', 'opencl-3.0+', 'cl_ext_image_requirements_info'],
  cl_arm_import_memory_dma_buf: ['DEP-14', 'cl_arm_import_memory'],
  cl_arm_import_memory_host: ['DEP-14', 'cl_arm_import_memory'],
  cl_arm_import_memory_android_hardware_buffer: ['DEP-14', 'cl_arm_import_memory'],
  cl_arm_import_memory_protected: ['DEP-14', 'cl_arm_import_memory_dma_buf'],
  cl_img_unified_svm_external_memory_dma_buf: ['DEP-15', 'cl_khr_unified_svm'],
};

/** Only the registry's XML states what vendors' extensions need. */
const REGISTRY = 'https://github.com/KhronosGroup/OpenCL-Docs/blob/main/xml/cl.xml';

/** Its text names no other extension, and drivers list it without one. */
const DISPUTED = 'cl_khr_gl_event';

const ROWS = Object.entries(DEPENDENCIES).map(([extension, [covers, ...needs]]): Implication => [
  extension,
  needs.map((need) => need.replace(/\bcl_\w+/g, '$& || platform-$&')),
  covers,
  {
    spec: /^cl_(khr|ext)_/.test(extension) ? extension : REGISTRY,
    advisory: extension === DISPUTED || undefined,
  },
]);

eachDevice('opencl/device/dependency', (device) => checkImplications(device, {}, ROWS));
