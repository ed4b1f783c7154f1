// Interoperability with the OpenCL backend, where the implementation has one.
#pragma once
#include "questions.hpp"

#ifdef SYCL_BACKEND_OPENCL
#include <algorithm>
#include <dlfcn.h>
#if __has_include(<sycl/backend/opencl.hpp>)
#include <sycl/backend/opencl.hpp>
#endif

// The runtime has opened the loader by now, so the probe need not be linked with it.
#define CL(FUNCTION) reinterpret_cast<decltype(&FUNCTION)>(dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #FUNCTION))

constexpr sycl::backend opencl = sycl::backend::opencl;

template <class Handle, class List> int placeIn(Handle handle, List list) {
  cl_uint count = 0;
  list(0, nullptr, &count);
  std::vector<Handle> all(count);
  list(count, all.data(), nullptr);
  auto found = std::find(all.begin(), all.end(), handle);
  return found == all.end() ? -1 : int(found - all.begin());
}

// Where OpenCL lists the same platform and device. Names would not tell two alike apart.
inline Json openclPlace(Scope &scope) {
  cl_platform_id platform = sycl::get_native<opencl>(scope.platform);
  if (scope.deviceIndex < 0) return toJson(placeIn(platform, CL(clGetPlatformIDs)));
  auto listDevices = [&](cl_uint room, cl_device_id *devices, cl_uint *count) {
    CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, room, devices, count);
  };
  return toJson(placeIn(sycl::get_native<opencl>(scope.device()), listDevices));
}

inline void require(cl_int status, const std::string &function) {
  if (status != CL_SUCCESS) throw std::runtime_error(function + " gave " + std::to_string(status));
}

inline KernelOnDevice interopKernel(Scope &scope, const char *name) {
  static std::map<Scope *, cl_program> programs;
  const char *source = "kernel void plain(global int *out, int value) { *out = value; }\n"
                       "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void sized(global int *out) { *out = 0; }";
  cl_int status;
  if (!programs.count(&scope)) {
    cl_context context = sycl::get_native<opencl>(scope.context());
    cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, nullptr, &status);
    require(status, "clCreateProgramWithSource");
    require(CL(clBuildProgram)(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
    programs[&scope] = program;
  }
  cl_kernel kernel = CL(clCreateKernel)(programs[&scope], name, &status);
  require(status, "clCreateKernel");
  return {sycl::make_kernel<opencl>(kernel, scope.context()), scope.device()};
}

// The kernel with a device of its platform that it was not built for.
inline KernelOnDevice foreignKernel(Scope &scope) {
  sycl::device sibling = scope.platform.get_devices().at(scope.deviceIndex == 0 ? 1 : 0);
  return {scope.get<KernelOnDevice>("interop-kernel").kernel, sibling};
}

// Asks OpenCL itself about a kernel. The arguments after the query's name come before the usual three.
#define KERNEL_QUERY(TYPE, FUNCTION, QUERY, ...)                                                         \
  questions["opencl(" #QUERY ")"] = [](const Object &one) {                                              \
    const auto &[kernel, device] = std::get<KernelOnDevice>(one);                                        \
    TYPE value = 0;                                                                                      \
    require(CL(FUNCTION)(sycl::get_native<opencl>(kernel), sycl::get_native<opencl>(device), QUERY,      \
                         ##__VA_ARGS__, sizeof value, &value, nullptr), #FUNCTION);                      \
    return toJson(value);                                                                                \
  }

inline bool isOpencl(sycl::backend backend) { return backend == opencl; }

inline void defineInteropKernels() {
  OBJECT("interop-kernel", interopKernel(scope, "plain"));
  OBJECT("sized-interop-kernel", interopKernel(scope, "sized"));
  OBJECT("foreign-kernel", foreignKernel(scope));
  KERNEL_QUERY(std::size_t, clGetKernelWorkGroupInfo, CL_KERNEL_WORK_GROUP_SIZE);
  KERNEL_QUERY(std::size_t, clGetKernelWorkGroupInfo, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  KERNEL_QUERY(cl_ulong, clGetKernelWorkGroupInfo, CL_KERNEL_PRIVATE_MEM_SIZE);
#ifdef CL_VERSION_2_1
  KERNEL_QUERY(std::size_t, clGetKernelSubGroupInfo, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, nullptr);
  KERNEL_QUERY(std::size_t, clGetKernelSubGroupInfo, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, nullptr);
#endif
}
#else
inline Json openclPlace(Scope &) { return "-1"; }
inline bool isOpencl(sycl::backend) { return false; }
inline void defineInteropKernels() {}
#endif
