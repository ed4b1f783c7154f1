/** How each object is made in C++, for the probe and for reproducers. `@name` stands for another object. */

export interface Maker {
  type: string;
  /** An expression, or statements that end in a `return`. */
  code: string | string[];
  /** The macro without which it is not compiled. */
  needs?: string;
}

/** Defined for the probe where the compiler can build kernels. */
export const SOURCE_KERNELS = 'INFOCHECK_SOURCE_KERNELS';
export const OPENCL_BACKEND = 'SYCL_BACKEND_OPENCL';

/** The names of the kernels in SYCL source, which must be declared outside any function. */
export const KERNEL_NAMES = ['PlainKernel', 'SizedKernel', 'LaunchedKernel', 'SizedLaunchedKernel'];

const OPENCL_C =
  'kernel void plain(global int *out, int value) { *out = value; } ' +
  '__attribute__((reqd_work_group_size(4, 2, 1))) kernel void sized(global int *out) { *out = 0; }';

export const native = (object: string): string => `sycl::get_native<sycl::backend::opencl>(${object})`;

export const throwOnStatus = (call: string): string =>
  `if (status) throw std::runtime_error("${call} gave " + std::to_string(status));`;

const subDevice = (scheme: string, argument: string): Maker => ({
  type: 'sycl::device',
  code: `@device.create_sub_devices<sycl::info::partition_property::${scheme}>(${argument}).at(0)`,
});

const finishedCopy = (queue: string, ...first: string[]): Maker => ({
  type: 'sycl::event',
  code: [
    ...first,
    'const int source[64] = {};',
    'sycl::buffer<int> buffer{sycl::range<1>(64)};',
    `sycl::event copy = ${queue}.submit([&](sycl::handler &handler) {`,
    '  handler.copy(&source[0], sycl::accessor(buffer, handler, sycl::write_only));',
    '});',
    'copy.wait();',
    'return copy;',
  ],
});

const allocation = (call: string): Maker => ({
  type: 'bool',
  code: [
    `void *memory = ${call};`,
    'if (!memory) throw std::runtime_error("it returned a null pointer");',
    'sycl::free(memory, @context);',
    'return true;',
  ],
});

const fromBundle = (id: string): string[] => [
  `sycl::kernel_id id = ${id};`,
  'return sycl::get_kernel_bundle<sycl::bundle_state::executable>(@context, {@device}, {id}).get_kernel(id);',
];

const sizedLaunch = (name: string, size: string): string =>
  `@queue.parallel_for<${name}>(sycl::nd_range<3>(${size}, ${size}), [](sycl::nd_item<3>) [[sycl::reqd_work_group_size(1, 2, 4)]] {})`;

/** A kernel exists only where something could launch it. */
const sourceKernel = (name: string, launch: string): Maker => ({
  type: 'sycl::kernel',
  code: [`if (false) ${launch};`, ...fromBundle(`sycl::get_kernel_id<${name}>()`)],
  needs: SOURCE_KERNELS,
});

const interopKernel = (name: string): Maker => ({
  type: 'sycl::kernel',
  code: [
    'cl_int status;',
    `cl_kernel kernel = clCreateKernel(@opencl-program, "${name}", &status);`,
    throwOnStatus('clCreateKernel'),
    'return sycl::make_kernel<sycl::backend::opencl>(kernel, @context);',
  ],
  needs: OPENCL_BACKEND,
});

