// Trains step votes by gradient boosting: each round adds, for each class, a small decision tree
// that fits what the trees so far get wrong. Steps suit the sharp rules that margins blur.
//
//   split_tree   grows one tree
//   step_votes   keeps the sum of the trees as boxes with weights, within a budget
//   booster      the rounds, and the logits of the rows so far
#pragma once

#include "train/boost/step_votes.h"
#include "train/gradient/fold.h"

typedef struct {
  tree_limits tree;
  float rate;          // the share of each tree that is kept
  float feature_share; // that each tree may read
  step_budget budget;
  uint64_t seed;
} boost_plan;

typedef struct {
  step_votes votes;
  float *held_logits; // by held row and class
  size_t rounds;
  bool full; // the budget has run out

  // Private to booster.c.
  boost_plan plan;
  const fold *rows;
  tree_grower grower;
  uint32_t *learnt; // all the kept rows, or enough of them
  size_t count;
  float *logits, *expected; // by learnt row and class; the probabilities, or a number's estimate
  float mean_weight;
  derivatives *by_row;
  uint32_t *sampled_rows, *features;
  random_source random;
} booster;

// After a failure, release the booster all the same.
dendra_status booster_create(const boost_plan *plan, const fold *rows, booster *out,
                             dendra_error *err);
void booster_release(booster *self);
// Goes on until it has made this many rounds in all, or is full.
dendra_status booster_run(booster *self, size_t rounds, const dendra_monitor *monitor,
                          dendra_error *err);
