// Trains margin dendrites by stochastic gradient descent. The forward pass is the model's own
// integer arithmetic; only the gradient is soft. The parts, in the order in which they work:
//
//   examples      the table as codes, and sets of its rows
//   fold          rows to learn from, with each feature's relevance and each row's neighbours
//   plan          the net's shape, the schedule's length and the scale of the logits
//   net, growth   the dendrites, where they start, and which features they read
//   sampler       the rows of each batch, which augmentation varies and mixes with strangers
//   stepper       one step of Adam on a thread pool, through the vector kernels
//   windows       the order of features that lets the array run the net at full rate
//   descent       the schedule: a probe for the hard rows, the search for features, the long run
#pragma once

#include "train/gradient/net.h"
#include "train/gradient/sampler.h"

typedef struct {
  net_shape shape;
  size_t steps;
  double scale;        // from totals to logits, or to deviations of a number
  double reject_logit; // of "none of these"
  sampler_plan sampling;
  uint64_t seed;
} descent_plan;

// Trains on the fold's kept rows, and then writes each class's total for each of its held rows.
// The net borrows the fold's table. After a failure, release the net all the same.
dendra_status descent_run(const descent_plan *plan, const fold *rows, unsigned threads,
                          const dendra_monitor *monitor, dendrite_net *out, float *held_totals,
                          dendra_error *err);
// Goes on briefly with a trained net, so that it learns the rows that its fold has since gained.
dendra_status descent_resume(const descent_plan *plan, const fold *rows, unsigned threads,
                             const dendra_monitor *monitor, dendrite_net *net, dendra_error *err);
