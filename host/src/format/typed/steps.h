// Step votes as people write them: dendrites that are joined by max form one step vote if any of
// them states a weight.
#pragma once

#include "model/model.h"

// Refuses a weight outside a voting soma, and two different ones in one step vote.
dendra_status steps_check(const dendra_neuron *neuron, size_t index, dendra_error *err);

// Walks a checked neuron's dendrites in order. Set the neuron, and leave the rest zero.
typedef struct {
  const dendra_neuron *neuron;
  size_t next, end; // the end of the run of dendrites that `next` is in
  double weight;    // of that run
} step_reader;

// The next dendrite without its pairs. Its weight is multiplied by `unit` and rounded.
model_dendrite steps_next(step_reader *reader, double unit);
