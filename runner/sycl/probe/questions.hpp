// The questions that an object can be asked. A descriptor that the implementation lacks has none.
#pragma once
#include "objects.hpp"

inline std::map<std::string, std::function<Json(const Object &)>> questions;

// For each namespace of sycl::info, the call that takes its descriptors.
#define CALL(NAMESPACE, OWNER, ...)                                                          \
  struct NAMESPACE##_call {                                                                  \
    using Owner = OWNER;                                                                     \
    template <class Param, class T> static auto ask(const T &one) -> decltype(__VA_ARGS__) { \
      return __VA_ARGS__;                                                                    \
    }                                                                                        \
  };
CALL(platform, sycl::platform, one.template get_info<Param>())
CALL(device, sycl::device, one.template get_info<Param>())
CALL(context, sycl::context, one.template get_info<Param>())
CALL(queue, sycl::queue, one.template get_info<Param>())
CALL(event, sycl::event, one.template get_info<Param>())
CALL(event_profiling, sycl::event, one.template get_profiling_info<Param>())
CALL(kernel, KernelOnDevice, one.kernel.template get_info<Param>())
CALL(kernel_device_specific, KernelOnDevice, one.kernel.template get_info<Param>(one.device))

template <class Call, class Param>
using Returned = decltype(Call::template ask<Param>(std::declval<typename Call::Owner>()));

template <class Call, class Param, class = typename Param::return_type, class = Returned<Call, Param>>
void defineDescriptor(const std::string &name, int) {
  questions["type(" + name + ")"] = [](const Object &) {
    return object({{"declared", typeNames<typename Param::return_type>()},
                   {"returned", typeNames<Returned<Call, Param>>()}});
  };
  questions[name] = [](const Object &one) {
    return toJson(Call::template ask<Param>(std::get<typename Call::Owner>(one)));
  };
}

template <class Call, class Param> void defineDescriptor(const std::string &, long) {}

inline void defineAspects() {
  for (const auto &member : members<sycl::aspect>())
    questions["has(" + member.first + ")"] = [aspect = member.second](const Object &one) {
      const auto *platform = std::get_if<sycl::platform>(&one);
      return toJson(platform ? platform->has(aspect) : std::get<sycl::device>(one).has(aspect));
    };
}
