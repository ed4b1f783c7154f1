// RUN: %{run} %s
// Optional features and extensions that go with others. docs/catalogue.md lists the features' names.
import { eachDevice } from 'infocheck';
import {
  checkEquivalences,
  checkImplications,
  type Equivalence,
  type Implication,
} from '../support/implications.ts';

const REQUIRED = 'required-opencl-extensions';
const khr = (...names: string[]): string[] => names.map((name) => `cl_khr_${name}`);

const IMPLICATIONS: Implication[] = [
  {
    id: 'device-queues',
    when: 'opencl-3.0+',
    given: 'device-queues',
    needs: ['generic-address-space', 'global-variables'],
    spec: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES',
    covers: ['OPT-08', 'OPT-09'],
  },
  {
    id: 'replaceable-device-queue',
    when: 'opencl-3.0+',
    given: 'replaceable-device-queue',
    needs: ['device-queues'],
    spec: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES',
    covers: ['BIT-15'],
  },
  {
    id: 'pipes',
    when: 'opencl-3.0+',
    given: 'pipes',
    needs: ['generic-address-space'],
    spec: 'CL_DEVICE_PIPE_SUPPORT',
    covers: ['OPT-12'],
  },
  {
    id: 'cl_khr_subgroups',
    when: 'opencl-2.1+',
    given: 'cl_khr_subgroups',
    needs: ['sub-groups'],
    spec: 'opencl-3.0-backwards-compatibility',
    covers: ['OPT-25'],
  },
  {
    id: 'external-semaphores',
    given: 'cl_khr_external_semaphore',
    needs: ['semaphore-import || semaphore-export'],
    spec: 'CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR',
    covers: ['LIM-14'],
  },
  {
    id: 'cl_khr_image2d_from_buffer',
    when: '!opencl-2.0+ && images',
    given: 'cl_khr_image2d_from_buffer',
    needs: ['image2d-from-buffer'],
    spec: 'CL_DEVICE_IMAGE_PITCH_ALIGNMENT',
    covers: ['LIM-04'],
  },
  {
    id: 'embedded-doubles',
    when: 'opencl-1.1+',
    given: 'embedded-profile && doubles',
    needs: ['cles_khr_int64'],
    spec: 'opencl-embedded-profile',
    covers: ['EXT-15'],
  },
  {
    id: 'opencl-1.1',
    given: 'opencl-1.1+',
    needs: khr(
      'byte_addressable_store',
      'global_int32_base_atomics',
      'global_int32_extended_atomics',
      'local_int32_base_atomics',
      'local_int32_extended_atomics',
    ),
    // The text of OpenCL 2.0 left the atomics out.
    advisory: 'opencl-2.0 && cl_khr_byte_addressable_store',
    spec: REQUIRED,
    covers: ['EXT-07'],
  },
  {
    id: 'opencl-2.x',
    given: 'opencl-2.x',
    needs: khr('3d_image_writes', 'depth_images', 'image2d_from_buffer'),
    advisory: '!images',
    spec: REQUIRED,
    covers: ['EXT-09'],
  },
  {
    id: 'opencl-3.1',
    given: 'opencl-3.1+',
    needs: khr(
      'device_uuid',
      'extended_bit_ops',
      'integer_dot_product',
      'spirv_queries',
      'subgroup_extended_types',
      'subgroup_rotate',
      'subgroup_shuffle',
      'subgroup_shuffle_relative',
      'suggested_local_work_size',
    ),
    spec: REQUIRED,
    covers: ['EXT-13'],
  },
];

const EQUIVALENCES: Equivalence[] = [
  {
    id: 'cl_khr_fp64',
    when: 'opencl-1.2+',
    one: 'cl_khr_fp64',
    other: 'doubles',
    spec: REQUIRED,
    covers: ['EXT-08'],
  },
  {
    id: 'cl_khr_image2d_from_buffer',
    when: 'opencl-3.0+',
    one: 'cl_khr_image2d_from_buffer',
    other: 'image2d-from-buffer',
    spec: REQUIRED,
    covers: ['EXT-12'],
  },
];

eachDevice('opencl/device/needs', (device) => checkImplications(device, IMPLICATIONS));
eachDevice('opencl/device/listed', (device) => checkEquivalences(device, EQUIVALENCES));
