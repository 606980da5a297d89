// Threads for loops of a few microseconds, far too short to start a thread for each.
#pragma once

#include "dendra.h"

typedef struct thread_pool thread_pool;
typedef void (*thread_pool_task)(void *context, unsigned worker, size_t index);

// The calling thread is worker 0 of at most `workers`. No loop may be longer than most_tasks.
dendra_status thread_pool_create(unsigned workers, size_t most_tasks, thread_pool **out,
                                 dendra_error *err);
// Runs each index below count once. An index tends to stay with a worker, whose cache knows it.
void thread_pool_run(thread_pool *self, size_t count, thread_pool_task task, void *context);
void thread_pool_free(thread_pool *self);
