import type { Fault } from '../../support/faulty-driver.ts';
import { inSource, isKernel, where } from '../../support/faulty-driver/shorthand.ts';
import { evidenceOf } from '../../support/replay.ts';
import type { Planted } from '../planted.ts';

const refusing = (...calls: Fault['call'][]): Fault[] =>
  calls.map((call) => ({ call, status: 'CL_INVALID_VALUE' }));
const languages = (...versions: string[]) =>
  versions.map((version) => ({ name: 'OpenCL C', version: `${version}.0` }));

export default [
  {
    title: "a vendor's answers that report a byte too many",
    wraps: 'intel-2026',
    faults: ['CL_KERNEL_SPILL_MEM_SIZE_INTEL', 'CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL'].map((query) => ({
      query,
      reportedSize: { plus: 1 },
    })),
    fails: {
      'kernel-.*-group/value/.*_SIZE_INTEL': 'wrong-size',
      'kernel-.*-group/protocol/.*_SIZE_INTEL': 'accepted',
    },
  },
  {
    title: 'a device that is not what it reports',
    faults: [
      { query: 'CL_DEVICE_ADDRESS_BITS', answer: 32 },
      { query: 'CL_DEVICE_ENDIAN_LITTLE', answer: false },
      { query: 'CL_DEVICE_MAX_WORK_ITEM_SIZES', answer: [4096, 1024, 4096] },
      { query: 'CL_DEVICE_MAX_WORK_GROUP_SIZE', answer: 2048 },
      { query: 'CL_KERNEL_WORK_GROUP_SIZE', answer: 1024 },
      { query: 'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS', answer: 2 },
      { query: 'CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT', answer: true },
      { query: 'CL_DEVICE_SVM_CAPABILITIES', answer: [] },
      { query: 'CL_DEVICE_LINKER_AVAILABLE', answer: false },
      { query: 'CL_DEVICE_BUILT_IN_KERNELS', append: ';invented' },
      { query: 'CL_DEVICE_OPENCL_C_ALL_VERSIONS', append: languages('3.1') },
      { query: 'CL_DEVICE_OPENCL_C_FEATURES', append: [{ name: '__opencl_c_invented', version: '3.0.0' }] },
      { call: 'clLinkProgram', status: 'CL_LINK_PROGRAM_FAILURE' },
      { call: 'clSetProgramReleaseCallback', status: 0 },
      { call: 'clSetProgramSpecializationConstant', status: 0 },
      { call: 'clGetKernelSubGroupInfo', answer: 1n },
    ],
    fails: {
      'kernel/claim/CL_DEVICE_ADDRESS_BITS': 'wrong-value',
      'kernel/claim/CL_DEVICE_ENDIAN_LITTLE': 'wrong-value',
      'kernel/past/.*': 'accepted',
      'kernel/claim/CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT': 'refused',
      'kernel/unadvertised/svm': 'accepted',
      'kernel-sub-group/unadvertised/sub-groups': 'accepted',
      'program/unadvertised/linker': 'wrong-error',
      'program/unadvertised/(release-callback|specialization)': 'accepted',
      'program/claim/CL_DEVICE_BUILT_IN_KERNELS': 'refused',
      'compiler/language/3.1': 'refused',
      'compiler/macro/other-features': 'refused',
      'compiler/macro/__ENDIAN_LITTLE__': 'accepted',
    },
    warns: { 'kernel/claim/CL_DEVICE_MAX_WORK_GROUP_SIZE': 'wrong-value' },
    passes: ['compiler/language/3.0', 'compiler/macro/cl_khr_fp64'],
  },
  {
    title: 'maximums that cannot be used',
    faults: [
      { call: 'clEnqueueNDRangeKernel', ...where(2, 3), status: 'CL_INVALID_WORK_DIMENSION' },
      { call: 'clEnqueueNDRangeKernel', when: 'refused', ...where(2, 1), status: 0 },
      { call: 'clSetKernelArg', argument: { index: 2, atLeast: 100_000 }, status: 'CL_OUT_OF_RESOURCES' },
      { call: 'clSetKernelArg', ...where(2, 1016), status: 'CL_INVALID_ARG_SIZE' },
      { call: 'clSetKernelArg', ...where(1, 8), status: 'CL_INVALID_ARG_INDEX' },
      inSource('bare(void) {}', 'bare(void) { no_such_name; }'),
      { call: 'clEnqueueWriteBuffer', setArgument: { index: 3, value: 0 } },
    ],
    fails: {
      'kernel/claim/CL_DEVICE_MAX_WORK_ITEM_.*': 'refused',
      'kernel/claim/CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT': 'accepted',
      'kernel/claim/CL_DEVICE_LOCAL_MEM_SIZE': 'refused',
      'kernel/claim/CL_DEVICE_MAX_PARAMETER_SIZE': 'refused',
      'kernel/claim/CL_DEVICE_MAX_(.*_ARGS|SAMPLERS)': 'refused',
      'kernel/claim/CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE': 'wrong-value',
      'kernel-argument/error/no-arguments': 'refused',
    },
    warns: {
      'compiler/unadvertised/language': 'accepted',
    },
  },
  {
    title: 'kernels and command buffers that cannot be made',
    faults: refusing('clCreateKernel', 'clCreateCommandBufferKHR'),
    fails: {
      'kernel/create/(plain|with-(?!all).*|without-.*)': 'refused',
      'command-buffer/create/(?!finalized).*': 'refused',
    },
  },
  {
    title: 'faults of one kernel, or for one input',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_KERNEL_LOCAL_MEM_SIZE', argument: isKernel('other'), add: 512 },
      { query: 'CL_KERNEL_COMPILE_WORK_GROUP_SIZE', argument: isKernel('alone'), answer: [0, 0, 0] },
      { query: 'CL_KERNEL_PRIVATE_MEM_SIZE', argument: isKernel('hinted'), answer: 2 ** 40 },
      { query: 'CL_KERNEL_ARG_TYPE_QUALIFIER', argument: isKernel('spelled'), answer: [] },
      {
        query: 'CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT',
        argument: { index: 4, offset: 0, equals: 0 },
        answer: [1],
      },
      { query: 'CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE', ...where(1, 0), status: 'CL_INVALID_DEVICE' },
    ],
    fails: {
      'kernel-work-group/value/CL_KERNEL_COMPILE_WORK_GROUP_SIZE': 'wrong-value',
      'kernel-argument/value/CL_KERNEL_ARG_TYPE_QUALIFIER': 'wrong-value',
      'kernel-sub-group/value/CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT': /no sub-group/,
      'kernel-sub-group/null-device': 'refused',
    },
    warns: { 'kernel-work-group/value/CL_KERNEL_(PRIVATE|LOCAL)_MEM_SIZE': 'wrong-value' },
  },
  {
    title: 'an attribute that was never declared',
    faults: [{ query: 'CL_KERNEL_ATTRIBUTES', argument: isKernel('sized'), append: ' vec_type_hint(int)' }],
    fails: { 'kernel/value/CL_KERNEL_ATTRIBUTES': /never declared/ },
  },
  {
    title: 'a suggested local size of three elements for every range',
    wraps: 'intel-2026',
    edit: ({ device }) => {
      for (const step of evidenceOf(device).filter(({ call }) => call?.includes('SuggestedLocal')))
        for (const output of step.outputs ?? [])
          output.bytes = `${output.bytes.slice(0, 32)}01${output.bytes.slice(34)}`;
    },
    fails: { 'kernel/value/clGetKernelSuggestedLocalWorkSizeKHR': /one element for each dimension/ },
  },
  {
    title: "Intel's own faults",
    wraps: 'intel-2026',
    fails: {
      'kernel/(value|error)/clGetKernelSuggestedLocalWorkSize': /the driver has no/,
      'kernel/error/clGetKernelSuggestedLocalWorkSizeKHR': 'accepted',
      'kernel-sub-group/error/other-device': 'wrong-error',
    },
  },
  {
    title: "PoCL's own faults",
    fails: { 'kernel/form/CL_KERNEL_ATTRIBUTES': 'wrong-value' },
    warns: { 'kernel/claim/CL_DEVICE_BUILT_IN_KERNELS': 'refused' },
  },
] satisfies Planted[];

// No installed driver has these extensions, or makes a kernel object of a built-in kernel.
export const OUT_OF_REACH = [
  '(program|kernel).*/(value|protocol)/.*(HOST_PIPE|_ARM|ALLOCATIONS_INFO).*',
  'kernel-work-group/protocol/CL_KERNEL_GLOBAL_WORK_SIZE',
];
