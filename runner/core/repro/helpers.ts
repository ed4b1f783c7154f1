/** The small functions that any reproducer may need, in what C and C++ share. A program gets those that it names. */

export const HELPERS: Record<string, string> = {
  GONE: 'enum { GONE, PRESENT, UNKNOWN };',
  EXPECT: String.raw`#define EXPECT(what, condition) (printf("%s\n  expected: %s\n", what, #condition), !!(condition))`,
  REQUIRE: '#define REQUIRE(condition) if (!(condition)) return cannot_tell("it needs " #condition)',
  TRY: String.raw`#define TRY(claim, attempt) puts("\n" #attempt), outcomes[(claim) ? attempt : cannot_tell("it needs " #claim)]++`,

  cannot_tell: String.raw`static int cannot_tell(const char *reason) {
  printf("Cannot tell: %s.\n", reason);
  return UNKNOWN;
}`,

  finish: String.raw`static void finish(int outcome) {
  if (outcome != UNKNOWN) puts(outcome == GONE ? "The fault is gone." : "The fault is present.");
  fflush(stdout);
  _Exit(outcome);
}`,

  died: String.raw`static void died(int number) {
  printf("  actual:   %s\n", number == SIGSEGV ? "Segmentation fault" : "it does not return");
  finish(PRESENT);
}`,

  catch_crashes: `#ifdef _WIN32
static void catch_crashes(void) { signal(SIGSEGV, died), signal(SIGILL, died), signal(SIGFPE, died), signal(SIGABRT, died); }
#else
static struct sigaction on_crash;

// A sanitizer has set its handler by now, and keeps it.
__attribute__((constructor)) static void choose_handler(void) {
  static char spare[1 << 16];
  stack_t stack = {.ss_sp = spare, .ss_flags = 0, .ss_size = sizeof spare};
  sigaction(SIGSEGV, NULL, &on_crash);
  if (on_crash.sa_handler != SIG_DFL) return;
  sigaltstack(&stack, NULL);
  on_crash.sa_handler = died;
  on_crash.sa_flags = SA_ONSTACK;
}

static void catch_crashes(void) {
  int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &on_crash, NULL);
}
#endif`,

  set_deadline: `// 0 takes the deadline away.
#ifdef _WIN32
#include <process.h>
static volatile unsigned seconds_left;
static void count_down(void *unused) {
  (void)unused;
  while (seconds_left > 1) seconds_left--, sleep(1);
  if (seconds_left) died(0);
}
static void set_deadline(unsigned seconds) { seconds_left = seconds + !!seconds, _beginthread(count_down, 0, NULL); }
#else
static void set_deadline(unsigned seconds) { signal(SIGALRM, died), alarm(seconds); }
#endif`,
};

/** The headers that a program needs if one of its names matches. */
export const HEADERS: Record<string, RegExp> = {
  'signal.h': /^signal$/,
  'stdio.h': /^printf$/,
  'stdlib.h': /^_Exit$/,
  'string.h': /^(strcmp|strcspn|strstr|strlen|mem(set|cmp|cpy))$/,
  'unistd.h': /^(alarm|usleep)$/,
};
