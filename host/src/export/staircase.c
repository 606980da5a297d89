// From an export's integers to the model's codes.
#include <math.h>
#include <sys/param.h>

#include "export/export.h"
#include "model/reference.h"

// The offset is a whole number of steps. Adding those first leaves one rounding, so the result is
// the very double that the decimal would be read as, even where a cut lies on it.
static double value_of(const export_column *column, int64_t integer) {
  double steps = (double)integer + round(column->offset * column->scale);
  return column->scale >= 1 ? steps / column->scale : steps * round(1 / column->scale);
}

int64_t export_first_integer(const export_job *job, size_t column, double value) {
  int64_t low = job->range.least, high = job->range.most + 1;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (value_of(&job->columns[column], middle) >= value) high = middle;
    else low = middle + 1;
  }
  return low;
}

int64_t export_code_start(const export_job *job, size_t feature, int code) {
  const model_feature *about = &job->model->features[feature];
  return export_first_integer(job, about->column, feature_code_start(about, code));
}

uint8_t export_code(const export_job *job, size_t feature, int64_t integer) {
  const model_feature *about = &job->model->features[feature];
  const export_column *column = &job->columns[about->column];
  bool gap = column->gap_is_reserved && integer == column->gap.value;
  return reference_code(about, gap ? NAN : value_of(column, integer));
}

static code_step guarded_step(const model_feature *feature, int64_t value, uint8_t code) {
  code_step step = {value, code, code, false};
  step.refused = !guard_admits(&step.code, feature->lowest, feature->highest, feature->stand_in);
  return step;
}

static bool same_step(code_step a, code_step b) {
  return a.code == b.code && a.refused == b.refused;
}

static void append_step(staircase *stairs, code_step step) {
  if (!stairs->count || !same_step(stairs->steps[stairs->count - 1], step))
    stairs->steps[stairs->count++] = step;
}

static code_step step_at(const export_job *job, size_t feature, int64_t integer) {
  return guarded_step(&job->model->features[feature], integer, export_code(job, feature, integer));
}

// Steps start at the cuts, and around a reserved gap, which lies beside one end of the range.
void export_staircase(const export_job *job, size_t feature, staircase *out) {
  const model_feature *about = &job->model->features[feature];
  out->count = 0;
  if (export_takes_codes(job)) {
    for (unsigned code = 0; code <= export_greatest_code(about); code++)
      append_step(out, (code_step){code, (uint8_t)code, (uint8_t)code, false});
    return;
  }
  int64_t next = job->range.least, last = job->range.most;
  for (; next <= MIN(job->range.least + 2, last); next++)
    append_step(out, step_at(job, feature, next));
  for (size_t c = 0; c < about->cut_count; c++) {
    int64_t integer = export_first_integer(job, about->column, about->cuts[c]);
    if (integer >= next && integer < last - 1) append_step(out, step_at(job, feature, integer));
  }
  for (next = MAX(next, last - 1); next <= last; next++)
    append_step(out, step_at(job, feature, next));
}

void staircase_keep_guard(staircase *stairs) {
  size_t kept = 1;
  for (size_t s = 1; s < stairs->count; s++)
    if (stairs->steps[s].refused != stairs->steps[kept - 1].refused)
      stairs->steps[kept++] = stairs->steps[s];
  stairs->count = kept;
}

// ---- Gaps and new words ----

static bool acts_as(const export_job *job, size_t column, int64_t integer, double value) {
  FOR_FEATURES_OF(job, column, f) {
    const model_feature *feature = &job->model->features[f];
    code_step wanted = guarded_step(feature, 0, reference_code(feature, value));
    if (!same_step(step_at(job, f, integer), wanted)) return false;
  }
  return true;
}

static bool is_refused(const export_job *job, size_t column, double value) {
  FOR_FEATURES_OF(job, column, f) {
    const model_feature *feature = &job->model->features[f];
    if (guarded_step(feature, 0, reference_code(feature, value)).refused) return true;
  }
  return false;
}

// An integer that gets the same answers as a value. If there is none and the guard refuses the
// value, then any integer that it refuses too.
static optional_integer find_equivalent(const export_job *job, size_t column, double value) {
  optional_integer refused = {0};
  FOR_FEATURES_OF(job, column, f) {
    staircase stairs;
    export_staircase(job, f, &stairs);
    for (size_t s = 0; s < stairs.count; s++) {
      optional_integer found = {true, stairs.steps[s].value};
      if (acts_as(job, column, found.value, value)) return found;
      if (stairs.steps[s].refused) refused = found;
    }
  }
  return is_refused(job, column, value) ? refused : (optional_integer){0};
}

void export_find_specials(export_job *job, size_t column) {
  const model_feature *feature = &job->model->features[column];
  export_column *self = &job->columns[column];
  self->gap = find_equivalent(job, column, NAN);
  // The ends themselves are what a clamped value or a saturated sensor gives.
  int64_t spare = job->range.least < 0 ? job->range.least + 1 : job->range.most - 1;
  bool is_free = spare < self->ordinary.least || spare > self->ordinary.most;
  if (!self->gap.exists && is_free && !is_refused(job, column, NAN)) {
    self->gap = (optional_integer){true, spare};
    self->gap_is_reserved = true;
  }
  if (feature->category_count) self->new_word = find_equivalent(job, column, feature->new_word);
}
