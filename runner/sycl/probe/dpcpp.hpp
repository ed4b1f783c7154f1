// All that is particular to DPC++: its version, its backends' names and its own enumerators.
#pragma once
#include "json.hpp"

template <class Enum> void addExtensions(Members<Enum> &) {}

#ifdef __LIBSYCL_MAJOR_VERSION
inline const std::string implementation = "DPC++ " + std::to_string(__SYCL_COMPILER_VERSION);

inline void addExtensions(Members<sycl::aspect> &all) {
#define __SYCL_ASPECT(NAME, VALUE) \
  if (std::string(#NAME).rfind("ext_", 0) == 0) all.emplace_back(#NAME, sycl::aspect::NAME);
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
}

inline void addExtensions(Members<sycl::backend> &all) {
  MEMBER(ext_oneapi_level_zero) MEMBER(ext_oneapi_cuda) MEMBER(ext_oneapi_hip) MEMBER(ext_oneapi_native_cpu)
}

inline void addExtensions(Members<sycl::info::partition_property> &all) { MEMBER(ext_intel_partition_by_cslice) }
#else
inline const std::string implementation = "SYCL";
#endif
