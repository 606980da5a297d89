// Chooses how step votes are boosted, and for how many rounds.
#pragma once

#include "train/boost/booster.h"
#include "train/vote/validation.h"

typedef struct {
  boost_plan plan;
  size_t rounds;
  size_t cost; // the most that a fold's votes took
  double loss;
  float *held_logits; // from validation_scores, for the caller to free; NULL for no steps
} step_choice;

// The margin votes that the steps would join have about this size and this loss.
dendra_status step_search(validation *folds, step_budget budget, size_t margin_pairs,
                          double margin_loss, step_choice *out, dendra_error *err);