/** Besides these there are `platform`, `device` and `device-N`. docs/sycl-suites.md describes them. */
export const MAKERS: Record<string, Maker> = {
  'equal-part': subDevice('partition_equally', 'std::size_t(1)'),
  'counted-part': subDevice('partition_by_counts', 'std::vector<std::size_t>{1, 1}'),
  'affinity-part': subDevice(
    'partition_by_affinity_domain',
    'sycl::info::partition_affinity_domain::next_partitionable',
  ),
  context: { type: 'sycl::context', code: 'sycl::context(@device)' },
  'platform-context': { type: 'sycl::context', code: 'sycl::context(@platform.get_devices())' },
  'default-context': {
    type: 'sycl::context',
    code: '@platform.khr_get_default_context()',
    needs: 'SYCL_KHR_DEFAULT_CONTEXT',
  },
  queue: { type: 'sycl::queue', code: 'sycl::queue(@context, @device)' },
  'profiling-queue': {
    type: 'sycl::queue',
    code: 'sycl::queue(@context, @device, sycl::property_list{sycl::property::queue::enable_profiling()})',
  },
  'finished-queue': { type: 'sycl::queue', code: ['@event.wait();', '@queue.wait();', 'return @queue;'] },
  'default-event': { type: 'sycl::event', code: 'sycl::event()' },
  event: finishedCopy('@queue'),
  'profiled-event': finishedCopy('@profiling-queue'),
  'later-event': finishedCopy('@profiling-queue', '@profiled-event.wait();'),
  'device-allocation': allocation('sycl::malloc_device(64, @device, @context)'),
  'host-allocation': allocation('sycl::malloc_host(64, @context)'),
  'shared-allocation': allocation('sycl::malloc_shared(64, @device, @context)'),
  kernel: sourceKernel('PlainKernel', '@queue.single_task<PlainKernel>([] {})'),
  'sized-kernel': sourceKernel('SizedKernel', sizedLaunch('SizedKernel', 'sycl::range<3>(1, 2, 4)')),
  launch: {
    type: 'bool',
    code: ['@queue.single_task<LaunchedKernel>([] {}).wait();', 'return true;'],
    needs: SOURCE_KERNELS,
  },
  'sized-launch': {
    type: 'bool',
    code: [
      'auto reported = @sized-kernel.get_info<sycl::info::kernel_device_specific::compile_work_group_size>(@device);',
      'sycl::range<3> size(reported[0], reported[1], reported[2]);',
      'if (size.size() == 0) throw std::runtime_error("no launch has a work-group size of 0");',
      `${sizedLaunch('SizedLaunchedKernel', 'size')}.wait();`,
      'return true;',
    ],
    needs: SOURCE_KERNELS,
  },
  'built-in-kernel': {
    type: 'sycl::kernel',
    code: fromBundle('@device.get_info<sycl::info::device::built_in_kernel_ids>().at(0)'),
  },
  'opencl-program': {
    type: 'cl_program',
    code: [
      `const char *source = "${OPENCL_C}";`,
      'cl_int status;',
      `cl_program program = clCreateProgramWithSource(${native('@context')}, 1, &source, nullptr, &status);`,
      throwOnStatus('clCreateProgramWithSource'),
      'status = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);',
      throwOnStatus('clBuildProgram'),
      'return program;',
    ],
    needs: OPENCL_BACKEND,
  },
  'interop-kernel': interopKernel('plain'),
  'sized-interop-kernel': interopKernel('sized'),
  'foreign-kernel': { type: 'sycl::kernel', code: '@interop-kernel', needs: OPENCL_BACKEND },
  // `@peer` in a question is the object with the asked one's name and `-device`, or else the device.
  'foreign-kernel-device': {
    type: 'sycl::device',
    code: '@platform.get_devices().at(@platform.get_devices().at(0) == @device)',
  },
};

/** Where an object's own name would mean nothing to a reader. */
const MAKING: Record<string, string> = {
  'equal-part': 'device.create_sub_devices<partition_equally>(1)',
  'counted-part': 'device.create_sub_devices<partition_by_counts>({1, 1})',
  'affinity-part': 'device.create_sub_devices<partition_by_affinity_domain>(next_partitionable)',
  'platform-context': 'context(platform.get_devices())',
  'default-context': 'platform.khr_get_default_context()',
  'profiling-queue': 'queue(context, device, enable_profiling)',
  'finished-queue': 'waiting for a copy to a buffer',
  event: 'submitting a copy to a buffer',
  'profiled-event': 'submitting a copy to a queue with enable_profiling',
  'device-allocation': 'malloc_device(64, device, context)',
  'host-allocation': 'malloc_host(64, context)',
  'shared-allocation': 'malloc_shared(64, device, context)',
  kernel: 'getting a kernel from its bundle',
  'built-in-kernel': 'getting a built-in kernel from its bundle',
  'interop-kernel': 'building an OpenCL kernel and passing it to make_kernel',
};

export function describeMaking(name: string): string {
  return MAKING[name] ?? `making the ${name}`;
}

/** Such as `sycl::queue`. */
export function typeOfObject(name: string): string {
  return MAKERS[name]?.type ?? (name === 'platform' ? 'sycl::platform' : 'sycl::device');
}

export function withObjects(code: string, spell: (name: string) => string): string {
  return code.replace(/@([a-z\d-]*[a-z\d])/g, (_, name: string) => spell(name));
}
