#ifdef _WIN32
#include <malloc.h>
#include <windows.h>
#include <psapi.h>

#define OS "win32"
#define API __stdcall
#define THREAD_FUNCTION DWORD WINAPI
typedef HANDLE ThreadHandle;

static const int must_stop = 0;
static SRWLOCK mutex = SRWLOCK_INIT;
static HMODULE global_library;
static HANDLE job;

static void lock(void) { AcquireSRWLockExclusive(&mutex); }
static void unlock(void) { ReleaseSRWLockExclusive(&mutex); }
static void nap(void) { Sleep(1); }
static void join_thread(ThreadHandle thread) {
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}
static void close_pipe(intptr_t pipe) { CloseHandle((HANDLE)pipe); }
static void set_variable(const char *name, const char *value) { _putenv_s(name, value); }
static void *allocate_aligned(size_t alignment, size_t size) { return _aligned_malloc(size, alignment); }
static void free_aligned(void *memory) { _aligned_free(memory); }

static uint64_t resident_bytes(void) {
  PROCESS_MEMORY_COUNTERS memory;
  return K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory) ? memory.WorkingSetSize : 0;
}

/* Drivers are in the registry here, so no folder needs listing. */
static int list_folder(const char *path, Queue *names) {
  (void)path, (void)names;
  return 0;
}

static long count_cores(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return (long)system.dwNumberOfProcessors;
}

static uint64_t count_memory(void) {
  MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
  return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : 0;
}

static ThreadHandle start_thread(LPTHREAD_START_ROUTINE function, void *argument) {
  return checked(CreateThread(NULL, STACK, function, argument, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL));
}

static uint64_t nanoseconds(void) {
  LARGE_INTEGER now, rate;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&rate);
  return (uint64_t)(now.QuadPart / rate.QuadPart * 1000000000 +
                    now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
}

static char *map_fenced(size_t size) {
  void *reserved = checked(VirtualAlloc(NULL, size + PAGE, MEM_RESERVE, PAGE_NOACCESS));
  return checked(VirtualAlloc(reserved, size, MEM_COMMIT, PAGE_READWRITE));
}

static void *open_library(const char *path, int is_global, const char **reason) {
  static char words[512];
  HMODULE library = LoadLibraryExA(path, NULL, strchr(path, ':') ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  snprintf(words, sizeof words, "%.400s did not load: Windows error %lu", path, GetLastError());
  if (!library) *reason = words;
  else if (is_global) global_library = library;
  return library;
}

static void *find_symbol(void *library, const char *name) {
  return (void *)(uintptr_t)GetProcAddress(library ? library : global_library, name);
}

/* These give a count of bytes, which may be zero, or CLOSED. A pipe that does not wait takes all or nothing. */
static long write_some(intptr_t pipe, const char *bytes, size_t size) {
  DWORD count;
  return WriteFile((HANDLE)pipe, bytes, size < PAGE ? (DWORD)size : PAGE, &count, NULL) ? (long)count : CLOSED;
}

static long read_some(intptr_t pipe, char *bytes, size_t size) {
  DWORD count = 1;
  /* Only a worker, which has a journal, may wait. */
  if (!journal && !PeekNamedPipe((HANDLE)pipe, NULL, 0, NULL, &count, NULL)) return CLOSED;
  return !count || ReadFile((HANDLE)pipe, bytes, (DWORD)size, &count, NULL) ? (long)count : CLOSED;
}

/* Standard input may be of a kind that cannot be polled, so a thread copies it to a pipe. */
static THREAD_FUNCTION copy_input(void *pipe) {
  static char bytes[PAGE];
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  for (DWORD count; ReadFile(input, bytes, sizeof bytes, &count, NULL) && count;)
    WriteFile(pipe, bytes, count, &count, NULL);
  return (DWORD)CloseHandle(pipe);
}

/* Notes where the fault was, and ends the worker before a debugger or a dialog can hold it. */
static LONG WINAPI note_place(EXCEPTION_POINTERS *exception) {
  const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  HMODULE library;
  char path[MAX_PATH], *slash;
  if (GetModuleHandleExA(flags, exception->ExceptionRecord->ExceptionAddress, &library) &&
      GetModuleFileNameA(library, path, sizeof path) && (slash = strrchr(path, '\\')))
    snprintf(journal->library, sizeof journal->library, "%.127s", slash + 1);
  return TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
}

static Journal *view_of(HANDLE mapping) { return checked(MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0)); }

