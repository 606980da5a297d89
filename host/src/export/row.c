// What the rows of an export hold.
#include <stdlib.h>
#include <sys/param.h>

#include "export/export.h"
#include "support/error.h"

unsigned export_greatest_code(const model_feature *feature) {
  return MAX(feature->first_code + feature->cut_count, feature->missing_code);
}

static row_entry code_entry(const export_job *job, uint32_t feature) {
  if (job->options.as != DENDRA_AS_LOGIC) return (row_entry){feature, 8};
  unsigned bits = 1;
  while (export_greatest_code(&job->model->features[feature]) >> bits) bits++;
  return (row_entry){feature, bits};
}

// With codes, integers only serve to make test rows, so they get all the room there is.
static integer_range value_range(const export_job *job) {
  int64_t values = INT64_C(1) << (export_takes_codes(job) ? EXPORT_BITS_MAX : job->options.bits);
  if (job->options.input == DENDRA_INPUT_UNSIGNED) return (integer_range){0, values - 1};
  return (integer_range){-values / 2, values / 2 - 1};
}

static void link_columns(export_job *job) {
  for (size_t f = job->model->feature_count; f-- > job->model->column_count;) {
    uint32_t *next = &job->next_of_column[job->model->features[f].column];
    job->next_of_column[f] = *next;
    *next = (uint32_t)f;
  }
}

static void note_missing_guard(const export_job *job) {
  for (size_t f = 0; f < job->model->feature_count; f++) {
    const model_feature *feature = &job->model->features[f];
    if (feature->lowest <= MIN(feature->first_code, feature->missing_code) &&
        feature->highest >= export_greatest_code(feature))
      continue;
    monitor_note(&job->options.monitor,
                 "rows of codes pass no guard, so this export may accept a far-out row or a gap "
                 "that `predict` rejects");
    return;
  }
}

dendra_status export_lay_out_row(export_job *job, const uint16_t *features, size_t count,
                                 dendra_error *err) {
  const dendra_model *model = job->model;
  job->entries = calloc(model->feature_count, sizeof *job->entries);
  if (!job->entries) return fail_memory(err);
  row_entry *next = job->entries;
  if (!export_takes_codes(job)) {
    for (uint32_t c = 0; c < model->column_count; c++) *next++ = (row_entry){c, job->options.bits};
  } else if (features) {
    for (size_t i = 0; i < count; i++) *next++ = code_entry(job, features[i]);
  } else {
    for (uint32_t f = 0; f < model->feature_count; f++)
      if (model->input_used[f]) *next++ = code_entry(job, f);
    if (next == job->entries) *next++ = code_entry(job, 0); // no row is empty
  }
  job->row_values = job->row_size = (size_t)(next - job->entries);
  return DENDRA_OK;
}

dendra_status export_plan_row(export_job *job, const uint16_t *features, size_t count,
                              dendra_error *err) {
  if (job->model->front && job->options.input != DENDRA_INPUT_SIGNED)
    return fail(err, DENDRA_EINVAL, "a model of recordings takes signed samples");
  TRY(export_lay_out_row(job, features, count, err));
  job->range = value_range(job);
  job->columns = calloc(job->model->column_count, sizeof *job->columns);
  job->next_of_column = calloc(job->model->feature_count, sizeof *job->next_of_column);
  if (!job->columns || !job->next_of_column) return fail_memory(err);
  link_columns(job);
  TRY(export_choose_scales(job, err));
  if (export_takes_codes(job)) note_missing_guard(job);
  return export_make_test_rows(job, err);
}

dendra_status export_plan_usual_row(export_job *job, dendra_error *err) {
  return export_plan_row(job, NULL, 0, err);
}

void export_drop_row(export_job *job) {
  free(job->columns), job->columns = NULL;
  free(job->next_of_column), job->next_of_column = NULL;
  free(job->entries), job->entries = NULL;
  free(job->test_rows), job->test_rows = NULL;
  free(job->test_answers), job->test_answers = NULL;
  job->test_count = 0;
}
