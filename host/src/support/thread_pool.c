// Nobody waits for a helper to arrive: a task goes to whoever claims it first. On a busy machine a
// helper may lose its core in mid-task, and the calling thread then works alone for a while.
#include "support/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#include "support/error.h"

enum {
  CACHE_LINE = 64,
  COUNT_BITS = 24,
  SPINS_PER_LOOK = 4096, // between looks at the clock
  PATIENCE_NS = 500000,  // no task or pause of an undisturbed thread takes this long
  ALONE_PER_STALL = 16   // time alone, over the time that was lost waiting
};

typedef struct {
  _Alignas(CACHE_LINE) atomic_uint_fast64_t value;
} lone_counter;

struct thread_pool {
  lone_counter notice; // the loop's number, above COUNT_BITS of its length
  lone_counter done;
  thread_pool_task task;
  void *context;
  int64_t alone_until;
  unsigned workers, started;
  atomic_uint arrived;
  atomic_bool closing;
  pthread_t helpers[DENDRA_MAX_THREADS];
  lone_counter claims[]; // by task: the last loop in which it was claimed
};

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// Goes up through the worker's own share, then down through the others' from their far ends.
static void take_tasks(thread_pool *self, unsigned worker, uint_fast64_t notice) {
  uint_fast64_t loop = notice >> COUNT_BITS;
  size_t count = notice & ((1U << COUNT_BITS) - 1), done = 0;
  size_t first = count * worker / self->workers,
         share = count * (worker + 1) / self->workers - first;
  for (size_t i = 0; i < count; i++) {
    size_t index = i < share ? first + i : (first + count + share - 1 - i) % count;
    uint_fast64_t last = self->claims[index].value;
    if (last >= loop || !atomic_compare_exchange_strong(&self->claims[index].value, &last, loop))
      continue;
    self->task(self->context, worker, index);
    done++;
  }
  if (done) self->done.value += done;
}

static bool spin_while_equal(const lone_counter *counter, uint_fast64_t value) {
  for (int spin = 0; spin < SPINS_PER_LOOK; spin++)
    if (counter->value != value) return true;
  return false;
}

static void *help(void *context) {
  thread_pool *self = context;
  unsigned worker = ++self->arrived;
  uint_fast64_t seen = 0;
  int64_t idle_since = 0;
  while (!self->closing) {
    if (spin_while_equal(&self->notice, seen)) {
      seen = self->notice.value;
      take_tasks(self, worker, seen);
      idle_since = 0;
    } else if (!idle_since) {
      idle_since = now_ns();
    } else if (now_ns() - idle_since > PATIENCE_NS) {
      nanosleep(&(struct timespec){.tv_nsec = 2L * PATIENCE_NS}, NULL);
    }
  }
  return NULL;
}

static void await_helpers(thread_pool *self, size_t count) {
  int64_t since = 0;
  for (uint_fast64_t done; (done = self->done.value) != count;) {
    if (spin_while_equal(&self->done, done)) continue;
    if (!since) since = now_ns();
    else if (now_ns() - since > PATIENCE_NS) sched_yield();
  }
  if (!since) return;
  int64_t now = now_ns();
  if (now - since > PATIENCE_NS) self->alone_until = now + ALONE_PER_STALL * (now - since);
}

void thread_pool_run(thread_pool *self, size_t count, thread_pool_task task, void *context) {
  if (self->alone_until && now_ns() > self->alone_until) self->alone_until = 0;
  if (!self->started || self->alone_until) {
    for (size_t index = 0; index < count; index++) task(context, 0, index);
    return;
  }
  self->task = task;
  self->context = context;
  self->done.value = 0;
  uint_fast64_t notice = ((self->notice.value >> COUNT_BITS) + 1) << COUNT_BITS | count;
  self->notice.value = notice;
  take_tasks(self, 0, notice);
  await_helpers(self, count);
}

dendra_status thread_pool_create(unsigned workers, size_t most_tasks, thread_pool **out,
                                 dendra_error *err) {
  thread_pool *self = *out =
      aligned_alloc(CACHE_LINE, sizeof(thread_pool) + most_tasks * sizeof(lone_counter));
  if (!self) return fail_memory(err);
  *self = (thread_pool){.workers = MIN(workers, DENDRA_MAX_THREADS)};
  for (size_t index = 0; index < most_tasks; index++) atomic_init(&self->claims[index].value, 0);
  // The share of a thread that cannot start falls to the others.
  while (self->started + 1 < self->workers &&
         !pthread_create(&self->helpers[self->started], NULL, help, self))
    self->started++;
  return DENDRA_OK;
}

void thread_pool_free(thread_pool *self) {
  if (!self) return;
  self->closing = true;
  while (self->started) pthread_join(self->helpers[--self->started], NULL);
  free(self);
}
