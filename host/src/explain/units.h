// From codes back to the user's units.
#pragma once

#include "model/model.h"

// How much of the feature one code spans, on average over the middle of its codes.
double units_step(const model_feature *feature);

// Whether lying in the dendrite's box helps the neuron to fire. If not, the box is a hole.
static inline bool dendrite_admits(const model_neuron *neuron, const model_dendrite *dendrite) {
  return neuron->inhibitory == dendrite->inhibitory;
}

typedef struct {
  int first, last;
} code_range;

// The codes that count as inside a pair, once a fold's threshold and limiter have moved its faces.
code_range pair_inside(const model_neuron *neuron, const model_dendrite *dendrite, model_pair pair);

static inline bool range_holds(code_range range, int code) {
  return code >= range.first && code <= range.last;
}
