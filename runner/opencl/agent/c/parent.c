/*
 * The parent never loads a driver. It starts and kills workers, and carries their bytes over the connection in
 * frames. A frame is a line with a letter and, in hexadecimal, a number, a size and a checksum; then that many bytes.
 */
static Worker workers[MOST_WORKERS];
static intptr_t input, output;
static Queue unsent;

/* A CRC-32 that runs on from frame to frame, so that a lost frame shows as well as an altered one. */
static uint32_t checksum(uint32_t earlier, char kind, unsigned id, const char *bytes, size_t size) {
  static uint32_t table[256];
  for (uint32_t byte = 0; !table[255]; byte++) {
    uint32_t entry = byte;
    for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0xedb88320u : 0);
    table[byte] = entry;
  }
  uint32_t sum = ~(earlier ^ id ^ (uint32_t)kind << 24);
  for (size_t at = 0; at < size; at++) sum = sum >> 8 ^ table[(sum ^ (unsigned char)bytes[at]) & 0xff];
  return ~sum;
}

static void send_frame(char kind, unsigned id, const char *bytes, size_t size) {
  static uint32_t sum;
  char header[40];
  sum = checksum(sum, kind, id, bytes, size);
  snprintf(header, sizeof header, "%c %x %x %x\n", kind, id, (unsigned)size, (unsigned)sum);
  append(&unsent, header, strlen(header));
  append(&unsent, bytes, size);
}

static Worker *worker_with(unsigned id) {
  for (Worker *worker = workers; worker < workers + MOST_WORKERS; worker++)
    if (worker->id == id) return worker;
  return NULL;
}

static void shut(Worker *worker, int which) {
  if (worker->pipes[which] != CLOSED) close_pipe(worker->pipes[which]);
  worker->pipes[which] = CLOSED;
}

/* Of a flood of prints, only the start and the end cross the connection, which may be slow. */
static void pass_prints(Worker *worker, const char *bytes, size_t size) {
  Queue *last = &worker->last_prints;
  if (worker->printed < PAGE) {
    worker->printed += size;
    send_frame('p', worker->id, bytes, size);
    return;
  }
  static const char gap[] = "\n[the agent left out more]\n";
  append(last, bytes, size);
  if (last->end <= LAST_PRINTS) return;
  memmove(last->bytes, last->bytes + last->end - LAST_PRINTS, LAST_PRINTS);
  memcpy(last->bytes, gap, sizeof gap - 1);
  last->end = LAST_PRINTS;
}

/* Says whether there was anything to pass on. */
static int pass_on(Worker *worker, int which) {
  static char chunk[PAGE];
  long count = worker->pipes[which] == CLOSED ? 0 : read_some(worker->pipes[which], chunk, sizeof chunk);
  if (count == CLOSED) shut(worker, which);
  if (count > 0 && which == PRINTS) pass_prints(worker, chunk, (size_t)count);
  else if (count > 0) send_frame('r', worker->id, chunk, (size_t)count);
  return count > 0;
}

static void feed(Worker *worker) {
  Queue *orders = &worker->orders;
  long count = write_some(worker->pipes[ORDERS], orders->bytes + orders->start, orders->end - orders->start);
  orders->start = count == CLOSED ? orders->end : orders->start + (size_t)count;
}

static void report_if_ended(Worker *worker) {
  char how[32], text[512];
  if (!has_ended(worker, how, sizeof how)) return;
  kill_worker(worker);
  /* A daemon of the driver's may go on printing for ever. */
  for (int which = REPLIES; which <= PRINTS; which++)
    for (int rounds = 0; rounds < 32 && pass_on(worker, which); rounds++) continue;
  send_frame('p', worker->id, worker->last_prints.bytes, worker->last_prints.end);
  const Journal *last = worker->journal;
  int size =
      snprintf(text, sizeof text, "%s\n%u %u %u\n%.127s\n%.127s\n%.63s", how, (unsigned)last->call,
               (unsigned)last->data_size, (unsigned)last->is_in_callback, last->library, last->symbol, last->trouble);
  send_frame('d', worker->id, text, (size_t)size);
  for (int which = 0; which < 3; which++) shut(worker, which);
  forget_worker(worker);
  free(worker->orders.bytes);
  free(worker->last_prints.bytes);
  memset(worker, 0, sizeof *worker);
}

/* Answers with d and a folder's names, f and the start of a file, or nothing. */
static void look_at(unsigned id, const char *path) {
  Queue answer = {0};
  char start[4096];
  append(&answer, "d", 1);
  if (!list_folder(path, &answer)) {
    FILE *file = fopen(path, "rb");
    answer.end = 0;
    if (file) {
      append(&answer, "f", 1);
      append(&answer, start, fread(start, 1, sizeof start, file));
      fclose(file);
    }
  }
  send_frame('a', id, answer.bytes, answer.end < PAGE ? answer.end : PAGE);
  free(answer.bytes);
}

#ifndef _WIN32
extern char **environ;
#endif
enum { TRIAL_PAGES = 16 };

