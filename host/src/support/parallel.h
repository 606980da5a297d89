// Threads that last for one call, so that none outlives it or troubles a fork.
#pragma once

#include "dendra.h"

// The caller's thread count, with 0 meaning every core that this process may use.
unsigned parallel_threads(unsigned requested);

// Runs task(context, worker, index) for each index below count, starting them in order. worker is
// below threads, and 0 on the calling thread. A task that returns false stops those not yet begun.
// Returns how many were begun; all of them have ended.
typedef bool (*parallel_task)(void *context, unsigned worker, size_t index);
size_t parallel_for(unsigned threads, size_t count, parallel_task task, void *context);
