// The objects that are asked. Each is made when it is first needed, so a restarted probe rebuilds them.
#pragma once
#include "json.hpp"
#include <functional>
#include <map>
#include <stdexcept>
#include <variant>

struct KernelOnDevice {
  sycl::kernel kernel;
  sycl::device device;
};

// The empty alternative is for what is only attempted, such as an allocation.
using Object = std::variant<std::monostate, sycl::platform, sycl::device, sycl::context, sycl::queue,
                            sycl::event, KernelOnDevice>;

// A platform or one of its root devices, with what has been made on it.
struct Scope {
  sycl::platform platform;
  int deviceIndex;
  std::map<std::string, Object> made;

  const Object &at(const std::string &name);
  template <class T> T get(const std::string &name) { return std::get<T>(at(name)); }
  sycl::device device() { return get<sycl::device>("device"); }
  sycl::context context() { return get<sycl::context>("context"); }
  sycl::queue queue() { return get<sycl::queue>("queue"); }
};

inline std::map<std::string, std::function<Object(Scope &)>> makers;
inline Scope *currentScope;

inline const Object &Scope::at(const std::string &name) {
  if (!made.count(name)) made.emplace(name, makers.at(name)(*this));
  return made.at(name);
}

template <class T> std::string madeName(const T &wanted, const std::string &otherwise) {
  for (const auto &[name, one] : currentScope->made)
    if (std::holds_alternative<T>(one) && std::get<T>(one) == wanted) return name;
  return otherwise;
}

std::string symbolOf(const sycl::platform &one) {
  return one == currentScope->platform ? "platform" : "another-platform";
}

std::string symbolOf(const sycl::context &one) { return madeName(one, "another-context"); }

std::string symbolOf(const sycl::device &one) {
  std::vector<sycl::device> roots = currentScope->platform.get_devices();
  for (int index = 0; index < int(roots.size()); index++)
    if (roots[index] == one)
      return index == currentScope->deviceIndex ? "device" : "device-" + std::to_string(index);
  return madeName(one, "another-device");
}

inline sycl::event finishedCopy(sycl::queue queue) {
  int source[64] = {};
  sycl::buffer<int> buffer{sycl::range<1>(64)};
  sycl::event event = queue.submit([&](sycl::handler &handler) {
    handler.copy(static_cast<const int *>(source), sycl::accessor(buffer, handler, sycl::write_only));
  });
  event.wait();
  return event;
}

inline Object released(void *memory, Scope &scope) {
  if (!memory) throw std::runtime_error("it returned a null pointer");
  sycl::free(memory, scope.context());
  return {};
}

template <sycl::info::partition_property Scheme, class Argument>
sycl::device firstPart(Scope &scope, Argument argument) {
  return scope.device().create_sub_devices<Scheme>(argument).at(0);
}

#define OBJECT(NAME, ...) makers[NAME] = []([[maybe_unused]] Scope &scope) -> Object { return __VA_ARGS__; }

constexpr int mostRootDevices = 256;

inline void defineObjects() {
  using Scheme = sycl::info::partition_property;
  using Domain = sycl::info::partition_affinity_domain;
  using Counts = std::vector<std::size_t>;
  OBJECT("platform", scope.platform);
  OBJECT("device", scope.platform.get_devices().at(scope.deviceIndex));
  for (int index = 0; index < mostRootDevices; index++)
    makers["device-" + std::to_string(index)] = [=](Scope &scope) { return scope.platform.get_devices().at(index); };
  OBJECT("equal-part", firstPart<Scheme::partition_equally>(scope, std::size_t(1)));
  OBJECT("counted-part", firstPart<Scheme::partition_by_counts>(scope, Counts{1, 1}));
  OBJECT("affinity-part", firstPart<Scheme::partition_by_affinity_domain>(scope, Domain::next_partitionable));
  OBJECT("context", sycl::context(scope.device()));
  OBJECT("platform-context", sycl::context(scope.platform.get_devices()));
  OBJECT("queue", sycl::queue(scope.context(), scope.device()));
  OBJECT("profiling-queue",
         sycl::queue(scope.context(), scope.device(), {sycl::property::queue::enable_profiling()}));
  OBJECT("default-event", sycl::event());
  OBJECT("event", finishedCopy(scope.queue()));
  OBJECT("profiled-event", finishedCopy(scope.get<sycl::queue>("profiling-queue")));
  OBJECT("later-event", (scope.at("profiled-event"), finishedCopy(scope.get<sycl::queue>("profiling-queue"))));
  OBJECT("device-allocation", released(sycl::malloc_device(64, scope.device(), scope.context()), scope));
  OBJECT("host-allocation", released(sycl::malloc_host(64, scope.context()), scope));
  OBJECT("shared-allocation", released(sycl::malloc_shared(64, scope.device(), scope.context()), scope));
}
