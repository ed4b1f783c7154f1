import { addsExtensions, NULL_HANDLE } from '../../support/faulty-driver/shorthand.ts';
import type { Fault } from '../../support/faulty-driver.ts';
import { FULL_SIZE, type Planted } from '../planted.ts';

const MIB = 1024 * 1024;
const sized = (atLeast: number | bigint) =>
  ({ call: 'clCreateBuffer', argument: { index: 2, atLeast } }) as const;

const version = (number: string): Fault => ({ query: 'CL_DEVICE_VERSION', answer: `OpenCL ${number} legal` });
const LEGAL: Record<string, Fault[]> = {
  'OpenCL 1.0': [version('1.0')],
  'OpenCL 1.1': [version('1.1')],
  'the embedded profile without 3D images': [
    version('1.2'),
    { query: 'CL_DEVICE_PROFILE', answer: 'EMBEDDED_PROFILE' },
    ...['WIDTH', 'HEIGHT', 'DEPTH'].map((name) => ({ query: `CL_DEVICE_IMAGE3D_MAX_${name}`, answer: 0 })),
    { call: 'clCreateImage3D', status: 'CL_INVALID_OPERATION' },
  ],
  'a custom device with its own errors and no format': [
    { query: 'CL_DEVICE_TYPE', answer: ['CL_DEVICE_TYPE_CUSTOM'] },
    { call: 'clCreate[BIP]*', when: 'refused', status: 'CL_INVALID_DEVICE' },
    { call: 'clGetSupportedImageFormats', answer: 0 },
  ],
  'a device without images': [
    { query: 'CL_DEVICE_IMAGE_SUPPORT', answer: false },
    { query: 'CL_DEVICE_EXTENSIONS', without: 'cl_khr_3d_image_writes' },
    { query: 'CL_DEVICE_OPENCL_C_FEATURES', without: '__opencl_c_3d_image_writes' },
    { call: 'clCreateImage*', status: 'CL_INVALID_OPERATION' },
    { call: 'clCreateSampler*', status: 'CL_INVALID_OPERATION' },
    { call: 'clGetSupportedImageFormats', answer: 0 },
  ],
};