/* Answers whether a file was written, or else its disk is full, its folder is missing, or it was refused. */
static void try_writing(unsigned id, const char *path) {
  static const char zeros[PAGE];
  FILE *file = fopen(path, "wb");
  int error = file ? 0 : errno;
  for (int page = 0; !error && page < TRIAL_PAGES; page++)
    if (fwrite(zeros, 1, PAGE, file) < PAGE) error = errno;
  if (file && fclose(file)) error = errno;
  if (file) remove(path);
#ifdef EDQUOT
  if (error == EDQUOT) error = ENOSPC;
#endif
  send_frame('a', id, !error ? "w" : error == ENOSPC ? "f" : error == ENOENT || error == ENOTDIR ? "n" : "r", 1);
}

static void name_variables(unsigned id) {
  Queue answer = {0};
  append(&answer, "=", 1);
  for (char **variable = environ; *variable; variable++) append(&answer, *variable, strcspn(*variable, "=") + 1);
  send_frame('a', id, answer.bytes, answer.end < PAGE ? answer.end : PAGE);
  free(answer.bytes);
}

static void obey(char kind, unsigned id, const char *bytes, size_t size) {
  Worker *worker = worker_with(kind == 's' ? 0 : id);
  /* Look at or write to a path, name or read variables; start a worker, give it orders, end them, or kill it. */
  if (kind == 'l') look_at(id, bytes);
  else if (kind == 'w') try_writing(id, bytes);
  else if (kind == 'n') name_variables(id);
  else if (kind == 'v') {
    const char *value = getenv(bytes) ? getenv(bytes) : "";
    send_frame('a', id, value, strlen(value) < PAGE ? strlen(value) : PAGE);
  } else if (kind == 's') {
    if (!worker) give_up("too many workers");
    worker->id = id;
    start_worker(workers, worker);
  } else if (!worker || !id) return;
  else if (kind == 'o') append(&worker->orders, bytes, size);
  else if (kind == 'e') worker->is_dismissed = 1;
  else if (kind == 'k') kill_worker(worker);
}

/* Says whether the connection is still there. */
static int read_frames(void) {
  static char chunk[PAGE];
  static Queue unread;
  static uint32_t sum;
  long count = read_some(input, chunk, sizeof chunk);
  if (count == CLOSED) return 0;
  append(&unread, chunk, (size_t)count);
  for (const char *header; memchr(header = unread.bytes + unread.start, '\n', unread.end - unread.start);) {
    const char *at = header + 1;
    uint32_t fields[3] = {0};
    for (int field = 0; field < 3 && *at == ' '; field++) {
      at++;
      fields[field] = (uint32_t)parse_number(&at);
    }
    uint32_t id = fields[0], size = fields[1];
    int is_header = *at++ == '\n';
    if (is_header && size > (size_t)(unread.bytes + unread.end - at)) break;
    if (!is_header || (sum = checksum(sum, *header, id, at, size)) != fields[2]) {
      fputs("agent: what it read is not from `infocheck --agent`, or was altered on the way\n", stderr);
      return 0;
    }
    obey(*header, id, at, size);
    unread.start = (size_t)(at - unread.bytes) + size;
  }
  return 1;
}

static int serve_once(void) {
  Watch watches[3 * MOST_WORKERS + 1] = {{input, 0, 0}};
  Worker *watched[MOST_WORKERS];
  int count = 0;
  for (Worker *worker = workers; worker < workers + MOST_WORKERS; worker++) {
    if (!worker->id) continue;
    int has_orders = worker->orders.start < worker->orders.end && worker->pipes[ORDERS] != CLOSED;
    if (!has_orders && worker->is_dismissed) shut(worker, ORDERS);
    for (int which = 0; which < 3; which++)
      watches[1 + 3 * count + which] =
          (Watch){which != ORDERS || has_orders ? worker->pipes[which] : CLOSED, which == ORDERS && has_orders, 0};
    watched[count++] = worker;
  }
  int may_have_ended = await_any(watches, 1 + 3 * count);
  for (int index = 0; index < count; index++) {
    const Watch *own = watches + 1 + 3 * index;
    if (own[ORDERS].is_ready) feed(watched[index]);
    if (own[PRINTS].is_ready) pass_on(watched[index], PRINTS);
    if (own[REPLIES].is_ready) pass_on(watched[index], REPLIES);
    if (may_have_ended) report_if_ended(watched[index]);
  }
  return !must_stop && (!watches[0].is_ready || read_frames());
}

int main(int count, char **arguments) {
  char hello[160];
  (void)count;
  open_connection(arguments, &input, &output);
  uint64_t memory = count_memory();
  snprintf(hello, sizeof hello, "\ninfocheck-agent " VERSION " " OS " " ARCH " %u %s %ld %lu ",
           (unsigned)sizeof(void *), is_big_endian() ? "big" : "little", count_cores(), (unsigned long)(memory >> 12));
  append(&unsent, hello, strlen(hello));
  append(&unsent, PROTOTYPES "\n", sizeof PROTOTYPES);
  while (write_all(output, unsent.bytes, unsent.end)) {
    unsent.end = 0;
    if (!serve_once()) break;
  }
  for (Worker *worker = workers; worker < workers + MOST_WORKERS; worker++)
    if (worker->id) kill_worker(worker);
  return 0;
}
