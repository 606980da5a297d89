// Lets held-out rows choose a model's recipe, its size, and its blend of margin and step votes.
#pragma once

#include "train/vote/blend.h"
#include "train/vote/step_search.h"

// A net of margin votes, and how it did on the held-out rows.
typedef struct {
  recipe style;
  size_t pairs;
  descent_plan plan;
  dendrite_net net; // of the first fold, until it is trained on all rows
  float *held_totals;
  blend mix; // the step votes are in the model if their weight is above 0
  double cost;
  bool wants_room; // for step votes that would earn their pairs
} candidate;

typedef struct {
  candidate best;
  step_choice steps;
} choice;

static inline held_outputs outputs_of(const candidate *margins, const step_choice *steps) {
  return (held_outputs){margins->held_totals, steps->held_logits, margins->plan.scale};
}

// Of the blend, from 0 to 1.
static inline double margin_share(const candidate *self) {
  return self->mix.margin_weight /
         (self->mix.margin_weight + self->mix.step_weight * self->plan.scale);
}

// After a failure, release the choice all the same.
dendra_status search_choose(validation *folds, bool votes, choice *out, dendra_error *err);
void choice_release(choice *self);
