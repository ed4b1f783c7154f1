import type { Fault } from '../../support/faulty-driver.ts';
import { inSource, where, type Planted } from './planted.ts';

const refusing = (...calls: Fault['call'][]): Fault[] =>
  calls.map((call) => ({ call, status: 'CL_INVALID_VALUE' }));
const languages = (...versions: string[]) =>
  versions.map((version) => ({ name: 'OpenCL C', version: `${version}.0` }));

/** Devices that cannot do what they say, or do what they deny. */
export const CLAIMS: Planted[] = [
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
    finds: {
      'kernel/claim/CL_DEVICE_ADDRESS_BITS': /is 64; expected 32/,
      'kernel/claim/CL_DEVICE_ENDIAN_LITTLE': /big-endian/,
      'kernel/past/.*': /is CL_SUCCESS/,
      'kernel/claim/CL_DEVICE_MAX_WORK_GROUP_SIZE': /is 1024; expected at least 2048/,
      'kernel/claim/CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT': /is CL_INVALID_WORK_GROUP_SIZE/,
      'kernel/unadvertised/svm': /expected CL_INVALID_OPERATION/,
      'kernel-sub-group/unadvertised/sub-groups': /is CL_SUCCESS/,
      'program/unadvertised/linker': /expected CL_LINKER_NOT_AVAILABLE/,
      'program/unadvertised/(release-callback|specialization)': /is CL_SUCCESS/,
      'program/claim/CL_DEVICE_BUILT_IN_KERNELS': /invented/,
      'compiler/language/3.1': /expected CL_SUCCESS/,
      'compiler/macro/other-features': /has __opencl_c_invented/,
      'compiler/macro/__ENDIAN_LITTLE__': /is false, but/,
    },
    spares: ['compiler/language/3.0', 'compiler/macro/cl_khr_fp64'],
  },
  {
    title: 'maximums that cannot be used',
    fullSize: true,
    faults: [
      { call: 'clEnqueueNDRangeKernel', ...where(2, 3), status: 'CL_INVALID_WORK_DIMENSION' },
      { call: 'clEnqueueNDRangeKernel', when: 'refused', ...where(2, 1), status: 0 },
      { call: 'clSetKernelArg', argument: { index: 2, atLeast: 100_000 }, status: 'CL_OUT_OF_RESOURCES' },
      { call: 'clSetKernelArg', ...where(2, 1016), status: 'CL_INVALID_ARG_SIZE' },
      { call: 'clSetKernelArg', ...where(1, 8), status: 'CL_INVALID_ARG_INDEX' },
      inSource('bare(void) {}', 'bare(void) { no_such_name; }'),
      { call: 'clEnqueueWriteBuffer', setArgument: { index: 3, value: 0 } },
    ],
    finds: {
      'kernel/claim/CL_DEVICE_MAX_WORK_ITEM_.*': /is CL_INVALID_WORK_DIMENSION/,
      'kernel/claim/CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT': /is CL_SUCCESS/,
      'kernel/claim/CL_DEVICE_LOCAL_MEM_SIZE': /is CL_OUT_OF_RESOURCES, within/,
      'kernel/claim/CL_DEVICE_MAX_PARAMETER_SIZE': /is CL_INVALID_ARG_SIZE/,
      'kernel/claim/CL_DEVICE_MAX_(.*_ARGS|SAMPLERS)': /is CL_INVALID_ARG_INDEX/,
      'kernel/claim/CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE': /what the kernel found/,
      'kernel-argument/error/no-arguments': /the log says "error: \.\.\. .*no_such_name/,
      'compiler/unadvertised/language': /CL2.0/,
    },
  },
  {
    title: 'a compiler with other versions than the device',
    faults: [
      inSource('#if __OPENCL_C_VERSION__ == 120', '#if 0'),
      inSource('#if __OPENCL_VERSION__ > 200', '#if 0'),
      inSource('#if __OPENCL_C_VERSION__ == 300', '#if 0'),
      { call: 'clCompileProgram', status: 'CL_INVALID_COMPILER_OPTIONS' },
      { query: 'CL_DEVICE_PROFILE', answer: 'EMBEDDED_PROFILE' },
      { query: 'CL_DEVICE_IMAGE_SUPPORT', answer: false },
      { query: 'CL_DEVICE_EXTENSIONS', append: ' cl_ext_cxx_for_opencl' },
      { query: 'CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT', answer: '9.0.0' },
      { query: 'CL_DEVICE_IL_VERSION', answer: 'SPIR-V_1.0' },
    ],
    finds: {
      'compiler/language/(1.2|3.0)': /finds __OPENCL_C_VERSION__ == \d+ false/,
      'compiler/language/1.1': /is CL_INVALID_COMPILER_OPTIONS/,
      'compiler/language/CL_DEVICE_CXX.*': /CLC\+\+|9.0 is reported/,
      'compiler/macro/__(OPENCL_VERSION|EMBEDDED_PROFILE|IMAGE_SUPPORT)__': /but the compiler finds/,
      'compiler/unadvertised/int64': /cles_khr_int64 is not listed/,
      'program/claim/CL_DEVICE_IL_VERSION': /expected CL_SUCCESS/,
      'program/create/(compiled|from-il)': /expected CL_SUCCESS/,
    },
  },
  {
    title: 'a compiler that builds nothing',
    faults: [
      { call: 'clBuildProgram', status: 'CL_INVALID_BUILD_OPTIONS' },
      { query: 'CL_DEVICE_OPENCL_C_ALL_VERSIONS', append: languages('2.0') },
    ],
    finds: {
      'program/create/(failed|from-several-strings|with-many-kernels)': /is CL_INVALID_BUILD_OPTIONS/,
      'compiler/language/(1.2|2.0|3.0)': /is CL_INVALID_BUILD_OPTIONS/,
    },
    spares: ['program/value/CL_PROGRAM_(SOURCE|CONTEXT)', 'command-buffer/create/.*'],
  },
  {
    title: 'a compiler that is denied, and a source that is refused',
    faults: [
      { query: 'CL_DEVICE_COMPILER_AVAILABLE', answer: false },
      { call: 'clCreateProgramWithSource', ...where(1, 1), status: 'CL_INVALID_VALUE' },
      { call: 'clCreateProgramWithBuiltInKernels', status: 'CL_INVALID_DEVICE' },
    ],
    finds: {
      'program/unadvertised/compiler': /is CL_SUCCESS/,
      'program/create/unbuilt': /is CL_INVALID_VALUE/,
      'program/unadvertised/built-in-kernel': /is CL_INVALID_DEVICE/,
    },
  },
  {
    title: 'objects that cannot be made',
    wraps: 'pocl-7.1',
    fullSize: true,
    faults: refusing(
      'clCreateProgramWithBinary',
      'clLinkProgram',
      'clCloneKernel',
      'clCreateKernelsInProgram',
      'clFinalizeCommandBufferKHR',
      'clCommandNDRangeKernelKHR',
    ),
    finds: {
      'program/create/(from-binary|from-compiled-binary|linked|library)': /is CL_INVALID_VALUE/,
      'kernel/create/(cloned|with-all-of-its-program)': /is CL_INVALID_VALUE/,
      'command-buffer/create/finalized': /is CL_INVALID_VALUE/,
      'mutable-command/create/.*': /is CL_INVALID_VALUE/,
    },
  },
  {
    title: 'kernels and command buffers that cannot be made',
    faults: refusing('clCreateKernel', 'clCreateCommandBufferKHR'),
    finds: {
      'kernel/create/(plain|with-(?!all).*|without-.*)': /is CL_INVALID_VALUE/,
      'command-buffer/create/(?!finalized).*': /is CL_INVALID_VALUE/,
    },
  },
];
