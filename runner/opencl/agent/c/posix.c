#ifndef _WIN32
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef __APPLE__
#include <libproc.h>
#endif

#if defined(__ANDROID__)
#define OS "android"
#elif defined(__linux__)
#define OS "linux"
#elif defined(__APPLE__)
#define OS "darwin"
#else
#define OS "unix"
#endif
#define API
#define THREAD_FUNCTION void *
typedef pthread_t ThreadHandle;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }
static void nap(void) { poll(NULL, 0, 1); }
static void join_thread(ThreadHandle thread) { pthread_join(thread, NULL); }
static void close_pipe(intptr_t pipe) { close((int)pipe); }
static void set_variable(const char *name, const char *value) { setenv(name, value, 1); }
static long count_cores(void) { return sysconf(_SC_NPROCESSORS_ONLN); }
static uint64_t count_memory(void) { return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE); }
static void *find_symbol(void *library, const char *name) { return dlsym(library ? library : RTLD_DEFAULT, name); }
static void free_aligned(void *memory) { free(memory); }

static void *allocate_aligned(size_t alignment, size_t size) {
  void *memory;
  return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) ? NULL : memory;
}

static ThreadHandle start_thread(void *(*function)(void *), void *argument) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK);
  if (pthread_create(&thread, &attributes, function, argument)) give_up("cannot start a thread");
  pthread_attr_destroy(&attributes);
  return thread;
}

/* Zero where the system does not tell. */
static uint64_t resident_bytes(void) {
#ifdef __APPLE__
  struct proc_taskinfo task;
  return proc_pidinfo(getpid(), PROC_PIDTASKINFO, 0, &task, sizeof task) > 0 ? task.pti_resident_size : 0;
#else
  unsigned long pages = 0;
  FILE *sizes = fopen("/proc/self/statm", "r");
  if (!sizes) return 0;
  if (fscanf(sizes, "%*s %lu", &pages) != 1) pages = 0;
  fclose(sizes);
  return pages * (uint64_t)sysconf(_SC_PAGESIZE);
#endif
}

static uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static void *map(size_t size, int sharing) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANON, -1, 0);
  return checked(memory == MAP_FAILED ? NULL : memory);
}

static char *map_fenced(size_t size) {
  char *memory = map(size + PAGE, MAP_PRIVATE);
  mprotect(memory + size, PAGE, PROT_NONE);
  return memory;
}

static void *open_library(const char *path, int is_global, const char **reason) {
  void *library = dlopen(path, RTLD_LAZY | (is_global ? RTLD_GLOBAL : RTLD_LOCAL));
  if (!library) *reason = dlerror();
  return library;
}

static int list_folder(const char *path, Queue *names) {
  DIR *folder = opendir(path);
  for (struct dirent *entry; folder && (entry = readdir(folder));)
    append(names, entry->d_name, strlen(entry->d_name) + 1);
  return folder && !closedir(folder);
}

/* These give a count of bytes, which may be zero, or CLOSED. */
static long counted(long count) { return count >= 0 ? count : errno == EAGAIN || errno == EINTR ? 0 : CLOSED; }
static long write_some(intptr_t pipe, const char *bytes, size_t size) { return counted(write((int)pipe, bytes, size)); }
static long read_some(intptr_t pipe, char *bytes, size_t size) {
  long count = read((int)pipe, bytes, size);
  return count ? counted(count) : CLOSED;
}

static volatile sig_atomic_t has_child_ended, must_stop;
static void note_signal(int number) { *(number == SIGCHLD ? &has_child_ended : &must_stop) = 1; }
static const int PARENT_SIGNALS[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM};

static void open_connection(char **arguments, intptr_t *input, intptr_t *output) {
  struct sigaction action;
  memset(&action, 0, sizeof action);
  action.sa_handler = note_signal;
  for (int at = 0; at < 4; at++) sigaction(PARENT_SIGNALS[at], &action, NULL);
  signal(SIGPIPE, SIG_IGN);
  (void)arguments;
  *input = 0;
  *output = 1;
}

/* Says whether a worker may have ended. */
static int await_any(Watch *watches, int count) {
  struct pollfd polled[3 * MOST_WORKERS + 1];
  for (int at = 0; at < count; at++)
    polled[at] = (struct pollfd){(int)watches[at].pipe, watches[at].is_for_writing ? POLLOUT : POLLIN, 0};
  poll(polled, (nfds_t)count, has_child_ended ? 0 : 100);
  for (int at = 0; at < count; at++) watches[at].is_ready = polled[at].revents != 0;
  if (!has_child_ended) return 0;
  has_child_ended = 0;
  return 1;
}

