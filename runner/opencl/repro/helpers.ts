/** The small C functions that a reproducer may need. It gets those that it names. */
import { identifiersIn } from './c-text.ts';

const MACROS: Record<string, string> = {
  QUIT: '#define QUIT(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))',
  CHECK: String.raw`#define CHECK(call) do { cl_int e = (call); if (e) QUIT(2, "Cannot tell: error %d, line %d.\n", e, __LINE__); } while (0)`,
};

const HELPERS: Record<string, string> = {
  platform_text: String.raw`static char *platform_text(cl_platform_id platform, cl_uint query) {
  char *text = calloc(1, 1024);
  clGetPlatformInfo(platform, query, 1023, text, NULL);
  for (char *c = text; *c; c++) if (*c < ' ' || *c > '~') *c = '?';
  return text;
}`,

  filled: String.raw`// A buffer in which unwritten bytes show, with a NUL behind it.
static void *filled(size_t size) { return memset(calloc(1, size + 256), 0xA5, size); }`,

  guarded: String.raw`// A buffer of one repeated byte, which goes on for 256 bytes on either side.
static unsigned char *guarded(size_t size, int fill) {
  return (unsigned char *)memset(malloc(size + 512), fill, size + 512) + 256;
}`,

  overrun: String.raw`// How many bytes of a guarded buffer have changed, outside of those that the driver was offered.
static size_t overrun(const unsigned char *buffer, size_t size, size_t offered, int fill) {
  size_t changed = 0;
  for (size_t i = 1; i <= 256; i++) changed += *(buffer - i) != fill;
  for (size_t i = offered; i < size + 256; i++) changed += buffer[i] != fill;
  return changed;
}`,

  escaped: String.raw`static char *escaped(const char *text) {
  char *copy = calloc(text ? strlen(text) + 1 : 1, 4), *end = copy;
  for (; text && *text; text++) end += sprintf(end, *text >= ' ' && *text <= '~' ? "%c" : "\\x%02x", *text & 0xFF);
  return copy;
}`,

  has_words: String.raw`// Whether each of the words is in the list. Words are separated by any of the gaps.
static int has_words(const char *list, const char *words, const char *gaps) {
  words += strspn(words, gaps);
  size_t length = strcspn(words, gaps);
  for (const char *at = list; *(at += strspn(at, gaps)); at += strcspn(at, gaps))
    if (strcspn(at, gaps) == length && !strncmp(at, words, length)) return has_words(list, words + length, gaps);
  return length == 0;
}`,

  checksum: String.raw`// FNV-1a, by which a long answer is known again.
static cl_uint checksum(const void *bytes, size_t size) {
  cl_uint sum = 2166136261u;
  for (size_t i = 0; i < size; i++) sum = (sum ^ ((const unsigned char *)bytes)[i]) * 16777619u;
  return sum;
}`,

  now: String.raw`static cl_ulong now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ULL + time.tv_nsec;
}`,

  driver_function: String.raw`// The driver's own function, with no loader in between. A table that starts with CL_ICD2_TAG_KHR has none.
static void *driver_function(cl_platform_id platform, int slot, const char *name) {
  void **table = *(void ***)platform;
  if ((cl_uint)(size_t)table[0] != 0x434C3331) return table[slot];
  void *(*find)(void *, const char *) =
      clGetExtensionFunctionAddressForPlatform(platform, "clIcdGetFunctionAddressForPlatformKHR");
  return find ? find(platform, name) : NULL;
}`,

  died: String.raw`static void died(int number) {
  QUIT(1, "  actual:   %s\nThe fault is present.\n", number == SIGSEGV ? "Segmentation fault" : "it does not return");
}`,
};

export const HELPER_NAMES = Object.keys(HELPERS);

/** What the helper `checksum` gives for these bytes. */
export function checksumOf(bytes: Buffer): number {
  return bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619) >>> 0, 2166136261);
}

export function helpersFor(code: string): string[] {
  const names = new Set(identifiersIn(code));
  const named = (table: Record<string, string>): string[] =>
    Object.entries(table).flatMap(([name, helper]) => (names.has(name) ? helper : []));
  return [named(MACROS).join('\n'), ...named(HELPERS)];
}

const HEADERS: Record<string, RegExp> = {
  'dlfcn.h': /^dlsym$/,
  'malloc.h': /^mallopt$/,
  'process.h': /^_beginthread$/,
  'pthread.h': /^pthread_/,
  'signal.h': /^signal$/,
  'stdint.h': /^intptr_t$/,
  'stdio.h': /^printf$/,
  'stdlib.h': /^_Exit$/,
  'string.h': /^(str|mem)[a-z]+$/,
  'time.h': /^clock_gettime$/,
  'unistd.h': /^(alarm|usleep|sleep)$/,
  'windows.h': /^GetProcAddress$/,
};

export function includesFor(code: string): string[] {
  const names = identifiersIn(code);
  return Object.entries(HEADERS).flatMap(([header, pattern]) =>
    names.some((name) => pattern.test(name)) ? `#include <${header}>` : [],
  );
}
