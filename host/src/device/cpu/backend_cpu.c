// The cpu device: shares a batch among threads.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/backend.h"
#include "device/cpu/program.h"
#include "support/error.h"
#include "support/parallel.h"

typedef struct {
  backend base;
  const dendra_device_options *options;
  simd_level level;
  cpu_program *program;
} cpu_backend;

static dendra_status prepare(const backend *self, const dendra_model *model, void **out,
                             dendra_error *err) {
  const cpu_backend *cpu = (const cpu_backend *)self;
  cpu_program *program;
  TRY(cpu_program_create(model, cpu->level, cpu->options->threads, &program, err));
  *out = program;
  return DENDRA_OK;
}

static void release(void *program) { cpu_program_free(program); }

static dendra_status load(backend *self, void *program, dendra_error *err) {
  (void)err;
  ((cpu_backend *)self)->program = program;
  return DENDRA_OK;
}

typedef struct {
  const cpu_backend *cpu;
  const backend_job *job;
  size_t task_rows;
  dendra_status status;
  dendra_error *err;
} shared_job;

static bool run_task(void *context, unsigned worker, size_t task) {
  shared_job *shared = context;
  size_t count = shared->job->rows.count, first = task * shared->task_rows;
  size_t end = MIN(first + shared->task_rows, count);
  cpu_program_run(shared->cpu->program, worker, shared->job, first, end);
  if (worker != 0 || end == count) return true;
  shared->status =
      monitor_progress(&shared->cpu->options->monitor, (double)end / (double)count, shared->err);
  return shared->status == DENDRA_OK;
}

static dendra_status classify(backend *self, backend_job *job, dendra_error *err) {
  const cpu_backend *cpu = (cpu_backend *)self;
  shared_job shared = {cpu, job, cpu_program_task_rows(cpu->program), DENDRA_OK, err};
  size_t done = 1, tasks = howmany(job->rows.count, shared.task_rows);
  if (tasks == 1) run_task(&shared, 0, 0);
  else done = parallel_for(cpu->options->threads, tasks, run_task, &shared);
  job->answered = MIN(done * shared.task_rows, job->rows.count);
  return shared.status;
}

static void close_cpu(backend *self) { free(self); }

static dendra_status choose_level(const char *spec, simd_level *out, dendra_error *err) {
  static const char *const names[] = {
      [LEVEL_BASELINE] = "baseline", [LEVEL_AVX2] = "avx2", [LEVEL_AVX512] = "avx512"};
  simd_level best = *out = simd_best_level();
  if (!spec) return DENDRA_OK;
  for (*out = LEVEL_BASELINE; *out <= LEVEL_AVX512; ++*out)
    if (strcmp(spec, names[*out]) == 0)
      return *out <= best ? DENDRA_OK : fail(err, DENDRA_EDEVICE, "this processor has no %s", spec);
  return fail(err, DENDRA_EINVAL, "unknown device \"cpu:%s\"; it takes baseline, avx2 or avx512",
              spec);
}

dendra_status backend_open_cpu(const char *spec, const dendra_device_options *options,
                               backend **out, dendra_error *err) {
  static const backend_calls calls = {.prepare = prepare,
                                      .release = release,
                                      .load = load,
                                      .classify = classify,
                                      .close = close_cpu};
  simd_level level;
  TRY(choose_level(spec, &level, err));
  cpu_backend *cpu = malloc(sizeof *cpu);
  if (!cpu) return fail_memory(err);
  *cpu = (cpu_backend){.base = {&calls}, .options = options, .level = level};
  *out = &cpu->base;
  return DENDRA_OK;
}
