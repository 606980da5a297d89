// What boosted and imported trees share in becoming step votes.
#pragma once

#include <string.h>
#include <sys/param.h>

#include "model/model.h"
#include "support/error.h"

// A box's pair on this input, which is put in, unbounded, if it has none yet. The pairs stay in the
// order of their inputs.
static inline model_pair *step_pair_on(model_pair *pairs, size_t *count, uint16_t input) {
  size_t at = 0;
  while (at < *count && pairs[at].input < input) at++;
  if (at == *count || pairs[at].input != input) {
    memmove(&pairs[at + 1], &pairs[at], ((*count)++ - at) * sizeof *pairs);
    pairs[at] = (model_pair){input, NO_LO, NO_HI};
  }
  return &pairs[at];
}

// Adds a box to the model's last neuron. A weight that is too large for one vote takes several.
static inline dendra_status step_add_box(dendra_model *model, const model_pair *pairs, size_t count,
                                         int64_t weight, dendra_error *err) {
  while (weight) {
    int16_t part = (int16_t)MAX(MIN(weight, WEIGHT_MAX), -WEIGHT_MAX);
    TRY(model_add_dendrite(model, (model_dendrite){.weight = part}, err));
    for (size_t p = 0; p < count; p++) TRY(model_add_pair(model, pairs[p], err));
    weight -= part;
  }
  return DENDRA_OK;
}
