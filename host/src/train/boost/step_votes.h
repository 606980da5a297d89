// A sum of decision trees, as step votes. A tree of n leaves becomes n - 1 boxes and a constant,
// and boxes that come again only gain weight.
#pragma once

#include "train/boost/split_tree.h"

typedef struct {
  model_pair pairs[MOST_DEPTH]; // in the order of their inputs; the rest are all zero
  uint16_t pair_count, soma;
} step_box;

typedef struct {
  step_box box;
  float weight; // in logits, or in deviations of a number
} step_vote;

// How much of a model step votes may take. Each costs per_pair for each pair, and per_vote.
typedef struct {
  size_t most, per_pair, per_vote;
} step_budget;

typedef struct {
  step_vote *votes;
  size_t count, most_votes, cost;
  step_budget budget;
  uint32_t *places; // a hash table of votes, counted from 1
  double *biases;   // by soma
} step_votes;

// The most votes that a budget can hold.
size_t step_budget_votes(step_budget budget);
// After a failure, release the votes all the same.
dendra_status step_votes_create(size_t somas, step_budget budget, step_votes *out,
                                dendra_error *err);
void step_votes_release(step_votes *self);
// False, with no change, if the box or the tree might pass the budget. `columns` gives the model's
// input for each of the tree's features.
bool step_votes_add(step_votes *self, const step_box *box, double weight);
bool step_votes_add_tree(step_votes *self, const split_tree *tree, const uint16_t *columns,
                         size_t soma, double rate);
// Adds a share of other votes, for which the budget must have room.
void step_votes_add_all(step_votes *self, const step_votes *other, size_t somas, double share);

// Turns the weights into whole numbers, `unit` to a logit, and drops those that round to 0. A
// weight past WEIGHT_MAX is cast by several copies of its box, while the budget lasts.
void step_votes_round(step_votes *self, double unit);
// Gives each negative weight to the other of two somas, for a score that is their difference.
void step_votes_make_positive(step_votes *self);
// The least that a soma's rounded votes can add up to.
int32_t step_votes_least_total(const step_votes *self, size_t soma);
// Adds a soma's rounded votes to the model's last neuron.
dendra_status step_votes_export(const step_votes *self, size_t soma, dendra_model *model,
                                dendra_error *err);
