// Chooses the rows of each step. Rows that the network gets wrong come round more often, and
// strangers teach it to answer "none of these".
#pragma once

#include "train/gradient/distortion.h"

enum { BATCH_PARTS = BATCH / PART_ROWS };

typedef struct {
  row_recipe recipes[BATCH];
  part_targets targets[BATCH_PARTS];
  uint32_t cards[BATCH]; // where each real row stands in the examples
  uint8_t *rows;         // what the recipes give
} batch;

typedef struct {
  const examples *set;
  random_source random;
  size_t strangers; // at the end of each batch
  distortion shaker;
  float *errors; // by example: the probability lately given to wrong answers
  uint32_t *deck;
  size_t deck_size, dealt;
} batch_source;

typedef struct {
  texture grain;
  bool open; // whether there are strangers
  unsigned threads;
} batch_plan;

// After a failure, release the source all the same.
dendra_status batches_create(const examples *set, const batch_plan *plan, uint64_t seed,
                             batch_source *out, dendra_error *err);
void batches_release(batch_source *self);
// Writes a batch's recipes and targets.
void batches_draw(batch_source *self, batch *next);
// Takes note of a batch's errors.
void batches_review(batch_source *self, const batch *done);
