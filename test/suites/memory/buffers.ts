import { pointer, listing, type Scenario } from '../objects/scenario.ts';

const MIB = 1024 * 1024;
const sized = (atLeast: number | bigint) =>
  ({ call: 'clCreateBuffer', argument: { index: 2, atLeast } }) as const;

export const BUFFERS: Scenario[] = [
  {
    title: 'memory objects that all answer as a plain buffer does',
    faults: [
      { query: 'CL_MEM_TYPE', answer: 'CL_MEM_OBJECT_BUFFER' },
      { query: 'CL_MEM_FLAGS', answer: ['CL_MEM_READ_WRITE'] },
      { query: 'CL_MEM_SIZE', answer: 1 },
      { query: 'CL_MEM_HOST_PTR', answer: pointer(0n) },
      { query: 'CL_MEM_MAP_COUNT', answer: 0 },
      { query: 'CL_MEM_REFERENCE_COUNT', answer: 1 },
      { query: 'CL_MEM_CONTEXT', answer: pointer(0n) },
      { query: 'CL_MEM_ASSOCIATED_MEMOBJECT', answer: pointer(0n) },
      { query: 'CL_MEM_OFFSET', answer: 0 },
      { query: 'CL_MEM_USES_SVM_POINTER', answer: false },
      { query: 'CL_MEM_PROPERTIES', answer: [] },
    ],
    fails: {
      'memory/value/CL_MEM_TYPE': /expected CL_MEM_OBJECT_IMAGE2D/,
      'memory/value/CL_MEM_FLAGS': /expected \[CL_MEM_WRITE_ONLY, CL_MEM_USE_HOST_PTR\]/,
      'memory/value/CL_MEM_SIZE': /is 1; expected 70001/,
      'memory/value/CL_MEM_HOST_PTR': /is NULL; expected buffer-using-host-memory-host/,
      'memory/value/CL_MEM_MAP_COUNT': /is 0; expected 2/,
      'memory/history/CL_MEM_REFERENCE_COUNT': /is 1; expected at least 2/,
      'memory/value/CL_MEM_CONTEXT': /is NULL; expected context/,
      'memory/value/CL_MEM_ASSOCIATED_MEMOBJECT': /is NULL; expected parent-of-/,
      'memory/value/CL_MEM_OFFSET': /is 0; expected 8192/,
      'memory/(value|inherited)/CL_MEM_USES_SVM_POINTER': /is false; expected true/,
      'memory/value/CL_MEM_PROPERTIES': /is \[\]; expected \[0\]/,
    },
  },
  {
    title: "wrong answers to extensions' queries of a buffer",
    wraps: 'pocl-7.1',
    faults: [
      ...listing('cl_arm_shared_virtual_memory', 'cl_intel_mem_alloc_buffer_location'),
      { query: 'CL_MEM_USES_SVM_POINTER_ARM', answer: true },
      { query: 'CL_MEM_DEVICE_ADDRESS_EXT', answer: [0] },
      { query: 'CL_MEM_ALLOC_BUFFER_LOCATION_INTEL', answer: 0, width: 8 },
      { query: 'CL_MEM_REFERENCE_COUNT', answer: 0 },
      { call: 'clGetMem*Info*', shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
    ],
    fails: {
      'memory/value/CL_MEM_USES_SVM_POINTER_ARM': /is true; expected false/,
      'memory/value/CL_MEM_DEVICE_ADDRESS_EXT': /expected CL_INVALID_OPERATION/,
      'memory/value/CL_MEM_REFERENCE_COUNT': /is 0; expected at least 1/,
      '.*/value/CL_MEM_ALLOC_BUFFER_LOCATION_INTEL': /is 8; expected 4/,
      '(memory|usm-allocation)/protocol/CL_.*': /expected CL_INVALID_VALUE/,
      '(memory|usm-allocation)/protocol/size-without-buffer': /is CL_INVALID_VALUE/,
    },
    passes: ['memory/inherited/.*'],
  },
  {
    title: 'USM allocations that all look like foreign memory',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_MEM_ALLOC_TYPE_INTEL', answer: 'CL_MEM_TYPE_UNKNOWN_INTEL' },
      { query: 'CL_MEM_ALLOC_BASE_PTR_INTEL', answer: pointer(0n) },
      { query: 'CL_MEM_ALLOC_SIZE_INTEL', answer: 0 },
      { query: 'CL_MEM_ALLOC_DEVICE_INTEL', answer: pointer(0n) },
      { query: 'CL_MEM_ALLOC_FLAGS_INTEL', answer: [] },
      { call: 'clGetMemAllocInfoINTEL', when: 'refused', answer: 0 },
    ],
    fails: {
      'usm-allocation/value/.*_TYPE_INTEL': /expected CL_MEM_TYPE_DEVICE_INTEL/,
      'usm-allocation/value/.*_PTR_INTEL': /is NULL; expected on-device/,
      'usm-allocation/value/.*_SIZE_INTEL': /is 0; expected 1024/,
      'usm-allocation/value/.*_DEVICE_INTEL': /is NULL; expected device/,
      'usm-allocation/value/.*_FLAGS_INTEL': /expected \[CL_MEM_ALLOC_WRITE_COMBINED_INTEL\]/,
      'usm-allocation/error/.*': /is CL_SUCCESS/,
    },
  },
  {
    title: 'objects that cannot be made',
    wraps: 'pocl-7.1',
    faults: [
      ...listing('cl_khr_mipmap_image'),
      { query: 'CL_DEVICE_PIPE_SUPPORT', answer: true },
      { query: 'CL_DEVICE_PIPE_MAX_PACKET_SIZE', answer: 1024 },
      { query: 'CL_DEVICE_IMAGE_PITCH_ALIGNMENT', answer: 16 },
      { call: 'clCreateBuffer*', argument: { index: 2, equals: 1 }, status: 'CL_INVALID_VALUE' },
      ...(['clCreateSubBuffer', 'clCreateImage*', 'clCreateSampler*', 'cl*MemAllocINTEL'] as const).map(
        (call) => ({ call, status: 'CL_INVALID_VALUE' }) as const,
      ),
    ],
    fails: {
      'memory/create/(buffer|sub-buffer.*)': /is CL_INVALID_VALUE/,
      '(image|sampler)/create/.*': /is CL_INVALID_VALUE/,
      'usm-allocation/create/(on-.*|shared)': /is CL_INVALID_VALUE/,
      'pipe/(create/.*|claim/.*)': /is CL_INVALID_OPERATION/,
    },
    passes: ['memory/value/CL_MEM_SIZE'],
  },
  {
    title: 'buffers that cannot be made',
    wraps: 'pocl-7.1',
    faults: [{ call: 'clCreateBuffer*', status: 'CL_INVALID_VALUE' }],
    fails: { 'memory/create/buffer.*': /is CL_INVALID_VALUE/, 'memory/map/latency': /is CL_INVALID_VALUE/ },
  },
  {
    title: 'an understated allocation and alignment',
    faults: [
      { query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', answer: 32 * MIB },
      { query: 'CL_DEVICE_MEM_BASE_ADDR_ALIGN', answer: 512 },
      { ...sized(2n ** 62n), status: 'CL_INVALID_VALUE' },
    ],
    fails: {
      'memory/claim/.*_SIZE/exceeded': /33554433, NULL\) is CL_SUCCESS/,
      'memory/claim/.*_SIZE/far-exceeded': /expected CL_INVALID_BUFFER_SIZE/,
      'memory/claim/.*_ALIGN/aligned': /is CL_MISALIGNED_SUB_BUFFER_OFFSET/,
    },
    passes: ['memory/claim/.*/(reached|misaligned)', 'memory/create/.*'],
  },
  {
    title: 'an overstated allocation and alignment',
    faults: [
      { ...sized(1024 * MIB), status: 'CL_INVALID_BUFFER_SIZE' },
      { query: 'CL_DEVICE_MEM_BASE_ADDR_ALIGN', answer: 2048 },
    ],
    fails: {
      'memory/claim/.*_SIZE/reached': /CL_MEM_USE_HOST_PTR.* is CL_INVALID_BUFFER_SIZE/,
      'memory/claim/.*_ALIGN/misaligned': /\{128, 16\}\) is CL_SUCCESS/,
    },
    passes: ['memory/claim/.*/(exceeded|aligned)'],
  },
  {
    title: 'a buffer one byte too large, at full size',
    args: ['--param', 'full-size=true'],
    faults: [{ query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', answer: 300 * MIB }],
    fails: { 'memory/claim/.*_SIZE/exceeded': /314572801, NULL\) is CL_SUCCESS/ },
    passes: ['memory/claim/.*_SIZE/reached'],
  },
  {
    title: 'no fault in a lack of resources',
    faults: [
      { query: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE', answer: 32 * MIB },
      { call: 'clEnqueueWriteBuffer', status: 'CL_MEM_OBJECT_ALLOCATION_FAILURE' },
      { call: 'clCreateImage', status: 'CL_OUT_OF_RESOURCES' },
    ],
    fails: {},
    warns: { '(memory|image)/claim/.*/reached': /lacked resources/ },
  },
  {
    title: 'a map that gives another pointer and stale bits',
    faults: [
      { call: 'clEnqueueMapBuffer', argument: { index: 4, equals: 1000 }, shift: -1000 },
      { call: 'clEnqueueCopyBuffer', status: 'CL_SUCCESS' },
    ],
    fails: {
      'memory/map/pointer': /is mapped-at-0-host; expected mapped-at-0-host\+1000/,
      'memory/map/contents': /after a copy into the buffer and a map/,
    },
    passes: ['memory/map/latency'],
  },
  {
    title: 'a buffer that loses what the host wrote',
    faults: [{ call: 'clEnqueueReadBuffer', after: 1, times: 1, xor: 1 }],
    fails: { 'memory/map/contents': /after a write and an unmap/ },
  },
];
