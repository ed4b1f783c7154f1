// All that the probe includes. The runner preprocesses this file first, to learn what the implementation declares.
#pragma once
#include <sycl/sycl.hpp>
#if defined(SYCL_BACKEND_OPENCL) && __has_include(<sycl/backend/opencl.hpp>)
#include <sycl/backend/opencl.hpp>
#endif

#include <algorithm>
#include <any>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <dlfcn.h>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <sys/prctl.h>
#include <system_error>
#include <thread>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>
