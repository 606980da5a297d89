// How near a model of a number comes to a table's targets. A rejected row counts with its estimate.
#include "eval.h"
#include "support/grow.h"

typedef struct {
  size_t rows, unlabelled, rejected;
  double mean, squared_deviations; // of the targets, by Welford's method
  double absolute_errors, squared_errors;
  dendra_answer *answers;
  size_t room;
} errors;

static void add_row(errors *e, double target, double estimate) {
  double deviation = target - e->mean;
  e->mean += deviation / (double)++e->rows;
  e->squared_deviations += deviation * (target - e->mean);
  e->absolute_errors += fabs(estimate - target);
  e->squared_errors += (estimate - target) * (estimate - target);
}

static dendra_status add_batch(errors *e, const cli_job *job, const dendra_batch *batch,
                               dendra_error *err) {
  if (!GROW(e->answers, e->room, batch->rows.count)) return fail_memory(err);
  TRY(dendra_classify(job->device, &batch->rows, e->answers, NULL, err));
  for (size_t row = 0; row < batch->rows.count; row++) {
    if (isnan(batch->targets[row])) {
      e->unlabelled++;
      continue;
    }
    double estimate;
    dendra_estimates(job->model, &e->answers[row], 1, &estimate);
    add_row(e, batch->targets[row], estimate);
    e->rejected += !e->answers[row].accepted;
  }
  return DENDRA_OK;
}

static dendra_status add_table(errors *e, const cli_job *job, dendra_error *err) {
  for (;;) {
    dendra_batch batch;
    TRY(dendra_reader_next(job->reader, &batch, err));
    if (!batch.rows.count) break;
    TRY(add_batch(e, job, &batch, err));
  }
  if (!e->rows) return fail(err, DENDRA_EFORMAT, "%s: no row has a target", job->data_path);
  if (e->unlabelled) cli_note("rows skipped for having no target: %zu", e->unlabelled);
  return DENDRA_OK;
}

// NaN when every target is the same.
static double r_squared(const errors *e) {
  return e->squared_deviations > 0 ? 1 - e->squared_errors / e->squared_deviations : NAN;
}

static double mean_error(const errors *e) { return e->absolute_errors / (double)e->rows; }

static void print_text(const errors *e) {
  printf("rows                %zu\n", e->rows);
  if (!isnan(r_squared(e))) printf("R²                  %.4f\n", r_squared(e));
  printf("mean absolute error %.6g\n", mean_error(e));
  print_share("rejected           ", e->rejected, e->rows);
}

static json_t *errors_json(const errors *e) {
  return json_pack("{sI sI so so sI so}",                           //
                   "rows", (json_int_t)e->rows,                     //
                   "unlabelled", (json_int_t)e->unlabelled,         //
                   "r2", real_json(r_squared(e)),                   //
                   "mean_absolute_error", real_json(mean_error(e)), //
                   "rejected", (json_int_t)e->rejected,             //
                   "reject_rate", share_json(e->rejected, e->rows));
}

dendra_status eval_numbers(const cli_job *job, bool as_json, dendra_error *err) {
  errors e = {0};
  dendra_status status = add_table(&e, job, err);
  if (status == DENDRA_OK && as_json) status = cli_print_json(errors_json(&e), err);
  else if (status == DENDRA_OK) print_text(&e);
  free(e.answers);
  return status;
}
