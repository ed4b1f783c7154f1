/** The C functions that a reproducer may need. It gets those that it names. */

export const HELPERS: Record<string, string> = {
  died: String.raw`static void died(int signal_number) {
  printf("  actual:   %s\nThe fault is present.\n", signal_number == SIGALRM ? "it hangs" : strsignal(signal_number));
  fflush(stdout);
  _exit(1);
}

static int calling;

static void exited(void) {
  if (calling) died(SIGTERM);
}

/* Called before a call that may not come back. */
static void watch(const char *call) {
  printf("%s\n  expected: it returns\n", call);
  fflush(stdout);
  for (int *each = (int[]){SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM, 0}; *each; each++) signal(*each, died);
  atexit(exited);
  calling = 1;
  alarm(20);
}

static int survived(void) {
  calling = 0;
  alarm(0);
  printf("  actual:   it returns\n");
  return 0;
}`,

  set_up: String.raw`static void set_up(const char *call, int succeeded) {
  if (succeeded) return;
  printf("%s failed, so the fault could not be looked for.\n", call);
  exit(2);
}`,

  prepare: String.raw`#define UNWRITTEN ((size_t)-1)
enum { GUARD = 256 };
struct answer { int status; size_t size, capacity, span; unsigned char *bytes, fill; };

/* A filled buffer between guard bytes, with room for a driver that writes all the data anyway. */
static struct answer prepare(size_t capacity, size_t data_size, unsigned char fill) {
  struct answer answer = {0, UNWRITTEN, capacity, (capacity > data_size ? capacity : data_size) + GUARD, NULL, fill};
  answer.bytes = (unsigned char *)memset(malloc(GUARD + answer.span), fill, GUARD + answer.span) + GUARD;
  return answer;
}`,

  overrun: String.raw`static long long overrun(struct answer answer) {
  long long changed = 0;
  for (long at = -GUARD; at < (long)answer.span; at++)
    changed += (at < 0 || at >= (long)answer.capacity) && answer.bytes[at] != answer.fill;
  return changed;
}`,

  unwritten: String.raw`static long long unwritten(struct answer one, struct answer other) {
  long long kept = 0;
  for (size_t at = 0; at < one.capacity; at++) kept += one.bytes[at] == one.fill && other.bytes[at] == other.fill;
  return kept;
}`,

  integer: String.raw`static unsigned long long integer(const unsigned char *bytes, size_t width) {
  unsigned long long value = 0;
  memcpy(&value, bytes, width < sizeof value ? width : sizeof value);
  return value;
}`,

  render: String.raw`static struct { char *start; size_t extent; const char *name; } names[4096];
static int name_count;

static void name(void *start, size_t extent, const char *text) {
  names[name_count].start = start, names[name_count].extent = extent, names[name_count++].name = text;
}

/* Writes elements as text. Each field of the layout is a letter and a width in bytes. */
static const char *render(const unsigned char *bytes, size_t size, const char *layout) {
  char *text, *next = (char *)layout;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  for (size_t at = 0, width; at < size; at += width) {
    if (!*next) next = (char *)layout;
    char form = *next;
    width = strtoul(next + 1, &next, 10);
    if (width == 0 || width > size - at) width = size - at;
    unsigned long long word = integer(bytes + at, width);
    char *address = (char *)(uintptr_t)word;
    int known = 0;
    while (known < name_count && !(address >= names[known].start && address < names[known].start + names[known].extent)) known++;
    if (at > 0) fputs(", ", out);
    if (form == 't') fprintf(out, "\"%.*s\"", (int)width, bytes + at);
    else if (form == 's') fprintf(out, "\"%s\"", word ? address : "");
    else if (form == 'b') for (size_t byte = 0; byte < width; byte++) fprintf(out, "%02x", bytes[at + byte]);
    else if (form == 'd') fprintf(out, "%llu", word);
    else if (form != 'x' && word && known < name_count)
      fprintf(out, address == names[known].start ? "%s" : "%s+%td", names[known].name, address - names[known].start);
    else if (form == 'h') fputs(word ? "unknown-address" : "NULL", out);
    else fprintf(out, "0x%llX", word);
  }
  fclose(out);
  return text;
}`,

  see_number: String.raw`static int see_number(const char *what, const char *expected, long long actual, int is_faulty) {
  printf("%s\n  expected: %s\n  actual:   %lld\n", what, expected, actual);
  return is_faulty;
}`,

  see_text: String.raw`static int see_text(const char *what, const char *expected, const char *actual, int is_faulty) {
  printf("%s\n  expected: %s\n  actual:   ", what, expected);
  for (; *actual; actual++) putchar(*actual >= ' ' && *actual <= '~' ? *actual : '.');
  putchar('\n');
  return is_faulty;
}`,

  find_platform: String.raw`/* The platform whose index is given, else the one with this name (and version, if there are several). */
static void *find_platform(const char *index, const char *wanted_name, const char *wanted_version) {
  void *all[256], *found = NULL;
  uint32_t count = 0;
  if (clGetPlatformIDs(256, all, &count) != 0) count = 0;
  if (index || count == 1) return (uint32_t)atoi(index ? index : "0") < count ? all[atoi(index ? index : "0")] : NULL;
  for (uint32_t each = 0; each < count && each < 256; each++) {
    char text[4096] = "", version[4096] = "";
    clGetPlatformInfo(all[each], 0x0902 /* CL_PLATFORM_NAME */, sizeof text - 1, text, NULL);
    clGetPlatformInfo(all[each], 0x0901 /* CL_PLATFORM_VERSION */, sizeof version - 1, version, NULL);
    if (strstr(text, wanted_name) && (!found || !strcmp(version, wanted_version))) found = all[each];
  }
  return found;
}`,
};

/** A helper is wanted when code calls one of the functions that it defines. */
export function helpersFor(code: string): string[] {
  const isCalledIn = (text: string, helper: string): boolean =>
    [...helper.matchAll(/^static [^(={]*?(\w+)\(/gm)].some(([, name]) =>
      new RegExp(`\\b${name}\\(`).test(text),
    );
  // A helper calls only those before it.
  return Object.values(HELPERS).reduceRight<string[]>(
    (wanted, helper) => (isCalledIn([code, ...wanted].join('\n'), helper) ? [helper, ...wanted] : wanted),
    [],
  );
}
