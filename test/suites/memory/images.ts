import type { Fault } from '../../support/faulty-driver.ts';
import { listing, pointer, type Scenario } from '../objects/scenario.ts';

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
  ...listing(
    'cl_ext_image_requirements_info',
    'cl_ext_image_from_buffer',
    'cl_khr_image2d_from_buffer',
    'cl_qcom_ext_host_ptr',
  ),
  { query: 'CL_DEVICE_IMAGE_PITCH_ALIGNMENT', answer: 4 },
  { query: 'CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT', answer: 4 },
];

export const IMAGES: Scenario[] = [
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
      { query: 'CL_IMAGE_BUFFER', answer: pointer(0n) },
      { query: 'CL_SAMPLER_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_SAMPLER_CONTEXT', answer: pointer(0n) },
      { query: 'CL_SAMPLER_NORMALIZED_COORDS', answer: false },
      { query: 'CL_SAMPLER_ADDRESSING_MODE', answer: 'CL_ADDRESS_NONE' },
      { query: 'CL_SAMPLER_FILTER_MODE', answer: 'CL_FILTER_NEAREST' },
      { query: 'CL_SAMPLER_PROPERTIES', answer: [] },
    ],
    fails: {
      'image/value/CL_IMAGE_FORMAT': /expected .*CL_FLOAT/,
      'image/value/CL_IMAGE_ELEMENT_SIZE': /is 4; expected 16/,
      'image/value/CL_IMAGE_ROW_PITCH': /is 52; expected 128/,
      'image/value/CL_IMAGE_SLICE_PITCH': /is 0; expected 192/,
      'image/value/CL_IMAGE_WIDTH': /is 13; expected 5/,
      'image/value/CL_IMAGE_HEIGHT': /is 7; expected 3/,
      'image/value/CL_IMAGE_(DEPTH|ARRAY_SIZE|NUM_.*)': /is 1; expected 0/,
      'image/value/CL_IMAGE_BUFFER': /is NULL; expected under-1d-from-buffer/,
      'image/unused/.*': /expected 0/,
      'image/formats/usable': /CL_IMAGE_FORMAT/,
      'sampler/history/.*': /is 1; expected at least 2/,
      'sampler/value/CL_SAMPLER_CONTEXT': /is NULL; expected context/,
      'sampler/value/CL_SAMPLER_NORMALIZED_COORDS': /is false; expected true/,
      'sampler/value/CL_SAMPLER_ADDRESSING_MODE': /expected CL_ADDRESS_REPEAT/,
      'sampler/value/CL_SAMPLER_FILTER_MODE': /expected CL_FILTER_LINEAR/,
      'sampler/value/CL_SAMPLER_PROPERTIES': /is \[\]; expected \[.+, 0\]/,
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
      '(image|sampler)/protocol/CL_.*': /expected CL_INVALID_VALUE/,
      '(image|sampler)/protocol/size-without-buffer': /is CL_INVALID_VALUE/,
      '(image|sampler|memory)/error/(unknown|foreign)-name.*': /is CL_SUCCESS/,
      'image/error/buffer-handle': /is CL_SUCCESS/,
      'sampler/value/CL_SAMPLER_REFERENCE_COUNT': /is 0; expected at least 1/,
    },
  },
  {
    title: 'image limits that are one too low',
    faults: [
      ...LIMITS.map((query) => ({ query, add: -1 })),
      { query: 'CL_DEVICE_IMAGE_MAX_BUFFER_SIZE', answer: 65536 },
    ],
    fails: { 'image/claim/.*/exceeded': /is CL_SUCCESS/ },
    passes: ['image/claim/.*/reached'],
  },
  {
    title: 'image limits that are one too high',
    wraps: 'rusticl',
    faults: [...LIMITS, 'CL_DEVICE_IMAGE_MAX_BUFFER_SIZE'].map((query) => ({ query, add: 1 })),
    fails: { 'image/claim/.*/reached': /is CL_INVALID_IMAGE_SIZE/ },
  },
  {
    title: 'an image limit that is too high to be tried',
    faults: [{ query: 'CL_DEVICE_IMAGE2D_MAX_HEIGHT', answer: 2 ** 40 }],
    fails: {
      'image/claim/.*2D_MAX_HEIGHT/reached': /1, 262144, /,
      'image/error/too-large': /is CL_INVALID_OPERATION/,
    },
  },
  {
    title: 'format lists that contradict the answers',
    faults: [
      ...listing('cl_khr_depth_images'),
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
      'image/formats/cl_khr_depth_images': /lists cl_khr_depth_images, but/,
      'image/formats/.*3d_image_writes': /lacks .*3d_image_writes, but/,
      'image/formats/.*_ARGS': /no read-write images/,
      'image/formats/required': /lacks CL_RGBA\/CL_UNORM_INT8/,
      'image/absent/2d-from-buffer': /expected CL_INVALID_OPERATION/,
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
      'image/formats/required': /lacks .*CL_DEPTH\/CL_FLOAT/,
      'image/formats/.*_ARGS': /lacks CL_R\//,
    },
  },
  {
    title: 'images that work although they are not advertised',
    faults: [{ query: 'CL_DEVICE_IMAGE_SUPPORT', answer: false }],
    fails: { '(image|sampler)/absent/images': /is CL_SUCCESS/ },
    warns: { 'image/formats/CL_DEVICE_IMAGE_SUPPORT': /expected 0/ },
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
      'image-requirements/value/.*_ALIGNMENT_EXT': /is 65; expected a power of two/,
      'image-requirements/value/.*S_SIZE_EXT': /is 2047; expected at least 2048/,
      'image-requirements/value/.*_(WIDTH|HEIGHT)_EXT': /expected at most \d+, which is/,
      'image-requirements/value/.*_(DEPTH|ARRAY_SIZE)_EXT': /expected CL_INVALID_IMAGE_DESCRIPTOR/,
      'image-requirements/claim/.*': /is 65; expected at most 64/,
      'device-image/value/.*': /is 8; expected 4/,
      '(image-requirements|device-image)/protocol/CL_.*': /expected CL_INVALID_VALUE/,
      '(image-requirements|device-image)/protocol/size-without-buffer': /is CL_INVALID_VALUE/,
      '(image-requirements|device-image)/error/.*': /is CL_SUCCESS/,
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
    fails: {},
    passes: ['image-requirements/(claim/.*|value/.*_(ALIGNMENT|WIDTH)_EXT)'],
  },
  {
    title: 'only a warning in the padded rows of an OpenCL 1.2 device',
    faults: [
      { query: 'CL_DEVICE_VERSION', answer: 'OpenCL 1.2 padded' },
      { query: 'CL_IMAGE_ROW_PITCH', add: 64 },
    ],
    fails: {},
    warns: { 'image/value/CL_IMAGE_ROW_PITCH': /is 116; expected 52/ },
  },
];
