// A model laid out for each of the cpu device's kernels, with room for its threads to work in.
#pragma once

#include "device/backend.h"
#include "support/simd.h"

typedef struct cpu_program cpu_program;

// Borrows the model.
dendra_status cpu_program_create(const dendra_model *model, simd_level level, unsigned threads,
                                 cpu_program **out, dendra_error *err);
void cpu_program_free(cpu_program *program);

// Enough rows to repay the start of a thread, in whole tiles.
size_t cpu_program_task_rows(const cpu_program *program);
// Answers the job's rows from `first` up to `end`, in this worker's room.
void cpu_program_run(const cpu_program *program, unsigned worker, const backend_job *job,
                     size_t first, size_t end);
