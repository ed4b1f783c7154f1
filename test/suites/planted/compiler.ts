import { inSource } from '../../support/faulty-driver/shorthand.ts';
import { evidenceOf } from '../../support/replay.ts';
import type { Planted } from '../planted.ts';

const languages = (...versions: string[]) =>
  versions.map((version) => ({ name: 'OpenCL C', version: `${version}.0` }));

export default [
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
    fails: {
      'compiler/language/(1.2|3.0)': 'refused',
      'compiler/language/1.1': 'refused',
      'compiler/language/CL_DEVICE_CXX.*': 'refused',
      'compiler/macro/__(OPENCL_VERSION|IMAGE_SUPPORT)__': ['refused', 'accepted'],
      'program/claim/CL_DEVICE_IL_VERSION': 'refused',
      'program/create/(compiled|from-il)': 'refused',
    },
    warns: {
      'compiler/macro/__EMBEDDED_PROFILE__': 'refused',
      'compiler/unadvertised/int64': 'accepted',
    },
  },
  {
    title: 'a compiler that builds nothing',
    faults: [
      { call: 'clBuildProgram', status: 'CL_INVALID_BUILD_OPTIONS' },
      { query: 'CL_DEVICE_OPENCL_C_ALL_VERSIONS', append: languages('2.0') },
    ],
    fails: {
      'program/create/(from-several-strings|with-many-kernels)': ['wrong-error', 'refused'],
      'program.*/create/every-way': 'refused',
      'compiler/language/(1.2|2.0|3.0)': 'refused',
    },
    passes: ['program/value/CL_PROGRAM_CONTEXT', 'command-buffer/create/(?!every-way).*'],
  },
  {
    title: 'each macro that is defined or not against what the device says',
    edit: ({ device }) => {
      for (const step of evidenceOf(device).filter(({ call }) => call === 'clCreateKernel'))
        Object.assign(
          step,
          step.status ? { status: 0, returned: 'kernel' } : { status: -46, returned: null },
        );
    },
    fails: {
      'compiler/macro/(cl_khr_|__opencl_c_)(?!ext_fp|depth_images|atomic_scope_all_devices).*': [
        'refused',
        'accepted',
      ],
    },
    warns: { 'compiler/macro/__opencl_c_ext_fp.*': 'accepted' },
  },
  {
    title: 'a feature that its query denies although the list and the compiler have it',
    edit: ({ device }) =>
      Object.assign(device.values, {
        CL_DEVICE_DOUBLE_FP_CONFIG: [],
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: [],
      }),
    fails: { 'compiler/macro/__opencl_c_(fp64|atomic_order_seq_cst)': 'accepted' },
  },
  {
    title: 'no source that holds a hostile name',
    faults: [
      {
        query: 'CL_DEVICE_OPENCL_C_FEATURES',
        append: [{ name: '__opencl_c_x)\n#error injected\n#if (1', version: '3.0.0' }],
      },
    ],
    passes: ['compiler/language/3.0'],
  },
  {
    title: "PoCL's own faults",
    fails: { 'compiler/macro/cl_khr_depth_images': 'accepted' },
    warns: { 'compiler/macro/__opencl_c_atomic_scope_all_devices': 'refused' },
  },
] satisfies Planted[];
