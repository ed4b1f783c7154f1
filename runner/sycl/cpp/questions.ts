/** How each question is asked in C++, for the probe and for reproducers. `one` is the object that is asked. */
import { allDescriptors, fullName } from '../catalogue/descriptors.ts';
import type { Descriptor } from '../catalogue/model.ts';
import { native, OPENCL_BACKEND, throwOnStatus } from './objects.ts';

export interface CppCall {
  /** The class that is asked, without `sycl::`. */
  owner: string;
  question: string;
  /** An expression, or statements that end in a `return`. */
  code: string | string[];
  descriptor?: Descriptor;
  /** The macro without which it is not compiled. */
  needs?: string;
}

const DPCPP = '__LIBSYCL_MAJOR_VERSION';

/** The classes whose `get_backend` and `get_backend_info` are asked for. */
export const BACKEND_CLASSES = ['platform', 'device', 'context', 'queue', 'event'];

/** The member function that takes the descriptors of one namespace of `sycl::info`. */
interface Getter {
  owner: string;
  member: string;
  argument?: string;
}

/** Any other namespace goes to a plain `get_info` of the class of the same name. */
const SPECIAL_GETTERS: Record<string, Getter> = {
  event_profiling: { owner: 'event', member: 'get_profiling_info' },
  kernel_device_specific: { owner: 'kernel', member: 'get_info', argument: '@peer' },
  kernel_queue_specific: { owner: 'kernel', member: 'ext_oneapi_get_info', argument: '@queue' },
};

export function getterOf(namespace: string): Getter {
  return SPECIAL_GETTERS[namespace] ?? { owner: namespace, member: 'get_info' };
}

/** Such as `info::device::name`. */
export function shortName({ cpp }: Descriptor): string {
  return cpp.replace('sycl::', '').replace(/(?<=<).*::/, '');
}

/** Such as `device.get_info<info::device::name>()`. */
export function describeCall(object: string, descriptor: Descriptor): string {
  return `${object}.${getterOf(descriptor.object).member}<${shortName(descriptor)}>()`;
}

function descriptorCall(descriptor: Descriptor): CppCall {
  const { owner, member, argument } = getterOf(descriptor.object);
  const args = [argument, descriptor.arguments].filter(Boolean).join(', ');
  return {
    owner,
    question: fullName(descriptor),
    code: `one.template ${member}<${descriptor.cpp}>(${args})`,
    descriptor,
    needs: descriptor.extension === 'dpcpp' ? DPCPP : undefined,
  };
}

const kernelQuery = (type: string, call: string, query: string, input = ''): CppCall => ({
  owner: 'kernel',
  question: `opencl(${query})`,
  code: [
    `${type} value = 0;`,
    `cl_int status = ${call}(${native('one')}, ${native('@peer')}, ${query}, ${input}sizeof value, &value, nullptr);`,
    throwOnStatus(call),
    'return value;',
  ],
  needs: OPENCL_BACKEND,
});

/** SYCL defines no backend descriptor. DPC++ takes these of SYCL's own as such. */
const BACKEND_DESCRIPTORS = ['platform::version', 'device::version', 'device::backend_version'];

const OTHER_CALLS: CppCall[] = [
  ...BACKEND_CLASSES.map((owner) => ({ owner, question: 'get_backend()', code: 'one.get_backend()' })),
  ...BACKEND_DESCRIPTORS.map((name) => ({
    owner: 'device',
    question: `get_backend_info<${name}>()`,
    code: `one.template get_backend_info<sycl::info::${name}>()`,
    needs: DPCPP,
  })),
  { owner: 'queue', question: 'khr_empty()', code: 'one.khr_empty()' },
  kernelQuery('std::size_t', 'clGetKernelWorkGroupInfo', 'CL_KERNEL_WORK_GROUP_SIZE'),
  kernelQuery('std::size_t', 'clGetKernelWorkGroupInfo', 'CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE'),
  kernelQuery('cl_ulong', 'clGetKernelWorkGroupInfo', 'CL_KERNEL_PRIVATE_MEM_SIZE'),
  kernelQuery('std::size_t', 'clGetKernelSubGroupInfo', 'CL_KERNEL_MAX_NUM_SUB_GROUPS', '0, nullptr, '),
  kernelQuery('std::size_t', 'clGetKernelSubGroupInfo', 'CL_KERNEL_COMPILE_NUM_SUB_GROUPS', '0, nullptr, '),
];

export function allCalls(): CppCall[] {
  return [...allDescriptors().map(descriptorCall), ...OTHER_CALLS];
}