/* A worker is this program again, given three handles. Handles carry bytes as they are, unlike C's streams. */
static void open_connection(char **arguments, intptr_t *input, intptr_t *output) {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  long orders, replies, mapping;
  if (arguments[1] && sscanf(arguments[1], "--worker=%ld,%ld,%ld", &orders, &replies, &mapping) == 3) {
    journal = view_of((HANDLE)(intptr_t)mapping);
    SetUnhandledExceptionFilter(note_place);
    work(orders, replies);
  }
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  SetInformationJobObject(job = CreateJobObjectA(NULL, NULL), JobObjectExtendedLimitInformation, &limits,
                          sizeof limits);
  SetHandleInformation(GetStdHandle(STD_INPUT_HANDLE), HANDLE_FLAG_INHERIT, 0);
  SetHandleInformation(GetStdHandle(STD_OUTPUT_HANDLE), HANDLE_FLAG_INHERIT, 0);
  HANDLE reading, writing;
  if (!CreatePipe(&reading, &writing, NULL, 16 * PAGE)) give_up("cannot make a pipe");
  start_thread(copy_input, writing);
  *input = (intptr_t)reading;
  *output = (intptr_t)GetStdHandle(STD_OUTPUT_HANDLE);
}

/* Says whether a worker may have ended. A nap can last 15 ms, so it takes none just after traffic. */
static int await_any(Watch *watches, int count) {
  static uint64_t last_traffic;
  for (int at = 0; at < count; at++) {
    DWORD waiting = 0;
    int is_readable = !watches[at].is_for_writing && watches[at].pipe != CLOSED &&
                      (!PeekNamedPipe((HANDLE)watches[at].pipe, NULL, 0, NULL, &waiting, NULL) || waiting);
    if (is_readable) last_traffic = nanoseconds();
    watches[at].is_ready = is_readable || watches[at].is_for_writing;
  }
  Sleep(nanoseconds() - last_traffic > 2000000);
  return 1;
}

static void start_worker(Worker *all, Worker *worker) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  HANDLE ends[3][2],
      mapping = checked(CreateFileMappingA(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0, sizeof(Journal), NULL));
  for (int at = 0; at < 3; at++) {
    if (!CreatePipe(&ends[at][0], &ends[at][1], &inherited, 16 * PAGE)) give_up("cannot make a pipe");
    SetHandleInformation(ends[at][at == ORDERS], HANDLE_FLAG_INHERIT, 0);
    worker->pipes[at] = (intptr_t)ends[at][at == ORDERS];
  }
  DWORD mode = PIPE_NOWAIT;
  SetNamedPipeHandleState(ends[ORDERS][1], &mode, NULL, NULL);
  worker->journal = view_of(mapping);
  char program[MAX_PATH], command[80];
  GetModuleFileNameA(NULL, program, sizeof program);
  snprintf(command, sizeof command, "agent --worker=%ld,%ld,%ld", HandleToLong(ends[ORDERS][0]),
           HandleToLong(ends[REPLIES][1]), HandleToLong(mapping));
  STARTUPINFOA start = {
      .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = ends[PRINTS][1], .hStdError = ends[PRINTS][1]};
  PROCESS_INFORMATION process;
  if (!CreateProcessA(program, command, NULL, NULL, TRUE, DETACHED_PROCESS, NULL, NULL, &start, &process))
    give_up("cannot start a process");
  AssignProcessToJobObject(job, process.hProcess);
  worker->process = (intptr_t)process.hProcess;
  for (int at = 0; at < 3; at++) CloseHandle(ends[at][at != ORDERS]);
  (void)all;
  CloseHandle(process.hThread);
  CloseHandle(mapping);
}

static void kill_worker(Worker *worker) { TerminateProcess((HANDLE)worker->process, 1); }
static void forget_worker(Worker *worker) {
  UnmapViewOfFile(worker->journal);
  CloseHandle((HANDLE)worker->process);
}

static int has_ended(Worker *worker, char *how, size_t size) {
  DWORD status;
  if (WaitForSingleObject((HANDLE)worker->process, 0) != WAIT_OBJECT_0) return 0;
  GetExitCodeProcess((HANDLE)worker->process, &status);
  if (status == EXCEPTION_ACCESS_VIOLATION) return snprintf(how, size, "an access violation");
  return snprintf(how, size, status >> 31 ? "exception 0x%lX" : "exit status %lu", status);
}
#endif