export default [
  {
    title: 'memory objects that all answer as a plain buffer does',
    faults: [
      { query: 'CL_MEM_TYPE', answer: 'CL_MEM_OBJECT_BUFFER' },
      { query: 'CL_MEM_FLAGS', answer: ['CL_MEM_READ_WRITE'] },
      { query: 'CL_MEM_SIZE', answer: 1 },
      { query: 'CL_MEM_HOST_PTR', answer: NULL_HANDLE },
      { query: 'CL_MEM_MAP_COUNT', answer: 0 },
      { query: 'CL_MEM_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_MEM_CONTEXT', answer: NULL_HANDLE },
      { query: 'CL_MEM_ASSOCIATED_MEMOBJECT', answer: NULL_HANDLE },
      { query: 'CL_MEM_OFFSET', answer: 0 },
      { query: 'CL_MEM_USES_SVM_POINTER', answer: false },
      { query: 'CL_MEM_PROPERTIES', answer: [] },
    ],
    fails: {
      'memory/value/CL_MEM_TYPE': 'wrong-value',
      'memory/value/CL_MEM_FLAGS': 'wrong-value',
      'memory/value/CL_MEM_SIZE': 'wrong-value',
      'memory/value/CL_MEM_HOST_PTR': 'wrong-value',
      'memory/history/CL_MEM_REFERENCE_COUNT': 'wrong-value',
      'memory/value/CL_MEM_CONTEXT': 'wrong-value',
      'memory/value/CL_MEM_ASSOCIATED_MEMOBJECT': 'wrong-value',
      'memory/value/CL_MEM_OFFSET': 'wrong-value',
      'memory/(value|inherited)/CL_MEM_USES_SVM_POINTER': 'wrong-value',
      'memory/value/CL_MEM_PROPERTIES': 'wrong-value',
    },
    warns: { 'memory/value/CL_MEM_MAP_COUNT': 'wrong-value' },
  },
  {
    title: "wrong answers to extensions' queries of a buffer",
    wraps: 'pocl-7.1',
    faults: [
      ...addsExtensions('cl_arm_shared_virtual_memory', 'cl_intel_mem_alloc_buffer_location'),
      { query: 'CL_MEM_USES_SVM_POINTER_ARM', answer: true },
      { query: 'CL_MEM_DEVICE_ADDRESS_EXT', answer: [0] },
      { query: 'CL_MEM_ALLOC_BUFFER_LOCATION_INTEL', answer: 0, width: 8 },
      { query: 'CL_MEM_REFERENCE_COUNT', answer: 0 },
      { call: 'clGetMem*Info*', shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
    ],
    fails: {
      'memory/value/CL_MEM_USES_SVM_POINTER_ARM': 'wrong-value',
      'memory/value/CL_MEM_DEVICE_ADDRESS_EXT': 'accepted',
      'memory/value/CL_MEM_REFERENCE_COUNT': 'wrong-value',
      '.*/value/CL_MEM_ALLOC_BUFFER_LOCATION_INTEL': 'wrong-size',
      '(memory|usm-allocation)/protocol/CL_.*': 'accepted',
      '(memory|usm-allocation)/protocol/size-without-buffer': 'refused',
    },
    passes: ['memory/inherited/.*'],
  },
  {
    title: 'USM allocations that all look like foreign memory',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_MEM_ALLOC_TYPE_INTEL', answer: 'CL_MEM_TYPE_UNKNOWN_INTEL' },
      { query: 'CL_MEM_ALLOC_BASE_PTR_INTEL', answer: NULL_HANDLE },
      { query: 'CL_MEM_ALLOC_SIZE_INTEL', answer: 0 },
      { query: 'CL_MEM_ALLOC_DEVICE_INTEL', answer: NULL_HANDLE },
      { query: 'CL_MEM_ALLOC_FLAGS_INTEL', answer: [] },
      { call: 'clGetMemAllocInfoINTEL', when: 'refused', answer: 0 },
    ],
    fails: {
      'usm-allocation/value/.*_TYPE_INTEL': 'wrong-value',
      'usm-allocation/value/.*_PTR_INTEL': 'wrong-value',
      'usm-allocation/value/.*_SIZE_INTEL': 'wrong-value',
      'usm-allocation/value/.*_DEVICE_INTEL': 'wrong-value',
      'usm-allocation/value/.*_FLAGS_INTEL': 'wrong-value',
      'usm-allocation/error/.*': 'accepted',
    },
  },
  {
    title: 'a USM allocation whose size is lost for a NULL pointer',
    wraps: 'intel-2026',
    faults: [{ query: 'CL_MEM_ALLOC_SIZE_INTEL', argument: { index: 1, equals: 0 }, answer: 1 }],
    fails: { 'usm-allocation/value/.*_SIZE_INTEL': 'wrong-value' },
    passes: ['usm-allocation/value/.*_TYPE_INTEL'],
  },
  {
    title: 'answers that are wrong only for a mapped sub-buffer, or an image from a buffer',
    wraps: 'pocl-7.1',
    faults: [
      { query: 'CL_MEM_OFFSET', argument: { query: 'CL_MEM_MAP_COUNT', atLeast: 1 }, answer: 0 },
      {
        query: 'CL_MEM_USES_SVM_POINTER',
        argument: { query: 'CL_MEM_TYPE', equals: 'CL_MEM_OBJECT_IMAGE1D_BUFFER' },
        answer: true,
      },
      { call: 'clEnqueueMigrateMemObjects', status: 'CL_INVALID_VALUE' },
      { call: 'clEnqueueMapImage', status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'memory/value/CL_MEM_(OFFSET|USES_SVM_POINTER)': 'wrong-value',
      '(memory|image)/create/every-way': 'refused',
    },
  },
  {
    title: 'objects that cannot be made',
    wraps: 'pocl-7.1',
    faults: [
      ...addsExtensions('cl_khr_mipmap_image'),
      { query: 'CL_DEVICE_PIPE_SUPPORT', answer: true },
      { query: 'CL_DEVICE_PIPE_MAX_PACKET_SIZE', answer: 1024 },
      { query: 'CL_DEVICE_IMAGE_PITCH_ALIGNMENT', answer: 16 },
      { call: 'clCreateBuffer*', argument: { index: 2, equals: 1 }, status: 'CL_INVALID_VALUE' },
      ...(['clCreateSubBuffer', 'clCreateImage*', 'clCreateSampler*', 'cl*MemAllocINTEL'] as const).map(
        (call) => ({ call, status: 'CL_INVALID_VALUE' }) as const,
      ),
    ],
    fails: {
      'memory/create/(buffer|sub-buffer.*)': 'refused',
      '(image|sampler)/create/(?!.*sub-buffer|every-way).*': 'refused',
      'usm-allocation/create/(on-.*|shared)': 'refused',
      'pipe/(create/.*|claim/.*)': ['wrong-error', 'refused'],
    },
    passes: ['memory/value/CL_MEM_SIZE'],
  },
  {
    title: 'buffers that cannot be made',
    wraps: 'pocl-7.1',
    faults: [{ call: 'clCreateBuffer*', status: 'CL_INVALID_VALUE' }],
    fails: {
      'memory/create/buffer.*': 'refused',
      'memory/map/latency': 'refused',
    },
  },
  {
    title: 'an understated allocation and alignment',
    faults: [
      { query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', answer: 32 * MIB },
      { query: 'CL_DEVICE_MEM_BASE_ADDR_ALIGN', answer: 512 },
      { ...sized(2n ** 62n), status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'memory/claim/.*_SIZE/exceeded': 'accepted',
      'memory/claim/.*_SIZE/far-exceeded': 'wrong-error',
      'memory/claim/.*_ALIGN/aligned': 'refused',
    },
    passes: ['memory/claim/.*/(reached|misaligned)', 'memory/create/(sub-)?buffer.*'],
  },
  {
    title: 'an overstated allocation and alignment',
    faults: [
      { ...sized(1024 * MIB), status: 'CL_INVALID_BUFFER_SIZE' },
      { query: 'CL_DEVICE_MEM_BASE_ADDR_ALIGN', answer: 2048 },
    ],
    fails: {
      'memory/claim/.*_SIZE/reached': 'refused',
      'memory/claim/.*_ALIGN/misaligned': 'accepted',
    },
    passes: ['memory/claim/.*/(exceeded|aligned)'],
  },
  {
    title: 'a buffer one byte too large, at full size',
    args: FULL_SIZE,
    faults: [{ query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', answer: 300 * MIB }],
    fails: { 'memory/claim/.*_SIZE/exceeded': 'accepted' },
    passes: ['memory/claim/.*_SIZE/reached'],
  },
  {
    title: 'no fault in a lack of resources',
    faults: [
      { query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', answer: 32 * MIB },
      { call: 'clEnqueueWriteBuffer', status: 'CL_MEM_OBJECT_ALLOCATION_FAILURE' },
      { call: 'clCreateImage', status: 'CL_OUT_OF_RESOURCES' },
    ],
    warns: { '(memory|image)/claim/.*/reached': 'refused' },
  },
  {
    title: 'a map that gives another pointer and stale bits',
    faults: [
      { call: 'clEnqueueMapBuffer', argument: { index: 4, equals: 1000 }, shift: -1000 },
      { call: 'clEnqueueCopyBuffer', status: 'CL_SUCCESS' },
    ],
    fails: {
      'memory/map/pointer': 'wrong-value',
      'memory/map/contents': 'wrong-value',
    },
    passes: ['memory/map/latency'],
  },
  {
    title: 'a buffer that loses what the host wrote',
    faults: [{ call: 'clEnqueueReadBuffer', after: 1, times: 1, xor: 1 }],
    fails: { 'memory/map/contents': 'wrong-value' },
  },
  ...Object.entries(LEGAL).map(([title, faults]) => ({
    title: `no fault in ${title}`,
    faults,
    spares: ['(memory|image|pipe|sampler|svm|image-requirements|device-image|usm-allocation)/.*'],
  })),
] satisfies Planted[];
