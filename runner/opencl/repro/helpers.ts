/** The small C functions that an OpenCL reproducer may need. It gets those that it names. */

export const HELPERS: Record<string, string> = {
  CHECK: String.raw`#define CHECK(call) do { cl_int e = call; if (e) return printf("Error %d. ", e), cannot_tell(#call " failed"); } while (0)`,
  platform: 'static cl_platform_id platform;',
  devices: 'static cl_device_id devices[256];',
  device: 'static cl_device_id device;',

  escaped: String.raw`static char *escaped(const char *text) {
  char *copy = calloc(text ? strlen(text) + 1 : 1, 4), *end = copy;
  for (; text && *text; text++) end += sprintf(end, *text >= ' ' && *text <= '~' ? "%c" : "\\x%02x", *text & 0xFF);
  return copy;
}`,

  platform_text: `static char *platform_text(cl_platform_id id, cl_uint name) {
  char *text = calloc(1, 65536);
  clGetPlatformInfo(id, name, 65535, text, NULL);
  return text;
}`,

  device_text: `static char *device_text(cl_device_id id, cl_uint name) {
  char *text = calloc(1, 65536);
  clGetDeviceInfo(id, name, 65535, text, NULL);
  return text;
}`,

  version_in: `// 120 for "OpenCL 1.2".
static int version_in(const char *text) {
  int major = 0, minor = 0;
  sscanf(text + strcspn(text, "0123456789"), "%d.%d", &major, &minor);
  return 100 * major + 10 * minor;
}`,

  has_words: String.raw`// Whether each of the words is in the list.
static int has_words(const char *list, const char *words) {
  const char *gaps = " \t\n;";
  words += strspn(words, gaps);
  size_t length = strcspn(words, gaps);
  for (const char *at = list; *(at += strspn(at, gaps)); at += strcspn(at, gaps))
    if (strcspn(at, gaps) == length && !strncmp(at, words, length)) return has_words(list, words + length);
  return length == 0;
}`,

  filled: `// A buffer in which unwritten bytes show, with a NUL behind it.
static void *filled(size_t size) { return memset(calloc(1, size + 256), 0xA5, size); }`,

  guarded: `// A buffer of one repeated byte, which goes on for 256 bytes on either side.
static unsigned char *guarded(size_t size, int fill) {
  return (unsigned char *)memset(malloc(size + 512), fill, size + 512) + 256;
}`,

  overrun: `// How many bytes of a guarded buffer have changed, outside of those that the driver was offered.
static size_t overrun(const unsigned char *buffer, size_t size, size_t offered, int fill) {
  size_t changed = 0;
  for (size_t i = 1; i <= 256; i++) changed += *(buffer - i) != fill;
  for (size_t i = offered; i < size + 256; i++) changed += buffer[i] != fill;
  return changed;
}`,

  checksum: `// FNV-1a, by which a long answer is known again.
static cl_uint checksum(const void *bytes, size_t size) {
  cl_uint sum = 2166136261u;
  for (size_t i = 0; i < size; i++) sum = (sum ^ ((const unsigned char *)bytes)[i]) * 16777619u;
  return sum;
}`,

  poison_heap: `// So that memory which the driver never sets is not zero by luck.
#ifdef __GLIBC__
#include <malloc.h>
#define poison_heap() mallopt(M_PERTURB, 0x5A)
#else
#define poison_heap() (void)0
#endif`,

  driver_function: `// The driver's own function, with no loader in between. A table that starts with CL_ICD2_TAG_KHR has none.
static void *driver_function(cl_platform_id id, int slot, const char *name) {
  void **table = *(void ***)id;
  if ((cl_uint)(size_t)table[0] != 0x434C3331) return table[slot];
  void *(*find)(void *, const char *) =
      clGetExtensionFunctionAddressForPlatform(id, "clIcdGetFunctionAddressForPlatformKHR");
  return find ? find(id, name) : NULL;
}`,
};

export const HEADERS: Record<string, RegExp> = {
  'dlfcn.h': /^dlsym$/,
  'pthread.h': /^pthread_/,
  'stdint.h': /^intptr_t$/,
  'windows.h': /^GetProcAddress$/,
};

/** What the helper `checksum` gives for these bytes. */
export function checksumOf(bytes: Buffer): number {
  return bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619) >>> 0, 2166136261);
}
