#include "train/vote/validation.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/parallel.h"

enum {
  WANTED_ROWS = 1600, // held out, to tell candidates apart and to place a threshold
  LONG_TABLE = 12000, // rows
  SPARED_PARTS = 12,  // a long table's net hardly misses one row in this many
  MOST_HELD_ROWS = 8192
};

static const double PREPARING_SHARE = 0.02; // of the progress

typedef struct {
  validation *owner;
  job_task *task;
  void *context;
  size_t count;
  unsigned workers;
  double span; // of the progress
  atomic_bool cancelled;
  dendra_status statuses[MOST_FOLDS];
  dendra_error errors[MOST_FOLDS];
} job_set;

typedef struct {
  job_set *set;
  size_t index;
  bool reports; // only the calling thread may use the caller's monitor
} job_watch;

static int watch_job(void *user, double done) {
  const job_watch *watch = user;
  job_set *set = watch->set;
  size_t turn = watch->index / set->workers, turns = howmany(set->count, set->workers);
  double all = set->owner->done + set->span * ((double)turn + done) / (double)turns;
  if (watch->reports && !set->cancelled) {
    set->owner->reported = MAX(set->owner->reported, all);
    set->cancelled =
        monitor_progress(&set->owner->options->monitor, set->owner->reported, NULL) != DENDRA_OK;
  }
  return set->cancelled;
}

static bool run_job(void *context, unsigned worker, size_t index) {
  job_set *set = context;
  job_watch watch = {set, index, worker == 0};
  dendra_monitor monitor = {.progress = watch_job, .user = &watch};
  job work = {set->context, index, set->owner->options->threads / set->workers, &monitor};
  return (set->statuses[index] = set->task(&work, &set->errors[index])) == DENDRA_OK;
}

dendra_status validation_run(validation *self, size_t count, double share, job_task *task,
                             void *context, dendra_error *err) {
  job_set set = {.owner = self,
                 .task = task,
                 .context = context,
                 .count = count,
                 .workers = (unsigned)MIN(self->options->threads, count),
                 .span = share * (1 - self->done)};
  parallel_for(set.workers, count, run_job, &set);
  self->done += set.span;
  for (size_t i = 0; i < count; i++)
    if (set.statuses[i] != DENDRA_OK)
      return fail(err, set.statuses[i], "%s", set.errors[i].message);
  return DENDRA_OK;
}

static dendra_status create_fold(const job *work, dendra_error *err) {
  validation *self = work->context;
  return fold_create(&self->table, self->parts, (work->index + 1) % self->parts,
                     self->options->seed, work->threads, &self->folds[work->index], err);
}

static dendra_status list_held(validation *self, dendra_error *err) {
  held_rows *held = &self->held;
  *held = (held_rows){.table = &self->table, .rows = calloc(self->table.rows, sizeof *held->rows)};
  if (!held->rows) return fail_memory(err);
  for (size_t i = 0; i < self->fold_count; i++) {
    const examples *part = &self->folds[i].held;
    self->first_held[i] = held->count;
    memcpy(held->rows + held->count, part->rows, part->count * sizeof *held->rows);
    held->count += part->count;
  }
  return DENDRA_OK;
}

dendra_status validation_create(const dendra_table *table, const dendra_model *model,
                                const dendra_train_options *options, validation *out,
                                dendra_error *err) {
  size_t rows = table->rows.count;
  *out = (validation){
      .options = options, .model = model, .parts = MOST_FOLDS, .fold_count = MOST_FOLDS};
  if (!table->groups) { // or else it is the groups that count, and they are few
    out->spares_rows = rows >= LONG_TABLE;
    if (out->spares_rows) out->parts = MAX(SPARED_PARTS, rows / MOST_HELD_ROWS);
    out->fold_count =
        out->spares_rows ? 1 : MIN(howmany(WANTED_ROWS * out->parts, rows), MOST_FOLDS);
  }
  TRY(coded_table_create(table, model, &out->table, err));
  TRY(validation_run(out, out->fold_count, PREPARING_SHARE, create_fold, out, err));
  return list_held(out, err);
}

void validation_release(validation *self) {
  for (size_t i = 0; i < self->fold_count; i++) fold_release(&self->folds[i]);
  free(self->held.rows);
  coded_table_release(&self->table);
}

float *validation_scores(const validation *self) {
  return calloc(self->held.count + 1, self->table.classes * sizeof(float));
}
