// Chooses the rows of each step. Heavy rows, and rows that the net gets wrong, come round more
// often, and strangers teach it to answer "none of these".
#pragma once

#include "train/gradient/augmentation.h"

enum { BATCH_PARTS = BATCH / PART_ROWS };

typedef struct {
  row_mix mixes[BATCH];
  part_targets targets[BATCH_PARTS];
  uint32_t drawn[BATCH]; // where each real row stands in the examples
  uint8_t *rows;         // what the mixes give
} batch;

typedef struct {
  noise_shares noise;
  float stranger_weight; // of a stranger in the loss, beside a real row
} sampler_plan;

typedef struct {
  sampler_plan plan;
  const examples *set;
  random_source random;
  size_t strangers; // at the end of each batch
  augmentation augmenter;
  float *errors; // by example: the probability lately given to wrong answers
  float mean_weight;
  uint32_t *epoch; // examples, shuffled
  size_t epoch_size, used;
} sampler;

// After a failure, release the sampler all the same.
dendra_status sampler_create(const fold *rows, const sampler_plan *plan, uint64_t seed,
                             sampler *out, dendra_error *err);
void sampler_release(sampler *self);
// Writes a batch's mixes and targets.
void sampler_draw(sampler *self, batch *next);
// Takes note of a batch's errors.
void sampler_review(sampler *self, const batch *done);
