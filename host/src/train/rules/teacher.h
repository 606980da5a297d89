// A large model of the table, whose opinion of made-up rows the rules learn.
#pragma once

#include "train/rules/grid.h"

enum { LESSON_ROWS = 4096, CERTAIN = UINT8_MAX };

typedef struct {
  dendra_model *model; // NULL for a table of one class
  dendra_device *device;
  size_t features, classes;
  float *values;
  dendra_answer *answers;
  int32_t *scores;
  double *probabilities; // of the last rows asked about, row after row
} teacher;

// After a failure, release the teacher all the same.
dendra_status teacher_train(const dendra_table *table, const grid *coded,
                            const dendra_train_options *options, teacher *out, dendra_error *err);
// Fills in the probabilities for LESSON_ROWS rows of codes, laid out as the grid's are.
dendra_status teacher_ask(teacher *self, const uint8_t *codes, dendra_error *err);
void teacher_release(teacher *self);
