/*
 * A vendor's driver in miniature: one device, with queries, types and entry points that only a user's schema describes.
 * It needs no other driver, so it can be built for any target. With -DFAULTY, a widget has too few teeth.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <string.h>

#ifdef FAULTY
#define TEETH 2
#else
#define TEETH 8
#endif

typedef struct {
  cl_uint teeth;
  cl_ulong serial;
  char maker[12];
} cl_widget_acme;

static cl_icd_dispatch table;
static struct {
  cl_icd_dispatch *table;
} platform = {&table}, device = {&table};

static cl_int answer(const void *value, size_t length, size_t size, void *buffer, size_t *reported) {
  if (buffer && size < length) return CL_INVALID_VALUE;
  if (buffer) memcpy(buffer, value, length);
  if (reported) *reported = length;
  return CL_SUCCESS;
}

#define TEXT(text) return answer(text, sizeof text, size, buffer, reported)
#define VALUE(type, value) return answer(&(type){value}, sizeof(type), size, buffer, reported)

static cl_int platform_info(cl_platform_id id, cl_uint name, size_t size, void *buffer, size_t *reported) {
  (void)id;
  switch (name) {
  case CL_PLATFORM_NAME: TEXT("Acme");
  case CL_PLATFORM_VERSION: TEXT("OpenCL 1.2 Acme");
  case CL_PLATFORM_EXTENSIONS: TEXT("cl_khr_icd");
  case CL_PLATFORM_ICD_SUFFIX_KHR: TEXT("ACME");
  }
  return CL_INVALID_VALUE;
}

static cl_int device_info(cl_device_id id, cl_uint name, size_t size, void *buffer, size_t *reported) {
  (void)id;
  switch (name) {
  case CL_DEVICE_NAME: TEXT("Acme One");
  case CL_DEVICE_VERSION: TEXT("OpenCL 1.2 Acme");
  case CL_DEVICE_EXTENSIONS: TEXT("cl_acme_widgets");
  case CL_DEVICE_TYPE: VALUE(cl_device_type, CL_DEVICE_TYPE_ACCELERATOR);
  case CL_DEVICE_COMPILER_AVAILABLE: VALUE(cl_bool, CL_FALSE);
  case 0x4F00: VALUE(cl_uint, TEETH);
  case 0x4F01: VALUE(cl_bitfield, 3);
  }
  return CL_INVALID_VALUE;
}

static cl_int widget_info(cl_device_id id, cl_uint name, size_t size, void *buffer, size_t *reported) {
  static const cl_widget_acme widgets[] = {{TEETH, 1ull << 40, "Acme"}, {9, 7, "Ajax"}};
  if (id != (cl_device_id)&device) return CL_INVALID_DEVICE;
  switch (name) {
  case 0x4F11: return answer(widgets, sizeof widgets, size, buffer, reported);
  case 0x4F12: VALUE(cl_ushort, TEETH << 12);
  case 0x4F13: VALUE(cl_char, TEETH - 4);
  case 0x4F14: VALUE(intptr_t, TEETH - 4);
  case 0x4F15: {
    /* Its padding keeps what the caller's buffer held. */
    struct {
      cl_uchar slot;
      cl_device_id owner;
    } mount = {0};
    if (buffer && size >= sizeof mount) memcpy(&mount, buffer, sizeof mount);
    mount.slot = 3;
    mount.owner = id;
    return answer(&mount, sizeof mount, size, buffer, reported);
  }
  }
  return CL_INVALID_VALUE;
}

/* No function of OpenCL has this prototype. */
static cl_int gear_info(cl_device_id id, cl_int gear, cl_ulong load, cl_uint name, size_t size, void *buffer,
                        size_t *reported) {
  if (id != (cl_device_id)&device) return CL_INVALID_DEVICE;
  if (name == 0x4F20) VALUE(cl_ulong, load + (cl_ulong)(gear * TEETH));
  return CL_INVALID_VALUE;
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count) {
  (void)id;
  if (!(type & CL_DEVICE_TYPE_ACCELERATOR)) return CL_DEVICE_NOT_FOUND;
  if (room) *list = (cl_device_id)&device;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static void *find_for_platform(cl_platform_id id, const char *name) {
  (void)id;
  if (!strcmp(name, "clGetWidgetInfoACME")) return widget_info;
  return strcmp(name, "clGetGearInfoACME") ? NULL : gear_info;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *list, cl_uint *count) {
  if (room) *list = (cl_platform_id)&platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static cl_icd_dispatch table = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = list_devices,
    .clGetDeviceInfo = device_info,
    .clGetExtensionFunctionAddressForPlatform = find_for_platform,
};

void *clGetExtensionFunctionAddress(const char *name) {
  if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return list_platforms;
  return strcmp(name, "clGetPlatformInfo") ? NULL : platform_info;
}
