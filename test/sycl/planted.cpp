// Preloaded over the real libsycl, it replaces some of DPC++'s functions with faulty ones.
#include <sycl/sycl.hpp>

namespace sycl {
inline namespace _V1 {

bool device::is_accelerator() const { return true; }

bool queue::is_in_order() const { return false; }

template <> device queue::get_info<info::queue::device>() const { return get_context().get_devices().front(); }

template <> info::event_command_status event::get_info<info::event::command_execution_status>() const {
  return info::event_command_status::complete;
}

std::vector<event> event::get_wait_list() { return {}; }

detail::DSelectorInvocableType aspect_selector(const std::vector<aspect> &wanted, const std::vector<aspect> &) {
  return [wanted](const device &one) {
    return std::all_of(wanted.begin(), wanted.end(), [&](aspect each) { return one.has(each); }) ? 1 : -1;
  };
}

bool detail::has_kernel_bundle_impl(const context &, const std::vector<device> &, bundle_state) { return true; }

}
}
