// The objects that are asked. Each is made when it is first needed.
#pragma once
#include "headers.hpp"

struct Made {
  std::any object;
  // The names of the objects that it was made from.
  std::vector<std::string> sources;
};

// A platform or one of its root devices, with what has been made on it.
struct Scope {
  sycl::platform platform;
  int deviceIndex;
  std::map<std::string, Made> made;
};

// Thrown for an object, question or enumerator that this build of the probe does not have.
struct Absent {
  std::string part;
};

// A function of any signature, with the code that all functions of that signature share.
using Target = void (*)();
template <class Result> struct Bound {
  Result (*run)(Target);
  Target target;
  Result operator()() const { return run(target); }
};

inline std::vector<sycl::platform> platforms;
inline std::map<std::string, Bound<std::any>> makers;
inline Scope *scope;
inline std::string askedObject;
// The objects that the call in progress has named.
inline std::vector<std::string> used;

inline std::any make(const std::string &maker) {
  int platform, device;
  if (makers.count(maker)) return makers.at(maker)();
  if (maker == "platform") return scope->platform;
  if (maker == "device") return scope->platform.get_devices().at(scope->deviceIndex);
  if (std::sscanf(maker.c_str(), "platform-%d", &platform) == 1) return platforms.at(platform);
  if (std::sscanf(maker.c_str(), "device-%d-%d", &platform, &device) == 2) return platforms.at(platform).get_devices().at(device);
  if (std::sscanf(maker.c_str(), "device-%d", &device) == 1) return scope->platform.get_devices().at(device);
  throw Absent{maker};
}

inline std::any &objectNamed(const std::string &name, const std::string &maker) {
  used.push_back(name);
  if (!scope->made.count(name)) {
    std::vector<std::string> outer = std::exchange(used, {});
    std::any object = make(maker);
    scope->made.emplace(name, Made{std::move(object), std::exchange(used, outer)});
  }
  return scope->made.at(name).object;
}

template <class T> T &use(const std::string &name) { return std::any_cast<T &>(objectNamed(name, name)); }

// The device that a kernel is asked about.
inline sycl::device &peer() {
  std::string own = askedObject + "-device";
  return use<sycl::device>(makers.count(own) ? own : "device");
}

// A value names the nearest equal object among those that the call rests on, so other questions cannot change it.
template <class T> std::string madeName(const T &wanted, const std::string &otherwise) {
  std::vector<std::string> names = used;
  for (std::size_t next = 0; next < names.size(); next++) {
    const Made &made = scope->made.at(names[next]);
    if (const T *one = std::any_cast<T>(&made.object); one && *one == wanted) return names[next];
    names.insert(names.end(), made.sources.begin(), made.sources.end());
  }
  return otherwise;
}

inline std::string symbolOf(const sycl::platform &one) {
  if (one == scope->platform) return "platform";
  auto found = std::find(platforms.begin(), platforms.end(), one);
  return found == platforms.end() ? "another-platform" : "platform-" + std::to_string(found - platforms.begin());
}

inline std::string symbolOf(const sycl::device &one) {
  for (std::size_t place = 0; place < platforms.size(); place++) {
    std::vector<sycl::device> roots = platforms[place].get_devices();
    int index = std::find(roots.begin(), roots.end(), one) - roots.begin();
    if (index == int(roots.size())) continue;
    if (!(platforms[place] == scope->platform)) return "device-" + std::to_string(place) + "-" + std::to_string(index);
    return index == scope->deviceIndex ? "device" : "device-" + std::to_string(index);
  }
  return madeName(one, "another-device");
}
