// Step votes as people write them: dendrites that are joined by max form one step vote if any of
// them states a weight.
#pragma once

#include "model/model.h"

// How far, in proportion, a decimal such as 0.1 may miss a whole number of steps.
#define STEPS_SLACK 1e-9

// Refuses a weight outside a voting soma, and two different ones in one step vote.
dendra_status steps_check(const dendra_neuron *neuron, size_t index, dendra_error *err);

typedef struct {
  bool steps, margins; // whether it has step votes, and dendrites that belong to none
} neuron_votes;

neuron_votes steps_survey(const dendra_neuron *neuron);

// The fewest steps to a weight of 1 that make each weight of a network whole. If none within
// WEIGHT_MAX does, the most that fit.
double steps_exact_unit(const dendra_network *network);
double steps_heaviest(const dendra_network *network);

// Walks a checked neuron's dendrites in order. Set the neuron, and leave the rest zero.
typedef struct {
  const dendra_neuron *neuron;
  size_t next, end; // the end of the run of dendrites that `next` is in
  double weight;    // of that run
} step_reader;

// The next dendrite without its pairs. Its weight is multiplied by `unit` and rounded.
model_dendrite steps_next(step_reader *reader, double unit);
