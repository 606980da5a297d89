// One class against the rest, on the rows of the pool that can still teach it something.
#pragma once

#include "train/rules/sheet.h"

enum {
  LOGIT_STEP = 16, // a logit is kept in these parts of a vote of weight 1
  LOGIT_MOST = 2048,
  LOGIT_REACH = LOGIT_MOST + 2 * HEAVY * LOGIT_STEP
};

typedef struct {
  int32_t logit;
  float weight; // makes up for the rows like it that were left out
  float pull;   // its weight times its target, in logits for each step of a score
} sample_row;

typedef struct {
  sheet rows; // padded with rows of weight 0
  sample_row *facts;
  float scale; // logits in a step of a score
  float softplus[2 * LOGIT_REACH + 1];
} sample;

// After a failure, release the sample all the same.
bool sample_create(size_t features, size_t most_rows, sample *out);
void sample_release(sample *self);
// Pads the first `count` rows, once their levels and facts are in place.
void sample_finish(sample *self, size_t count, float scale);

// For the rows of one set that are not in another: the fall in cross-entropy if their scores
// changed, and that change.
float sample_worth(const sample *self, const uint64_t *in, const uint64_t *out, int change);
void sample_shift(sample *self, const uint64_t *in, const uint64_t *out, int change);

// The fall in cross-entropy if a row's score went from `from` steps above what it is to `to`.
static inline float sample_gain(const sample *self, size_t row, int from, int to) {
  sample_row fact = self->facts[row];
  const float *loss = self->softplus + LOGIT_REACH + fact.logit;
  return fact.weight * (loss[from * LOGIT_STEP] - loss[to * LOGIT_STEP]) +
         fact.pull * (float)(to - from);
}
