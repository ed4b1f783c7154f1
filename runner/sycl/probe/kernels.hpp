// Kernels in SYCL source, which only a SYCL compiler can build.
#pragma once
#include "objects.hpp"

#ifdef INFOCHECK_SYCL_COMPILER
constexpr bool hasSourceKernels = true;

class PlainKernel;
class SizedKernel;

template <class Name> KernelOnDevice sourceKernel(Scope &scope) {
  sycl::kernel_id id = sycl::get_kernel_id<Name>();
  auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(scope.context(), {scope.device()}, {id});
  return {bundle.get_kernel(id), scope.device()};
}

// A kernel exists only where something launches it.
inline Object launchPlain(Scope &scope) {
  scope.queue().single_task<PlainKernel>([] {}).wait();
  return {};
}

// Launches it with the work-group size that it reports.
inline Object launchSized(Scope &scope) {
  auto [kernel, device] = scope.get<KernelOnDevice>("sized-kernel");
  auto size = kernel.get_info<sycl::info::kernel_device_specific::compile_work_group_size>(device);
  sycl::nd_range<3> range({size[0], size[1], size[2]}, {size[0], size[1], size[2]});
  auto body = [](sycl::nd_item<3>) [[sycl::reqd_work_group_size(1, 2, 4)]] {};
  scope.queue().parallel_for<SizedKernel>(range, body).wait();
  return {};
}

inline void defineSourceKernels() {
  OBJECT("kernel", sourceKernel<PlainKernel>(scope));
  OBJECT("sized-kernel", sourceKernel<SizedKernel>(scope));
  OBJECT("launch", launchPlain(scope));
  OBJECT("sized-launch", launchSized(scope));
}
#else
constexpr bool hasSourceKernels = false;
inline void defineSourceKernels() {}
#endif
