import type { Fault } from '../../support/faulty-driver.ts';
import { addsExtensions, NULL_HANDLE } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const LIMITS = [
  '2D_MAX_WIDTH',
  '2D_MAX_HEIGHT',
  '3D_MAX_WIDTH',
  '3D_MAX_HEIGHT',
  '3D_MAX_DEPTH',
  '_MAX_ARRAY_SIZE',
].map((limit) => `CL_DEVICE_IMAGE${limit}`);
const RGBA8 = { image_channel_order: 'CL_RGBA', image_channel_data_type: 'CL_UNORM_INT8' };
const requirement = (name: string, answer: number): Fault => ({
  query: `CL_IMAGE_REQUIREMENTS_${name}_EXT`,
  answer,
});

/** No installed driver has these extensions, so the faulty driver makes up every answer. */
const REQUIREMENTS: Fault[] = [
  ...addsExtensions(
    'cl_ext_image_requirements_info',
    'cl_ext_image_from_buffer',
    'cl_khr_image2d_from_buffer',
    'cl_qcom_ext_host_ptr',
  ),
  { query: 'CL_DEVICE_IMAGE_PITCH_ALIGNMENT', answer: 4 },
  { query: 'CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT', answer: 4 },
];

export default [
  {
    title: 'images and samplers that all answer as the first does',
    faults: [
      { query: 'CL_IMAGE_FORMAT', answer: RGBA8 },
      ...Object.entries({ ELEMENT_SIZE: 4, ROW_PITCH: 52, SLICE_PITCH: 0, WIDTH: 13, HEIGHT: 7 }).map(
        ([name, answer]) => ({ query: `CL_IMAGE_${name}`, answer }),
      ),
      ...['DEPTH', 'ARRAY_SIZE', 'NUM_MIP_LEVELS', 'NUM_SAMPLES'].map((name) => ({
        query: `CL_IMAGE_${name}`,
        answer: 1,
      })),
      { query: 'CL_IMAGE_BUFFER', answer: NULL_HANDLE },
      { query: 'CL_SAMPLER_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_SAMPLER_CONTEXT', answer: NULL_HANDLE },
      { query: 'CL_SAMPLER_NORMALIZED_COORDS', answer: false },
      { query: 'CL_SAMPLER_ADDRESSING_MODE', answer: 'CL_ADDRESS_NONE' },
      { query: 'CL_SAMPLER_FILTER_MODE', answer: 'CL_FILTER_NEAREST' },
      { query: 'CL_SAMPLER_PROPERTIES', answer: [] },
    ],
    fails: {
      'image/value/CL_IMAGE_FORMAT': 'wrong-value',
      'image/value/CL_IMAGE_ELEMENT_SIZE': 'wrong-value',
      'image/value/CL_IMAGE_ROW_PITCH': 'wrong-value',
      'image/value/CL_IMAGE_SLICE_PITCH': 'wrong-value',
      'image/value/CL_IMAGE_WIDTH': 'wrong-value',
      'image/value/CL_IMAGE_HEIGHT': 'wrong-value',
      'image/value/CL_IMAGE_(DEPTH|ARRAY_SIZE|NUM_.*)': 'wrong-value',
      'image/value/CL_IMAGE_BUFFER': 'wrong-value',
      'image/unused/.*': 'wrong-value',
      'image/formats/usable': 'wrong-value',
      'sampler/history/.*': 'wrong-value',
      'sampler/value/CL_SAMPLER_CONTEXT': 'wrong-value',
      'sampler/value/CL_SAMPLER_NORMALIZED_COORDS': 'wrong-value',
      'sampler/value/CL_SAMPLER_ADDRESSING_MODE': 'wrong-value',
      'sampler/value/CL_SAMPLER_FILTER_MODE': 'wrong-value',
      'sampler/value/CL_SAMPLER_PROPERTIES': 'wrong-value',
    },
  },
  {
    title: 'images and samplers that accept a short buffer, and any name',
    faults: [
      { query: 'CL_SAMPLER_REFERENCE_COUNT', answer: 0 },
      { call: 'clGet[ISM]*Info', shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
      ...[0, 0x902].map((query) => ({ call: 'clGet[ISM]*Info', query, answer: 0 }) as const),
    ],
    fails: {
      '(image|sampler)/protocol/CL_.*': 'accepted',
      '(image|sampler)/protocol/size-without-buffer': 'refused',
      '(image|sampler|memory)/error/(unknown|foreign)-name.*': 'accepted',
      'sampler/value/CL_SAMPLER_REFERENCE_COUNT': 'wrong-value',
    },
    warns: { 'image/error/buffer-handle': 'accepted' },
  },
  {
    title: 'image limits that are one too low',
    faults: [
      ...LIMITS.map((query) => ({ query, add: -1 })),
      { query: 'CL_DEVICE_IMAGE_MAX_BUFFER_SIZE', answer: 65536 },
    ],
    fails: { 'image/claim/.*/exceeded': 'accepted' },
    passes: ['image/claim/.*/reached'],
  },
  {
    title: 'image limits that are one too high',
    wraps: 'rusticl',
    faults: [...LIMITS, 'CL_DEVICE_IMAGE_MAX_BUFFER_SIZE'].map((query) => ({ query, add: 1 })),
    fails: { 'image/claim/.*/reached': 'refused' },
  },
  {
    title: 'an image limit that is too high to be tried',
    faults: [{ query: 'CL_DEVICE_IMAGE2D_MAX_HEIGHT', answer: 2 ** 40 }],
    fails: {
      'image/claim/.*2D_MAX_HEIGHT/reached': 'refused',
      'image/error/too-large': 'wrong-error',
    },
  },
  {
    title: 'format lists that contradict the answers',
    faults: [
      ...addsExtensions('cl_khr_depth_images'),
      { query: 'CL_DEVICE_EXTENSIONS', without: 'cl_khr_3d_image_writes' },
      { query: 'CL_DEVICE_OPENCL_C_FEATURES', without: '__opencl_c_3d_image_writes' },
      { query: 'CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS', answer: 0 },
      {
        call: 'clGetSupportedImageFormats',
        argument: { index: 2, equals: 'CL_MEM_OBJECT_IMAGE1D' },
        answer: 0,
      },
      { call: 'clCreateImage', when: 'refused', status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'image/formats/cl_khr_depth_images': 'wrong-value',
      'image/formats/.*3d_image_writes': 'wrong-value',
      'image/formats/.*_ARGS': 'wrong-value',
      'image/formats/required': 'wrong-value',
      'image/absent/2d-from-buffer': 'wrong-error',
    },
  },
  {
    title: 'the formats that OpenCL 2.0 adds',
    wraps: 'rusticl',
    faults: [
      { query: 'CL_DEVICE_VERSION', answer: 'OpenCL 2.0 claimed' },
      { query: 'CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS', answer: 64 },
    ],
    fails: {
      'image/formats/required': 'wrong-value',
      'image/formats/.*_ARGS': 'wrong-value',
    },
  },
  {
    title: 'images that work although they are not advertised',
    faults: [{ query: 'CL_DEVICE_IMAGE_SUPPORT', answer: false }],
    fails: { '(image|sampler)/absent/images': 'accepted' },
    warns: { 'image/formats/CL_DEVICE_IMAGE_SUPPORT': 'wrong-value' },
  },
  {
    title: 'impossible image requirements',
    faults: [
      ...REQUIREMENTS,
      ...['ROW_PITCH', 'SLICE_PITCH', 'BASE_ADDRESS'].map((name) => requirement(`${name}_ALIGNMENT`, 65)),
      requirement('SIZE', 2047),
      ...['WIDTH', 'HEIGHT', 'DEPTH', 'ARRAY_SIZE'].map((name) => requirement(`MAX_${name}`, 2 ** 20)),
      ...['ROW', 'SLICE'].map((name) => ({ query: `CL_IMAGE_${name}_ALIGNMENT_QCOM`, answer: 64, width: 8 })),
      ...(['clGetImageRequirementsInfoEXT', 'clGetDeviceImageInfoQCOM'] as const).flatMap((call): Fault[] => [
        ...[0, 0x902].map((query) => ({ call, query, answer: 0 })),
        { call, shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
      ]),
    ],
    fails: {
      'image-requirements/value/.*_ALIGNMENT_EXT': 'wrong-value',
      'image-requirements/value/.*S_SIZE_EXT': 'wrong-value',
      'image-requirements/value/.*_(WIDTH|HEIGHT)_EXT': 'wrong-value',
      'image-requirements/value/.*_(DEPTH|ARRAY_SIZE)_EXT': 'accepted',
      'image-requirements/claim/.*': 'wrong-value',
      'device-image/value/.*': 'wrong-size',
      '(image-requirements|device-image)/protocol/CL_.*': 'accepted',
      '(image-requirements|device-image)/protocol/size-without-buffer': 'refused',
      '(image-requirements|device-image)/error/.*': 'accepted',
    },
  },
  {
    title: 'no fault in image requirements at their bounds',
    faults: [
      ...REQUIREMENTS,
      ...['ROW_PITCH', 'BASE_ADDRESS'].map((name) => requirement(`${name}_ALIGNMENT`, 64)),
      requirement('SLICE_PITCH_ALIGNMENT', 1),
      requirement('MAX_WIDTH', 2048),
    ],
    passes: ['image-requirements/(claim/.*|value/.*_(ALIGNMENT|WIDTH)_EXT)'],
  },
  {
    title: 'only a warning in rows that OpenCL 3.0 pads where no pitch was given',
    faults: [
      {
        query: 'CL_IMAGE_ROW_PITCH',
        argument: [
          { query: 'CL_MEM_FLAGS', equals: 'CL_MEM_READ_WRITE' },
          { query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_IMAGE2D' },
        ],
        add: 64,
      },
    ],
    warns: { 'image/value/CL_IMAGE_ROW_PITCH': 'wrong-value' },
  },
  {
    title: 'only a warning in the padded rows of an OpenCL 1.2 device',
    faults: [
      { query: 'CL_DEVICE_VERSION', answer: 'OpenCL 1.2 padded' },
      { query: 'CL_IMAGE_ROW_PITCH', add: 64 },
    ],
    warns: { 'image/value/CL_IMAGE_ROW_PITCH': 'wrong-value' },
  },
] satisfies Planted[];

/** They make no call of their own. */
export const OUT_OF_REACH = ['(image-requirements|device-image)/create/every-way'];
