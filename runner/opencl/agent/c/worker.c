/*
 * A worker loads the driver, and answers each line of orders with a line of replies.
 * An order is a letter, its items, each after a space, and a semicolon. Numbers are hexadecimal.
 * An item is a number, a register (rNUMBER, then perhaps >SHIFT and +OFFSET), or bytes (:DIGITS).
 */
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
static const char *carry_out(Thread *thread, const char *order);

static uint64_t *register_at(Thread *thread, uint64_t number) {
  static uint64_t *pages[1 << 14];
  if (number < LOCALS) return &thread->locals[number];
  if (number >> 26) give_up("out of registers");
  if (!pages[number >> 12]) pages[number >> 12] = checked(calloc(1 << 12, sizeof(uint64_t)));
  return &pages[number >> 12][number & 0xfff];
}

static int digit(char letter) { return letter >= '0' && letter <= '9' ? letter - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1; }

static uint64_t parse_number(const char **at) {
  uint64_t number = 0;
  for (; digit(**at) >= 0; ++*at) number = number << 4 | (uint64_t)digit(**at);
  return number;
}

static char *parse_bytes(const char **at, size_t *size) {
  for (*size = 0; digit((*at)[2 * *size]) >= 0 && digit((*at)[2 * *size + 1]) >= 0;) ++*size;
  char *bytes = checked(calloc(*size + 1, 1));
  for (size_t index = 0; index < *size; index++, *at += 2) bytes[index] = (char)(digit(**at) << 4 | digit((*at)[1]));
  return bytes;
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
  lock(), callback->has_run = 1, journal->is_in_callback--, unlock();
}

static void API callback_1(void *data) { called_back(data, data, 0); }
static void API callback_2(void *first, void *data) { called_back(data, first, 0); }
static void API callback_3(void *first, int32_t second, void *data) { called_back(data, first, (uint32_t)second); }
static void API callback_4(void *first, uint32_t second, void *third, void *data) { (void)third, called_back(data, first, second); }

