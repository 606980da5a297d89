// Trains a network by stochastic gradient descent. The forward pass is the model's own integer
// arithmetic; only the gradient is soft.
#pragma once

#include "train/gradient/net.h"
#include "train/gradient/sampler.h"

typedef struct {
  net_shape shape;
  sampler_plan batches;
  size_t steps;
  double softmax_scale; // from totals to logits
  uint64_t seed;
  const dendra_monitor *monitor;
  double progress_from, progress_to;
} descent_plan;

// Trains on one set, and then writes the best total for each row of the other. After a failure,
// release the network all the same.
dendra_status descent_run(const descent_plan *plan, const examples *set, const examples *held,
                          dendrite_net *out, int32_t *held_totals, dendra_error *err);
