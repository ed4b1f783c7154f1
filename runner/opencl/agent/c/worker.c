/*
 * A worker loads the driver, and answers each line of orders with a line of replies.
 * An order is a letter, its items, each after a space, and a semicolon. Numbers are hexadecimal.
 * An item is a number, a register (rNUMBER, then perhaps >SHIFT and +OFFSET), or bytes (:DIGITS).
 */
enum { SET = '=', SKIP = '?', DEFINE = 'D', RUN = 'R', SET_VARIABLE = 'E', LOAD = 'L', FIND = 'F', LEND = 'M' };
enum { GUARD = 'G', DAMAGE = 'X', PUT = 'P', STORE = '<', FETCH = '>', CALL = 'C', TOGETHER = '&', AWAIT = 'W' };
enum { MAKE_CALLBACK = 'H', CLOCK = 'K', NOTE = 'N', TELL = 'T', READ = 'B', TEXTS = 'S' };

static int digit(char letter) {
  return letter >= '0' && letter <= '9' ? letter - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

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

typedef struct {
  uint64_t items[MOST_ITEMS];
  uint64_t *to; /* The register that the first item names. */
  int count;
  char *bytes;
  size_t size;
} Order;

/* Gives the order that comes next. */
static const char *parse_items(Thread *thread, const char *at, Order *order) {
  for (; *at == ' ' && order->count < MOST_ITEMS; order->count++) {
    uint64_t *item = &order->items[order->count];
    char kind = *++at;
    if (kind == ':' || kind == 'r') at++;
    if (kind == ':') order->bytes = parse_bytes(&at, &order->size);
    else *item = parse_number(&at);
    if (kind != 'r') continue;
    uint64_t *held = register_at(thread, *item);
    if (!order->count) order->to = held;
    for (*item = *held; *at == '>' || *at == '+';) {
      if (*at++ == '>') *item >>= parse_number(&at) & 63;
      else *item += parse_number(&at);
    }
  }
  if (*at != ';') give_up("an order is malformed");
  return at + 1;
}

static uintptr_t make_callback(const char *list, uint64_t arity, uint64_t *data) {
  const uintptr_t functions[] = {(uintptr_t)callback_1, (uintptr_t)callback_2, (uintptr_t)callback_3,
                                 (uintptr_t)callback_4};
  Callback *callback = checked(calloc(1, sizeof *callback));
  callback->self = callback;
  callback->list = list;
  *data = (uintptr_t)callback;
  return functions[(arity - 1) % 4];
}

static void reply_texts(Thread *thread, char **texts, size_t count) {
  append(&thread->replies, " :", 2);
  for (size_t at = 0; at < count; at++)
    if (texts[at]) reply_bytes(thread, "", texts[at], strlen(texts[at]) + 1);
}

static void *load(Thread *thread, const char *path, int is_global) {
  const char *reason = "";
  void *library = open_library(path, is_global, &reason);
  reply_bytes(thread, " :", reason, strlen(reason));
  return library;
}

/* Gives the order that comes next. */
static const char *carry_out(Thread *thread, const char *text) {
  enum { EQUAL, UNEQUAL, GREATER };
  Order order = {.count = 0};
  const char *next = parse_items(thread, text + 1, &order);
  uint64_t *item = order.items, *to = order.to;
#define ADDRESS(index) ((void *)(uintptr_t)item[index])
#define LOW_BYTES(word, width) ((char *)&(word) + (is_big_endian() ? 8 - (width) : 0))
  switch (*text) {
  case SET: *to = item[1]; break;
  case SKIP:
    if (item[2] == GREATER ? item[1] > item[3] : (item[1] == item[3]) == (item[2] == EQUAL))
      while (item[0]-- && *next) next += strcspn(next, ";") + 1;
    break;
  case DEFINE: *to = (uintptr_t)order.bytes; return next;
  case RUN:
    memcpy(thread->locals, item + 1, (size_t)(order.count - 1) * sizeof *item);
    run_list(thread, ADDRESS(0));
    break;
  case SET_VARIABLE: set_variable(order.bytes, order.bytes + strlen(order.bytes) + 1); break;
  case LOAD: *to = (uintptr_t)load(thread, order.bytes, (int)item[1]); break;
  case FIND: *to = find(ADDRESS(1), order.bytes); break;
  case LEND: *to = (uintptr_t)lend(thread, (size_t)item[1]); break;
  case GUARD: *to = (uintptr_t)guard(thread, (size_t)item[1], (size_t)item[2], (char)item[3]); break;
  case DAMAGE: *to = count_damage(thread); break;
  case PUT: memcpy(ADDRESS(0), order.bytes, order.size); break;
  case STORE: memcpy(ADDRESS(0), LOW_BYTES(item[2], item[1]), (size_t)item[1]); break;
  case FETCH:
    *to = 0;
    memcpy(LOW_BYTES(*to, item[2]), ADDRESS(1), (size_t)item[2]);
    break;
  case CALL: *to = call(item[1], (uintptr_t)item[2], item + 3); break;
  case TOGETHER: call_together(thread, order.bytes); break;
  case MAKE_CALLBACK: *to = make_callback(ADDRESS(1), item[3], register_at(thread, item[2])); break;
  case AWAIT: await_callback(thread, ADDRESS(0), item[1]); break;
  case CLOCK: *to = nanoseconds(); break;
  case NOTE:
    journal->call = (uint32_t)item[0];
    journal->data_size = (uint32_t)item[1];
    break;
  case TELL:
    for (int at = 0; at < order.count; at++) reply_word(thread, item[at]);
    break;
  case READ: reply_bytes(thread, " :", ADDRESS(0), (size_t)item[1]); break;
  case TEXTS: reply_texts(thread, ADDRESS(0), (size_t)item[1] / sizeof(char *)); break;
  default: give_up("an order is unknown");
  }
  free(order.bytes);
  return next;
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
