// The reference as a device: one row at a time.
#include <stdlib.h>

#include "device/backend.h"
#include "model/reference.h"
#include "support/error.h"

enum { ROWS_BETWEEN_REPORTS = 256 };

typedef struct {
  const dendra_model *model;
  uint8_t inputs[DENDRA_MAX_FEATURES + DENDRA_MAX_CLASSES];
  int32_t scores[DENDRA_MAX_CLASSES];
} ref_program;

typedef struct {
  backend base;
  const dendra_monitor *monitor;
  ref_program *program;
} ref_backend;

static dendra_status prepare(const backend *self, const dendra_model *model, void **out,
                             dendra_error *err) {
  (void)self;
  ref_program *program = *out = calloc(1, sizeof *program);
  if (!program) return fail_memory(err);
  program->model = model;
  return DENDRA_OK;
}

static dendra_status load(backend *self, void *program, dendra_error *err) {
  (void)err;
  ((ref_backend *)self)->program = program;
  return DENDRA_OK;
}

static void classify_row(ref_program *program, backend_job *job, size_t row) {
  const dendra_model *model = program->model;
  reference_encode(model, &job->rows, row, program->inputs);
  int32_t *scores = job->scores ? job->scores + row * model->class_count : program->scores;
  job->answers[row] = reference_classify(model, program->inputs, scores);
}

static dendra_status classify(backend *self, backend_job *job, dendra_error *err) {
  ref_backend *ref = (ref_backend *)self;
  while (job->answered < job->rows.count) {
    classify_row(ref->program, job, job->answered++);
    if (job->answered % ROWS_BETWEEN_REPORTS == 0)
      TRY(monitor_progress(ref->monitor, (double)job->answered / (double)job->rows.count, err));
  }
  return DENDRA_OK;
}

static void close_ref(backend *self) { free(self); }

dendra_status backend_open_ref(const char *spec, const dendra_device_options *options,
                               backend **out, dendra_error *err) {
  static const backend_calls calls = {prepare, free, load, classify, NULL, close_ref};
  (void)spec;
  ref_backend *ref = malloc(sizeof *ref);
  if (!ref) return fail_memory(err);
  *ref = (ref_backend){.base = {&calls}, .monitor = &options->monitor};
  *out = &ref->base;
  return DENDRA_OK;
}
