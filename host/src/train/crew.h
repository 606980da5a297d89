// Threads for loops of a few microseconds, far too short to start a thread for each.
#pragma once

#include "dendra.h"

typedef struct crew crew;
typedef void (*crew_task)(void *context, unsigned worker, size_t index);

// The calling thread is worker 0 of at most `workers`. No loop may be longer than most_tasks.
dendra_status crew_create(unsigned workers, size_t most_tasks, crew **out, dendra_error *err);
// Runs each index below count once. An index tends to stay with a worker, whose cache knows it.
void crew_run(crew *self, size_t count, crew_task task, void *context);
void crew_free(crew *self);
