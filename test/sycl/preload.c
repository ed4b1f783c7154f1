/* Preloaded under the real libsycl, it changes what the Unified Runtime answers.
   PRELOAD_BACKEND: report Level Zero as the backend. PRELOAD_EXIT, PRELOAD_HANG: do so when asked for max_samplers.
   PRELOAD_MICROSECONDS: count a command's times in microseconds. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <ur_api.h>

#define REAL(NAME) ((__typeof__(&NAME))dlsym(RTLD_NEXT, #NAME))

ur_result_t urAdapterGetInfo(ur_adapter_handle_t adapter, ur_adapter_info_t name, size_t size, void *value, size_t *needed) {
  ur_result_t result = REAL(urAdapterGetInfo)(adapter, name, size, value, needed);
  if (value && name == UR_ADAPTER_INFO_BACKEND && getenv("PRELOAD_BACKEND")) *(ur_backend_t *)value = UR_BACKEND_LEVEL_ZERO;
  return result;
}

ur_result_t urPlatformGetInfo(ur_platform_handle_t platform, ur_platform_info_t name, size_t size, void *value, size_t *needed) {
  ur_result_t result = REAL(urPlatformGetInfo)(platform, name, size, value, needed);
  if (value && name == UR_PLATFORM_INFO_BACKEND && getenv("PRELOAD_BACKEND")) *(ur_backend_t *)value = UR_BACKEND_LEVEL_ZERO;
  return result;
}

ur_result_t urDeviceGetInfo(ur_device_handle_t device, ur_device_info_t name, size_t size, void *value, size_t *needed) {
  if (name == UR_DEVICE_INFO_MAX_SAMPLERS && getenv("PRELOAD_EXIT")) {
    fputs("last words\n", stderr);
    _exit(0);
  }
  if (name == UR_DEVICE_INFO_MAX_SAMPLERS && getenv("PRELOAD_HANG")) pause();
  return REAL(urDeviceGetInfo)(device, name, size, value, needed);
}

ur_result_t urEventGetProfilingInfo(ur_event_handle_t event, ur_profiling_info_t name, size_t size, void *value, size_t *needed) {
  ur_result_t result = REAL(urEventGetProfilingInfo)(event, name, size, value, needed);
  if (value && getenv("PRELOAD_MICROSECONDS")) *(uint64_t *)value /= 1000;
  return result;
}
