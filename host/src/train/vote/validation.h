// The folds on which candidates are tried, and the rows that they hold out.
#pragma once

#include "train/gradient/fold.h"

enum { MOST_FOLDS = 4 };

// The folds' held-out rows, one fold after another.
typedef struct {
  const coded_table *table;
  uint32_t *rows;
  size_t count;
} held_rows;

// It points into itself, and so cannot be moved.
typedef struct {
  const dendra_train_options *options;
  const dendra_model *model; // which has its features' codes
  coded_table table;
  fold folds[MOST_FOLDS];
  size_t fold_count, parts;
  bool spares_rows; // the table is so long that the net of its one fold can be the model's
  held_rows held;
  size_t first_held[MOST_FOLDS];
  double done, reported; // progress before the jobs under way, and with them
} validation;

// After a failure, release the validation all the same.
dendra_status validation_create(const dendra_table *table, const dendra_model *model,
                                const dendra_train_options *options, validation *out,
                                dendra_error *err);
void validation_release(validation *self);

typedef struct {
  void *context;
  size_t index;
  unsigned threads; // that this job may use
  const dendra_monitor *monitor;
} job;
typedef dendra_status job_task(const job *work, dendra_error *err);

// Runs `count` jobs side by side, at most MOST_FOLDS. They take `share` of the progress that is
// left.
dendra_status validation_run(validation *self, size_t count, double share, job_task *task,
                             void *context, dendra_error *err);
// Zeros, one for each held-out row and class; NULL when memory runs out.
float *validation_scores(const validation *self);
// A fold's part of those.
static inline float *validation_part(const validation *self, float *scores, size_t index) {
  return scores + self->first_held[index] * self->table.classes;
}