/* Notes where the fault was, then lets it end the worker. */
static void note_place(int number, siginfo_t *information, void *context) {
  uintptr_t counter = 0;
  Dl_info place;
#if defined(__linux__)
  mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
  counter = (uintptr_t)machine->gregs[REG_RIP];
#elif defined(__i386__)
  counter = (uintptr_t)machine->gregs[REG_EIP];
#elif defined(__aarch64__)
  counter = machine->pc;
#elif defined(__arm__)
  counter = machine->arm_pc;
#elif defined(__s390x__)
  counter = machine->psw.addr;
#endif
  (void)machine;
#endif
  if (counter && dladdr((void *)counter, &place) && place.dli_fname) {
    const char *slash = strrchr(place.dli_fname, '/');
    strncpy(journal->library, slash ? slash + 1 : place.dli_fname, sizeof journal->library - 1);
    if (place.dli_sname) strncpy(journal->symbol, place.dli_sname, sizeof journal->symbol - 1);
  }
  (void)information;
  (void)context;
  raise(number);
}

static void become_worker(Worker *all, Worker *worker, int ends[3][2]) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL};
  const struct rlimit no_core = {0, 0};
  journal = worker->journal;
  setrlimit(RLIMIT_CORE, &no_core);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  for (int at = 0; at < 4; at++) signal(PARENT_SIGNALS[at], SIG_DFL);
  for (int at = 0; at < 3; at++) {
    struct sigaction action;
    /* A sanitizer's handler has more to say than ours. */
    if (sigaction(faults[at], NULL, &action) || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = note_place;
    action.sa_flags = SA_SIGINFO | SA_RESETHAND;
    sigaction(faults[at], &action, NULL);
  }
  for (Worker *other = all; other < all + MOST_WORKERS; other++)
    for (int at = 0; other->id && at < 3; at++) close_pipe(other->pipes[at]);
  /* The driver's prints, reads and stray writes to low descriptors must not reach the connection. */
  int orders = fcntl(ends[ORDERS][0], F_DUPFD_CLOEXEC, 200), replies = fcntl(ends[REPLIES][1], F_DUPFD_CLOEXEC, 200);
  int nothing = open("/dev/null", O_RDONLY);
  if (orders < 0 || replies < 0) give_up("too many open files");
  dup2(nothing, 0);
  dup2(ends[PRINTS][1], 1);
  dup2(ends[PRINTS][1], 2);
  close(nothing);
  close(ends[ORDERS][0]);
  close(ends[REPLIES][1]);
  close(ends[PRINTS][1]);
  work(orders, replies);
}

/* It forks and does not exec, so that it runs under an emulator too. */
static void start_worker(Worker *all, Worker *worker) {
  int ends[3][2];
  worker->journal = map(sizeof(Journal), MAP_SHARED);
  for (int at = 0; at < 3; at++) {
    if (pipe(ends[at])) give_up("cannot make a pipe");
    worker->pipes[at] = ends[at][at == ORDERS];
    fcntl((int)worker->pipes[at], F_SETFL, O_NONBLOCK);
  }
  pid_t process = fork();
  if (process < 0) give_up("cannot start a process");
  /* In a group of its own, so that the processes that a driver starts end with it. */
  setpgid(process, process);
  if (!process) become_worker(all, worker, ends);
  worker->process = process;
  for (int at = 0; at < 3; at++) close(ends[at][at != ORDERS]);
}

static void kill_worker(Worker *worker) { kill(-(pid_t)worker->process, SIGKILL); }
static void forget_worker(Worker *worker) { munmap(worker->journal, sizeof(Journal)); }

static int has_ended(Worker *worker, char *how, size_t size) {
#define NAMED(name)                                                                                                    \
  {                                                                                                                    \
    name, #name                                                                                                        \
  }
  static const struct {
    int number;
    const char *name;
  } names[] = {NAMED(SIGSEGV), NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGILL), NAMED(SIGFPE),
               NAMED(SIGTRAP), NAMED(SIGKILL), NAMED(SIGTERM), NAMED(SIGHUP), NAMED(SIGINT),
               NAMED(SIGSYS),  NAMED(SIGALRM), NAMED(SIGUSR1), NAMED(SIGUSR2)};
  int status;
  if (waitpid((pid_t)worker->process, &status, WNOHANG) <= 0) return 0;
  if (WIFEXITED(status)) return snprintf(how, size, "exit status %d", WEXITSTATUS(status));
  for (size_t at = 0; at < sizeof names / sizeof *names; at++)
    if (names[at].number == WTERMSIG(status)) return snprintf(how, size, "%s", names[at].name);
  return snprintf(how, size, "signal %d", WTERMSIG(status));
}
#endif
