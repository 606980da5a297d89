// Trains a network by stochastic gradient descent. The forward pass is the model's own integer
// arithmetic; only the gradient is soft.
#pragma once

#include "train/arbor.h"

typedef struct {
  arbor_shape shape;
  bool open; // teaches "none of these" too
  size_t steps;
  uint64_t seed;
  unsigned threads;
  const dendra_monitor *monitor;
  double progress_from, progress_to;
} descent_plan;

// The scale that turns scores into the logits that were trained.
double descent_softmax_scale(const arbor_shape *shape, size_t classes);

// Trains on one set, and then writes the best total for each row of the other. After a failure,
// release the network all the same.
dendra_status descent_run(const descent_plan *plan, const examples *set, const examples *held,
                          arbor *out, int32_t *held_totals, dendra_error *err);
