// Lets held-out rows choose a model's recipe, its size, and its blend of margin and step votes.
#pragma once

#include "train/gradient/plan.h"
#include "train/vote/blend.h"
#include "train/vote/step_search.h"

typedef struct {
  descent_plan plan;
  step_choice steps; // they are in the model if mix.step_weight is above 0
  size_t step_room;  // the cost that they may have there
  blend mix;
  float *held_totals;
  dendrite_net net; // of the first fold, until it is trained on all rows
} choice;

static inline held_outputs choice_outputs(const choice *self) {
  return (held_outputs){self->held_totals, self->steps.held_logits, self->plan.scale};
}

// After a failure, release the choice all the same.
dendra_status search_choose(validation *folds, bool votes, choice *out, dendra_error *err);
void choice_release(choice *self);