/* Once a callback has begun, it is waited for however long it takes, so that a hang in it is seen. */
static void await_callback(Thread *thread, Callback *callback, uint64_t milliseconds) {
  uint64_t end = nanoseconds() + milliseconds * 1000000;
  for (lock(); !callback->has_run && (callback->runs || nanoseconds() < end); lock()) unlock(), nap();
  reply_word(thread, callback->runs), reply_word(thread, 0);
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

static uintptr_t find(void *library, const char *name) {
#define OWN(function) if (!strcmp(name, #function)) return (uintptr_t)own_##function;
  OWN(aligned_alloc) OWN(free) OWN(memset) OWN(memcpy) OWN(memcmp)
  return (uintptr_t)find_symbol(library, name);
}

/* Gives the order that comes next. */
static const char *carry_out(Thread *thread, const char *order) {
  uint64_t item[MOST_ITEMS] = {0}, unused, *to = &unused;
  char *bytes = NULL;
  size_t size = 0;
  int count = 0;
  const char *at = order + 1, *reason = "";
  for (; *at == ' ' && count < MOST_ITEMS; count++) {
    if (*++at == ':' && !bytes) at++, bytes = parse_bytes(&at, &size);
    else if (*at != 'r') item[count] = parse_number(&at);
    else {
      uint64_t *held = (at++, register_at(thread, parse_number(&at)));
      if (!count) to = held;
      item[count] = *held;
      if (*at == '>') at++, item[count] >>= parse_number(&at) & 63;
      if (*at == '+') at++, item[count] += parse_number(&at);
    }
  }
  if (*at++ != ';') give_up("an order is malformed");
#define ADDRESS(index) ((char *)(uintptr_t)item[index])
#define LOW_BYTES(word, width) ((char *)&(word) + (is_big_endian() ? 8 - (width) : 0))
  switch (*order) {
  case '=': *to = item[1]; break;
  case '?':
    if (item[2] == 2 ? item[1] > item[3] : (item[1] == item[3]) == !item[2])
      for (const char *end; item[0]-- && (end = strchr(at, ';'));) at = end + 1;
    break;
  case 'D': *to = (uintptr_t)bytes, bytes = NULL; break;
  case 'R': memcpy(thread->locals, item + 1, (size_t)(count - 1) * sizeof *item), run_list(thread, ADDRESS(0)); break;
  case 'E': set_variable(bytes, bytes + strlen(bytes) + 1); break;
  case 'L': *to = (uintptr_t)open_library(bytes, (int)item[1], &reason), reply_bytes(thread, " :", reason, strlen(reason)); break;
  case 'F': *to = find(ADDRESS(1), bytes); break;
  case 'M': *to = (uintptr_t)lend(thread, (size_t)item[1]); break;
  case 'G': *to = (uintptr_t)guard(thread, (size_t)item[1], (size_t)item[2], (char)item[3]); break;
  case 'X': *to = count_damage(thread); break;
  case 'P': memcpy(ADDRESS(0), bytes, size); break;
  case '<': memcpy(ADDRESS(0), LOW_BYTES(item[2], item[1]), (size_t)item[1]); break;
  case '>': *to = 0, memcpy(LOW_BYTES(*to, item[2]), ADDRESS(1), (size_t)item[2]); break;
  case 'C': *to = call(item[1], (uintptr_t)item[2], item + 3); break;
  case '&': call_together(thread, bytes); break;
  case 'K': *to = nanoseconds(); break;
  case 'N': if (thread == &main_thread) journal->call = (uint32_t)item[0], journal->data_size = (uint32_t)item[1]; break;
  case 'T': for (int index = 0; index < count; index++) reply_word(thread, item[index]); break;
  case 'B': reply_bytes(thread, " :", ADDRESS(0), (size_t)item[1]); break;
  case 'S':
    reply_bytes(thread, " :", "", 0);
    for (char **text = (char **)(uintptr_t)item[0]; (char *)(text + 1) <= ADDRESS(0) + item[1]; text++)
      if (*text) reply_bytes(thread, "", *text, strlen(*text) + 1);
    break;
  case 'H': {
    Callback *callback = checked(calloc(1, sizeof *callback));
    callback->self = callback, callback->list = ADDRESS(1);
    *register_at(thread, item[2]) = (uintptr_t)callback;
    *to = item[3] == 1 ? (uintptr_t)callback_1 : item[3] == 2 ? (uintptr_t)callback_2 : item[3] == 3 ? (uintptr_t)callback_3 : (uintptr_t)callback_4;
    break;
  }
  case 'W': await_callback(thread, (Callback *)(uintptr_t)item[0], item[1]); break;
  default: give_up("an order is unknown");
  }
  free(bytes);
  return at;
}

static void run_list(Thread *thread, const char *list) {
  while (*list) list = carry_out(thread, list);
}

static int write_all(intptr_t pipe, const char *bytes, size_t size) {
  for (long count; size; bytes += count, size -= (size_t)count) {
    if ((count = write_some(pipe, bytes, size)) == CLOSED) return 0;
    if (!count) nap();
  }
  return 1;
}

static void work(intptr_t orders, intptr_t replies) {
  static char chunk[PAGE];
  static Queue unread;
  for (long count; (count = read_some(orders, chunk, sizeof chunk)) != CLOSED;) {
    append(&unread, chunk, (size_t)count);
    for (char *end; (end = memchr(unread.bytes + unread.start, '\n', unread.end - unread.start));) {
      *end = 0;
      run_list(&main_thread, unread.bytes + unread.start);
      unread.start = (size_t)(end + 1 - unread.bytes);
      append(&main_thread.replies, "\n", 1);
      if (!write_all(replies, main_thread.replies.bytes, main_thread.replies.end)) _Exit(0);
      main_thread.replies.end = 0;
    }
  }
  exit(0);
}
