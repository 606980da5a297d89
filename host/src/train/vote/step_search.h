// Chooses how step votes are boosted, and for how many rounds.
#pragma once

#include "train/boost/booster.h"
#include "train/gradient/plan.h"
#include "train/vote/validation.h"

typedef struct {
  boost_plan plan; // its budget is what `pairs` leaves for the votes themselves
  size_t rounds;
  double stair; // in their place, for a table of one class
  size_t cost;  // the most that a fold's votes took of the plan's budget
  size_t pairs; // what they need of the model's room
  double loss;
  float *held_logits; // from validation_scores, for the caller to free; NULL for no steps
} step_choice;

// The margin votes that the steps would join have about this size and this loss.
dendra_status step_search(validation *folds, const model_room *room, size_t margin_pairs,
                          double margin_loss, step_choice *out, dendra_error *err);
// Trains the chosen steps on other rows. After a failure, release the votes all the same.
dendra_status step_refit(const step_choice *chosen, const fold *rows, const dendra_model *model,
                         const dendra_monitor *monitor, step_votes *out, dendra_error *err);
