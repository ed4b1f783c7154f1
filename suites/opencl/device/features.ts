// RUN: %{run} %s
// Optional features and extensions that go with others. docs/catalogue.md lists the features' names.
import { eachDevice } from 'infocheck';
import { checkEquivalence, checkImplications, type Implication } from './support/implications.ts';

const REQUIRED = 'required-opencl-extensions';
const ENQUEUE = { when: 'opencl-3.0+', spec: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES' };
const khr = (names: string): string[] => names.split(/\s+/).map((name) => `cl_khr_${name}`);

const OF_FEATURES: Implication[] = [
  ['device-queues', ['generic-address-space', 'global-variables'], 'OPT-08 OPT-09', ENQUEUE],
  ['replaceable-device-queue', ['device-queues'], 'BIT-15', ENQUEUE],
  ['pipes', ['generic-address-space'], 'OPT-12', { when: 'opencl-3.0+', spec: 'CL_DEVICE_PIPE_SUPPORT' }],
  [
    'cl_khr_subgroups',
    ['sub-groups'],
    'OPT-25',
    { when: 'opencl-2.1+', spec: 'opencl-3.0-backwards-compatibility' },
  ],
  [
    'cl_khr_external_semaphore',
    ['semaphore-import || semaphore-export'],
    'LIM-14',
    { id: 'external-semaphores', spec: 'CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR' },
  ],
  // The extension's own text for OpenCL 1.2 gives its two queries no least value.
  [
    'cl_khr_image2d_from_buffer',
    ['image2d-from-buffer'],
    'LIM-04',
    { when: '!opencl-2.0+ && images', advisory: true, spec: 'CL_DEVICE_IMAGE_PITCH_ALIGNMENT' },
  ],
  [
    'embedded-profile && doubles',
    ['cles_khr_int64'],
    'EXT-15',
    { id: 'embedded-doubles', when: 'opencl-1.1+', spec: 'opencl-embedded-profile' },
  ],
];

const SINCE_1_1 = khr(`byte_addressable_store global_int32_base_atomics global_int32_extended_atomics
  local_int32_base_atomics local_int32_extended_atomics`);
const SINCE_3_1 = khr(`device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types
  subgroup_rotate subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size`);

const OF_VERSIONS: Implication[] = [
  // The text of OpenCL 2.0 left the atomics out, and the embedded profile of 1.x makes them optional.
  [
    'opencl-1.1+',
    SINCE_1_1,
    'EXT-07',
    {
      id: 'opencl-1.1',
      advisory: '(opencl-2.0 || embedded-profile && !opencl-2.0+) && cl_khr_byte_addressable_store',
    },
  ],
  ['opencl-2.x', khr('3d_image_writes depth_images image2d_from_buffer'), 'EXT-09', { advisory: '!images' }],
  ['opencl-3.1+', SINCE_3_1, 'EXT-13', { id: 'opencl-3.1' }],
];

eachDevice('opencl/device/needs', (device) =>
  checkImplications(device, { spec: REQUIRED }, [...OF_FEATURES, ...OF_VERSIONS]),
);

eachDevice('opencl/device/listed', (device) => {
  checkEquivalence(device, 'cl_khr_fp64', 'doubles', {
    when: 'opencl-1.2+',
    spec: REQUIRED,
    covers: ['EXT-08'],
  });
  const rule = { when: 'opencl-3.0+', spec: REQUIRED, covers: ['EXT-12'] };
  checkEquivalence(device, 'cl_khr_image2d_from_buffer', 'image2d-from-buffer', rule);
});
