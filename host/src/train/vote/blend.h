// Weighs margin votes against step votes on held-out rows, and says how well the sum does there.
#pragma once

#include "train/vote/validation.h"

// Each held-out row's outputs for each class. Either kind may be NULL.
typedef struct {
  const float *margin_totals, *step_logits;
  double margin_scale; // the one that the net was trained with
} held_outputs;

// A class's logit is margin_weight * its total + step_weight * its steps' logit. A number's
// estimate is the difference of its two somas' logits.
typedef struct {
  double margin_weight, step_weight;
  double loss; // the mean cross-entropy, or half the mean squared error
} blend;

blend blend_fit(const held_rows *held, const held_outputs *outputs);
// For a table of one class, which has no loss: both kinds move its score alike, but a step
// vote gets no more than `most_logit`.
blend blend_evenly(const held_rows *held, const held_outputs *outputs, double most_logit);
// The loss of step votes as they are.
double blend_step_loss(const held_rows *held, const float *step_logits);

// `place` counts through the held-out rows' classes.
static inline double blend_logit(const blend *self, const held_outputs *outputs, size_t place) {
  return (outputs->margin_totals ? self->margin_weight * outputs->margin_totals[place] : 0) +
         (outputs->step_logits ? self->step_weight * outputs->step_logits[place] : 0);
}
