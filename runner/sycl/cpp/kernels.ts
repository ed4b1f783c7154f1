/** The kernels and constants in SYCL source, which must be declared outside any function. */
import { identifiersIn } from '../../core/repro/c-text.ts';

/** Defined for the probe where the compiler can build kernels. */
export const SOURCE_KERNELS = 'INFOCHECK_SOURCE_KERNELS';

/** A kernel exists only where something could launch it. */
const kernel = (name: string, launch: string, data = 'int'): [string, string] => [
  name,
  `class ${name}; void define_${name}(sycl::handler &handler, [[maybe_unused]] ${data} *data) { handler.${launch}; }`,
];

const task = (name: string, lambda: string, data?: string): [string, string] =>
  kernel(name, `single_task<${name}>(${lambda})`, data);

const grouped = (name: string, size: number, attribute: string): [string, string] =>
  kernel(
    name,
    `parallel_for<${name}>(sycl::nd_range<1>(${size}, ${size}), [](sycl::nd_item<1>) [[sycl::${attribute}]] {})`,
  );

export const sizedLaunch = (name: string, size: string): string =>
  `parallel_for<${name}>(sycl::nd_range<3>(${size}, ${size}), [](sycl::nd_item<3>) [[sycl::reqd_work_group_size(1, 2, 4)]] {})`;

const ATOMIC = 'sycl::atomic_ref<long long, sycl::memory_order::relaxed, sycl::memory_scope::work_group>';

/** A declaration names only those above it. */
export const DECLARATIONS: Record<string, string> = {
  UsedConstant: 'constexpr sycl::specialization_id<int> UsedConstant(7);',
  UnusedConstant: 'constexpr sycl::specialization_id<int> UnusedConstant(8);',
  LaunchedKernel: 'class LaunchedKernel;',
  SubmittedKernel: 'class SubmittedKernel;',
  SizedLaunchedKernel: 'class SizedLaunchedKernel;',
  ...Object.fromEntries([
    task('PlainKernel', '[] {}'),
    kernel('SizedKernel', sizedLaunch('SizedKernel', 'sycl::range<3>(1, 2, 4)')),
    grouped('HugeKernel', 2 ** 30, `reqd_work_group_size(${2 ** 30})`),
    grouped('SubGroupKernel', 8, 'reqd_sub_group_size(8)'),
    grouped('WideKernel', 1024, 'reqd_sub_group_size(1024)'),
    task('CpuKernel', '[]() [[sycl::device_has(sycl::aspect::cpu)]] {}'),
    task('GpuKernel', '[]() [[sycl::device_has(sycl::aspect::gpu)]] {}'),
    task('HalfKernel', '[=] { *data = *data * *data; }', 'sycl::half'),
    task('DoubleKernel', '[=] { *data = *data * *data; }', 'double'),
    task('AtomicKernel', `[=] { ${ATOMIC}(*data).fetch_add(1LL); }`, 'long long'),
    task(
      'ConstantKernel',
      '[=](sycl::kernel_handler own) { *data = own.get_specialization_constant<UsedConstant>(); }',
    ),
  ]),
};

/** The names of the declarations that this code needs. */
export function declaredFor(code: string): string[] {
  const needed = new Set(identifiersIn(code));
  for (const [name, declaration] of Object.entries(DECLARATIONS).reverse())
    if (needed.has(name)) for (const word of identifiersIn(declaration)) needed.add(word);
  return Object.keys(DECLARATIONS).filter((name) => needed.has(name));
}
