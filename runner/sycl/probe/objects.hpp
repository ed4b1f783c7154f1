// The objects that are asked. Each is made when it is first needed.
#pragma once
#include "headers.hpp"

// A platform or one of its root devices, with what has been made on it.
struct Scope {
  sycl::platform platform;
  int deviceIndex;
  std::map<std::string, std::any> made;
};

// Thrown for an object or question that this build of the probe does not have.
struct Absent {
  std::string part;
};

inline std::map<std::string, std::any (*)()> makers;
inline Scope *scope;
inline std::string askedObject;

inline std::any make(const std::string &name) {
  int index = scope->deviceIndex;
  if (name == "platform") return scope->platform;
  if (name == "device" || std::sscanf(name.c_str(), "device-%d", &index) == 1)
    return scope->platform.get_devices().at(index);
  if (!makers.count(name)) throw Absent{name};
  return makers.at(name)();
}

inline std::any &objectNamed(const std::string &name) {
  if (!scope->made.count(name)) scope->made.emplace(name, make(name));
  return scope->made.at(name);
}

template <class T> T &use(const std::string &name) { return std::any_cast<T &>(objectNamed(name)); }

// The device that a kernel is asked about.
inline sycl::device &peer() {
  std::string own = askedObject + "-device";
  return use<sycl::device>(makers.count(own) ? own : "device");
}

// A value names an object as the runner does.
template <class T> std::string madeName(const T &wanted, const std::string &otherwise) {
  for (const auto &[name, one] : scope->made)
    if (const T *made = std::any_cast<T>(&one); made && *made == wanted) return name;
  return otherwise;
}

inline std::string symbolOf(const sycl::platform &one) {
  return one == scope->platform ? "platform" : "another-platform";
}

inline std::string symbolOf(const sycl::device &one) {
  std::vector<sycl::device> roots = scope->platform.get_devices();
  for (int index = 0; index < int(roots.size()); index++)
    if (roots[index] == one) return index == scope->deviceIndex ? "device" : "device-" + std::to_string(index);
  return madeName(one, "another-device");
}
