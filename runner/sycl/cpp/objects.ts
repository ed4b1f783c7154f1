/** How each object is made in C++, for the probe and for reproducers. `@name` stands for another object. */
import { NOT_JUDGED } from '../evidence.ts';
import { sizedLaunch } from './kernels.ts';

export interface Maker {
  /** As schemas/sycl/functions.json writes it. */
  type: string;
  /** An expression, or statements that end in a `return`. */
  code: string | string[];
  /** The macro without which it is not compiled. */
  needs?: string;
}

export const OPENCL_BACKEND = 'SYCL_BACKEND_OPENCL';

const OPENCL_C =
  'kernel void plain(global int *out, int value) { *out = value; } ' +
  '__attribute__((reqd_work_group_size(4, 2, 1))) kernel void sized(global int *out) { *out = 0; }';

export const native = (object: string): string => `sycl::get_native<sycl::backend::opencl>(${object})`;

export const throwOnStatus = (call: string): string =>
  `if (status) throw std::runtime_error("${call} gave " + std::to_string(status));`;

export const notJudged = (reason: string): string => `throw std::runtime_error("${NOT_JUDGED}${reason}");`;

const subDevices = (scheme: string, argument: string): string =>
  `@device.create_sub_devices<sycl::info::partition_property::${scheme}>(${argument})`;

const subDevice = (scheme: string, argument: string): Maker => ({
  type: 'device',
  code: `${subDevices(scheme, argument)}.at(0)`,
});

const finishedCopy = (queue: string, ...first: string[]): Maker => ({
  type: 'event',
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

const sourceKernel = (name: string): Maker => ({
  type: 'kernel',
  code: fromBundle(`sycl::get_kernel_id<${name}>()`),
});

const properties = (...names: string[]): Maker => ({
  type: 'property_list',
  code: `sycl::property_list(${names.map((name) => `sycl::property::queue::${name}()`).join(', ')})`,
});

const interopKernel = (name: string): Maker => ({
  type: 'kernel',
  code: [
    'cl_int status;',
    `cl_kernel kernel = clCreateKernel(@opencl-program, "${name}", &status);`,
    throwOnStatus('clCreateKernel'),
    'return sycl::make_kernel<sycl::backend::opencl>(kernel, @context);',
  ],
  needs: OPENCL_BACKEND,
});

/** Besides these there are the platforms and root devices, and what functions return. docs/sycl-suites.md describes them. */
export const MAKERS: Record<string, Maker> = {
  'equal-parts': { type: 'device[]', code: subDevices('partition_equally', 'std::size_t(1)') },
  'equal-part': { type: 'device', code: '@equal-parts.at(0)' },
  'second-part': { type: 'device', code: '@equal-parts.at(1)' },
  'other-device': {
    type: 'device',
    code: '@platform.get_devices().at(@platform.get_devices().at(0) == @device)',
  },
  'counted-part': subDevice('partition_by_counts', 'std::vector<std::size_t>{1, 1}'),
  'affinity-part': subDevice(
    'partition_by_affinity_domain',
    'sycl::info::partition_affinity_domain::next_partitionable',
  ),
  context: { type: 'context', code: 'sycl::context(@device)' },
  'platform-context': { type: 'context', code: 'sycl::context(@platform.get_devices())' },
  'default-context': {
    type: 'context',
    code: '@platform.khr_get_default_context()',
    needs: 'SYCL_KHR_DEFAULT_CONTEXT',
  },
  queue: { type: 'queue', code: 'sycl::queue(@context, @device)' },
  'profiling-queue': {
    type: 'queue',
    code: 'sycl::queue(@context, @device, sycl::property_list{sycl::property::queue::enable_profiling()})',
  },
  'finished-queue': { type: 'queue', code: ['@event.wait();', '@queue.wait();', 'return @queue;'] },
  'default-event': { type: 'event', code: 'sycl::event()' },
  event: finishedCopy('@queue'),
  'profiled-event': finishedCopy('@profiling-queue'),
  'later-event': finishedCopy('@profiling-queue', '@profiled-event.wait();'),
  'device-allocation': allocation('sycl::malloc_device(64, @device, @context)'),
  'host-allocation': allocation('sycl::malloc_host(64, @context)'),
  'shared-allocation': allocation('sycl::malloc_shared(64, @device, @context)'),
  kernel: sourceKernel('PlainKernel'),
  'sized-kernel': sourceKernel('SizedKernel'),
  launch: {
    type: 'bool',
    // An error that no handler takes would end the process in some later call.
    code: [
      'auto failure = std::make_shared<std::exception_ptr>();',
      'sycl::queue own(@context, @device, [failure](sycl::exception_list errors) { for (auto &error : errors) *failure = error; });',
      'own.single_task<LaunchedKernel>([] {});',
      'own.wait_and_throw();',
      'if (*failure) std::rethrow_exception(*failure);',
      'return true;',
    ],
  },
  // Only a launch tells whether the program was compiled for the device. What needs this is not judged elsewhere.
  'proof-of-kernels': {
    type: 'bool',
    code: [
      'try { return @launch; }',
      `catch (const std::exception &) { ${notJudged('the device runs no kernel of the program')} }`,
    ],
  },
  'sized-launch': {
    type: 'bool',
    code: [
      'auto reported = @sized-kernel.get_info<sycl::info::kernel_device_specific::compile_work_group_size>(@device);',
      'sycl::range<3> size(reported[0], reported[1], reported[2]);',
      'if (size.size() == 0) throw std::runtime_error("no launch has a work-group size of 0");',
      `@queue.${sizedLaunch('SizedLaunchedKernel', 'size')}.wait();`,
      'return true;',
    ],
  },
  'built-in-id': {
    type: 'kernel_id',
    code: '@device.get_info<sycl::info::device::built_in_kernel_ids>().at(0)',
  },
  'built-in-kernel': { type: 'kernel', code: fromBundle('@built-in-id') },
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
  'foreign-kernel': { type: 'kernel', code: '@interop-kernel', needs: OPENCL_BACKEND },
  // `@peer` in a question is the object with the asked one's name and `-device`, or else the device.
  'foreign-kernel-device': { type: 'device', code: '@other-device' },
  handler: { type: 'async_handler', code: '[](sycl::exception_list) {}' },
  'no-properties': properties(),
  'in-order': properties('in_order'),
  profiling: properties('enable_profiling'),
  'in-order-profiling': properties('in_order', 'enable_profiling'),
  'rejecting-selector': { type: 'selector', code: '[](const sycl::device &) { return -1; }' },
  'null-pointer': { type: 'pointer', code: 'nullptr' },
  'heap-pointer': { type: 'pointer', code: 'std::malloc(64)' },
  'c-string': { type: 'text', code: '"a-c-string"' },
  'generic-error': { type: 'error_code', code: 'std::error_code(1, std::generic_category())' },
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
  return MAKING[name] ?? (name in MAKERS ? `making the ${name}` : name);
}

/** The platforms and root devices that the probe's process has, apart from the one that is checked. */
export const OTHER_ROOT = /^(platform(?=-\d+$)|device)-(\d+)(?:-(\d+))?$/;

/** Of an object that has a name of its own. */
export function typeOfObject(name: string): string {
  return MAKERS[name]?.type ?? (name.startsWith('platform') ? 'platform' : 'device');
}

export function withObjects(code: string, spell: (name: string) => string): string {
  return code.replace(/@([a-z\d-]*[a-z\d])/g, (_, name: string) => spell(name));
}
