#include "support/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

typedef struct {
  parallel_task task;
  void *context;
  size_t count;
  atomic_size_t next;
  atomic_uint helpers;
  atomic_bool stopped;
} shared_loop;

unsigned parallel_threads(unsigned requested) {
  cpu_set_t cores;
  if (requested == 0)
    requested = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
  return MIN(requested, DENDRA_MAX_THREADS);
}

static void take_tasks(shared_loop *loop, unsigned worker) {
  while (!loop->stopped) {
    size_t index = loop->next++;
    if (index >= loop->count) return;
    if (!loop->task(loop->context, worker, index)) loop->stopped = true;
  }
}

static void *help(void *context) {
  shared_loop *loop = context;
  take_tasks(loop, ++loop->helpers);
  return NULL;
}

size_t parallel_for(unsigned threads, size_t count, parallel_task task, void *context) {
  shared_loop loop = {.task = task, .context = context, .count = count};
  pthread_t helpers[DENDRA_MAX_THREADS];
  size_t started = 0;
  // The tasks of a thread that cannot start fall to the others.
  while (started + 1 < MIN(threads, count) && !pthread_create(&helpers[started], NULL, help, &loop))
    started++;
  take_tasks(&loop, 0);
  while (started) pthread_join(helpers[--started], NULL);
  return MIN(loop.next, count);
}
