// A SYCL implementation that lacks nearly everything, and has a fault of each kind in the rest. MENDED mends some.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <string>
#include <system_error>
#include <vector>

#define SYCL_IMPLEMENTATION_TINY 1
#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1
#define SYCL_EXT_INTEL_DEVICE_INFO 1
#define DESCRIPTOR(NAME, ...) struct NAME { using return_type = __VA_ARGS__; };

namespace sycl {
enum class backend { abacus };
enum class aspect { cpu, gpu, ext_intel_gpu_slices, ext_intel_gpu_eu_count };
enum class errc { runtime = 1, invalid, feature_not_supported };
}
template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {
inline std::error_code make_error_code(errc code) { return {int(code), std::generic_category()}; }

struct exception : std::exception {
  errc reason;
  exception(errc reason) : reason(reason) {}
  std::error_code code() const { return reason; }
};

namespace info {
enum class device_type { cpu, gpu };
namespace platform { DESCRIPTOR(name, std::string) }
namespace device {
DESCRIPTOR(name, std::string)
DESCRIPTOR(device_type, info::device_type)
DESCRIPTOR(aspects, std::vector<aspect>)
DESCRIPTOR(max_compute_units, std::uint32_t)
DESCRIPTOR(profile, std::string)
DESCRIPTOR(vendor, std::string)
DESCRIPTOR(vendor_id, std::uint32_t)
DESCRIPTOR(max_clock_frequency, std::uint32_t)
#ifdef MENDED
DESCRIPTOR(address_bits, std::uint32_t)
#else
DESCRIPTOR(address_bits, int)
#endif
struct driver_version {};
// These crash, one after another.
DESCRIPTOR(native_vector_width_char, std::uint32_t)
DESCRIPTOR(native_vector_width_short, std::uint32_t)
DESCRIPTOR(native_vector_width_int, std::uint32_t)
DESCRIPTOR(native_vector_width_long, std::uint32_t)
DESCRIPTOR(native_vector_width_float, std::uint32_t)
DESCRIPTOR(native_vector_width_double, std::uint32_t)
DESCRIPTOR(native_vector_width_half, std::uint32_t)
}
}
namespace khr::info::device { DESCRIPTOR(max_work_group_range_size, std::size_t) }
namespace ext::intel::info::device { DESCRIPTOR(gpu_slices, std::uint32_t) DESCRIPTOR(gpu_eu_count, std::uint32_t) }
namespace ext::tiny::info::device { DESCRIPTOR(bead_count, std::uint32_t) }

std::string vendorName();

#ifdef MENDED
constexpr bool isMended = true;
#else
constexpr bool isMended = false;
#endif

struct device {
  bool operator==(const device &) const { return true; }
  backend get_backend() const { return backend::abacus; }
  bool has(aspect one) const { return one == aspect::cpu || one == aspect::ext_intel_gpu_slices; }

  template <class Param> typename Param::return_type get_info() const {
#define IS(...) constexpr(std::is_same_v<Param, __VA_ARGS__>)
    if IS(info::device::name) return "Tiny device";
    else if IS(info::device::device_type) return info::device_type::cpu;
    else if IS(info::device::aspects) return {aspect::cpu, aspect::ext_intel_gpu_slices};
    else if IS(info::device::max_compute_units) return isMended ? 4 : 0;
    else if IS(info::device::profile) return isMended ? throw exception(errc::invalid) : "FULL_PROFILE";
    else if IS(info::device::vendor) return vendorName();
    else if IS(info::device::vendor_id) static_assert(sizeof(Param) == 0, "vendor_id is still to do");
    else if IS(info::device::max_clock_frequency) return 1;
    else if IS(info::device::address_bits) return 64;
    else if IS(khr::info::device::max_work_group_range_size) return 0;
    else if IS(ext::intel::info::device::gpu_slices) return isMended ? 1 : throw exception(errc::feature_not_supported);
    else if IS(ext::intel::info::device::gpu_eu_count) throw exception(errc::runtime);
    else if IS(ext::tiny::info::device::bead_count) return 7;
    else return isMended ? 0 : (std::abort(), 0);
  }
};

struct platform {
  static std::vector<platform> get_platforms() { return {platform()}; }
  std::vector<device> get_devices() const { return {device()}; }
  bool operator==(const platform &) const { return true; }
  template <class Param> std::string get_info() const { return "Tiny"; }
};

// It cannot be made of a device.
struct context {};
}
