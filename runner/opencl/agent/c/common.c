/*
 * infocheck's agent. It makes the calls that infocheck orders, over standard input and output, and judges nothing.
 *
 *   Linux, macOS:  cc agent.c -o agent -ldl -lpthread
 *   Android:       $NDK_CC agent.c -o agent
 *   Windows:       gcc agent.c -o agent.exe
 *   Then:          infocheck --agent 'ssh board ./agent'
 *
 * It opens no socket. Whoever writes to its standard input can run any code as its user, as with a shell.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define _FILE_OFFSET_BITS 64
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#define ARCH "x64"
#elif defined(__i386__) || defined(_M_IX86)
#define ARCH "ia32"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ARCH "arm64"
#elif defined(__arm__) || defined(_M_ARM)
#define ARCH "arm"
#elif defined(__s390x__)
#define ARCH "s390x"
#elif defined(__powerpc64__)
#define ARCH "ppc64"
#elif defined(__powerpc__)
#define ARCH "ppc"
#elif defined(__riscv) && __riscv_xlen == 64
#define ARCH "riscv64"
#elif defined(__loongarch64)
#define ARCH "loong64"
#elif defined(__mips__)
#define ARCH "mips"
#else
#define ARCH "unknown"
#endif

/* Shared by a worker and its parent, so that it outlives the worker. */
typedef struct {
  volatile uint32_t call, data_size, is_in_callback;
  char library[128], symbol[128];
  char trouble[64]; /* The agent's own, for which no driver is to blame. */
} Journal;

static Journal *journal;

static void give_up(const char *trouble) {
  if (journal) snprintf(journal->trouble, sizeof journal->trouble, "%s", trouble);
  else fprintf(stderr, "agent: %s\n", trouble);
  _Exit(2);
}

static void *checked(void *memory) {
  if (!memory) give_up("out of memory");
  return memory;
}

static int is_big_endian(void) {
  const uint16_t one = 1;
  return !*(const char *)&one;
}

/* A queue of bytes, with a NUL after them. */
typedef struct {
  char *bytes;
  size_t start, end, capacity;
} Queue;

static void append(Queue *queue, const void *bytes, size_t size) {
  if (queue->start == queue->end) queue->start = queue->end = 0;
  if (queue->end + size >= queue->capacity) {
    queue->capacity = 2 * (queue->end + size) + 256;
    queue->bytes = checked(realloc(queue->bytes, queue->capacity));
  }
  if (size) memcpy(queue->bytes + queue->end, bytes, size);
  queue->bytes[queue->end += size] = 0;
}

/* A pipe that the parent waits for. */
typedef struct {
  intptr_t pipe;
  int is_for_writing, is_ready;
} Watch;

enum { ORDERS, REPLIES, PRINTS, MOST_WORKERS = 256, PAGE = 65536, STACK = 8 << 20, LAST_PRINTS = 16000, CLOSED = -1 };

typedef struct {
  unsigned id;
  int is_dismissed;
  intptr_t process, pipes[3];
  Journal *journal;
  Queue orders, last_prints;
  size_t printed;
} Worker;

static void work(intptr_t orders, intptr_t replies);
