/* What a thread needs to carry out orders: registers, replies, memory to lend, and other threads. */
enum { LOCALS = 48, CALLBACK_ARGUMENTS = 44, MOST_ITEMS = 32, MOST_THREADS = 8, ALIGNMENT = 16, LEAST_GUARD = 256 };

typedef struct {
  uint64_t locals[LOCALS];
  Queue replies;
  char *pool, *arena_end, *guarded;
  size_t pool_left, arena_size, guarded_size;
  char fill;
} Thread;

typedef struct Callback {
  struct Callback *self; /* A native kernel is given a copy of this field alone. */
  const char *list;
  uint64_t runs;
  int has_run;
  Thread thread;
} Callback;

typedef struct {
  Thread *thread;
  const char *order;
} Errand;

static Thread main_thread;
static void run_list(Thread *thread, const char *list);
static const char *carry_out(Thread *thread, const char *text);

static uint64_t *register_at(Thread *thread, uint64_t number) {
  static uint64_t *pages[1 << 14];
  if (number < LOCALS) return &thread->locals[number];
  if (number >> 26) give_up("out of registers");
  if (!pages[number >> 12]) pages[number >> 12] = checked(calloc(1 << 12, sizeof(uint64_t)));
  return &pages[number >> 12][number & 0xfff];
}

static void reply_word(Thread *thread, uint64_t word) {
  char text[17], *at = text + sizeof text;
  do *--at = "0123456789abcdef"[word & 15];
  while (word >>= 4);
  *--at = ' ';
  append(&thread->replies, at, (size_t)(text + sizeof text - at));
}

static void reply_bytes(Thread *thread, const char *start, const char *bytes, size_t size) {
  append(&thread->replies, start, strlen(start));
  for (size_t at = 0; at < size; at++) {
    char pair[2] = {"0123456789abcdef"[bytes[at] >> 4 & 15], "0123456789abcdef"[bytes[at] & 15]};
    append(&thread->replies, pair, 2);
  }
}

static size_t rounded_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static char *lend(Thread *thread, size_t size) {
  size_t needed = rounded_up(size, ALIGNMENT) + LEAST_GUARD;
  if (needed > thread->pool_left) thread->pool = map_fenced(thread->pool_left = rounded_up(needed, 16 * PAGE));
  thread->pool_left -= needed;
  return (thread->pool += needed) - needed;
}

static char *guard(Thread *thread, size_t size, size_t room, char fill) {
  size_t span = ALIGNMENT + rounded_up(size > room ? size : room, ALIGNMENT) + LEAST_GUARD;
  if (span > thread->arena_size) {
    thread->arena_size = rounded_up(span, PAGE);
    thread->arena_end = map_fenced(thread->arena_size) + thread->arena_size;
  }
  memset(thread->arena_end - span, thread->fill = fill, span);
  thread->guarded_size = size;
  return thread->guarded = thread->arena_end - span + ALIGNMENT;
}

static uint64_t count_damage(Thread *thread) {
  uint64_t count = 0;
  for (char *at = thread->guarded - ALIGNMENT; at < thread->guarded; at++) count += *at != thread->fill;
  for (char *at = thread->guarded + thread->guarded_size; at < thread->arena_end; at++) count += *at != thread->fill;
  return count;
}

static void called_back(void *data, void *first, uint64_t second) {
  Callback *callback;
  memcpy(&callback, data, sizeof callback);
  lock();
  int is_first = !callback->runs++;
  journal->is_in_callback += (uint32_t)is_first;
  unlock();
  if (!is_first) return;
  callback->thread.locals[CALLBACK_ARGUMENTS] = (uintptr_t)first;
  callback->thread.locals[CALLBACK_ARGUMENTS + 1] = second;
  run_list(&callback->thread, callback->list);
  lock();
  callback->has_run = 1;
  journal->is_in_callback--;
  unlock();
}

static void API callback_1(void *data) { called_back(data, data, 0); }
static void API callback_2(void *first, void *data) { called_back(data, first, 0); }
static void API callback_3(void *first, int32_t second, void *data) { called_back(data, first, (uint32_t)second); }
static void API callback_4(void *first, uint32_t second, void *third, void *data) {
  (void)third, called_back(data, first, second);
}

/* Once a callback has begun, it is waited for however long it takes, so that a hang in it is seen. */
static void await_callback(Thread *thread, Callback *callback, uint64_t milliseconds) {
  uint64_t end = nanoseconds() + milliseconds * 1000000;
  lock();
  while (!callback->has_run && (callback->runs || nanoseconds() < end)) {
    unlock();
    nap();
    lock();
  }
  reply_word(thread, callback->runs);
  reply_word(thread, 0);
  if (callback->has_run) append(&thread->replies, callback->thread.replies.bytes, callback->thread.replies.end);
  unlock();
}

static THREAD_FUNCTION run_errand(void *errand) {
  carry_out(((Errand *)errand)->thread, ((Errand *)errand)->order);
  return 0;
}

static void call_together(Thread *thread, const char *calls) {
  Errand errands[MOST_THREADS];
  ThreadHandle threads[MOST_THREADS];
  int count = 0;
  for (; *calls && count < MOST_THREADS; calls += strcspn(calls, ";") + 1, count++) {
    errands[count] = (Errand){thread, calls};
    threads[count] = start_thread(run_errand, &errands[count]);
  }
  while (count--) join_thread(threads[count]);
}

/* The C library's functions, with OpenCL's calling convention and on every system. */
static void *API own_aligned_alloc(size_t alignment, size_t size) { return allocate_aligned(alignment, size); }
static void API own_free(void *memory) { free_aligned(memory); }
static void API own_memset(void *memory, int32_t fill, size_t size) { memset(memory, fill, size); }
static void API own_memcpy(void *to, void *from, size_t size) { memcpy(to, from, size); }
static int32_t API own_memcmp(void *left, void *right, size_t size) { return memcmp(left, right, size); }
static void API own_resident_bytes(uint64_t *bytes) { *bytes = resident_bytes(); }
static void API own_usleep(uint32_t microseconds) {
  for (uint64_t end = nanoseconds() + microseconds * (uint64_t)1000; nanoseconds() < end;) nap();
}

static uintptr_t find(void *library, const char *name) {
#define OWN(function)                                                                                                  \
  if (!strcmp(name, #function)) return (uintptr_t)own_##function;
  OWN(aligned_alloc)
  OWN(free)
  OWN(memset)
  OWN(memcpy)
  OWN(memcmp)
  OWN(usleep)
  OWN(resident_bytes)
  return (uintptr_t)find_symbol(library, name);
}
