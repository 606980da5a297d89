// Rounds the leaves' values to whole levels of one unit, which votes can then add up.
#pragma once

#include <math.h>

#include "train/import/walk.h"

// How one tree adds to one output.
typedef struct {
  size_t tree, output;
  double origin; // the value of level 0: that of its fullest leaf
} term;

term levels_term(const walk *trees, size_t tree, size_t output);

static inline int32_t levels_leaf(const walk *trees, term t, const walk_node *leaf, double unit) {
  return (int32_t)lrint((walk_value(trees, t.tree, leaf, t.output) - t.origin) / unit);
}

// What an output's terms come to, all in levels.
typedef struct {
  double offset;      // to add to their sum: the base, the origins, and the mean rounding error
  double variance;    // of the rounding error that is left
  double spread;      // the sum of the terms' standard deviations
  double least, most; // that their sum can be
  double widest;      // level of any leaf
  size_t leaves;
  double extra_votes; // for the levels that one vote's weight cannot hold
} level_sum;

level_sum levels_sum(const walk *trees, size_t output, double unit);
// The coarsest power of two that hardly changes an output, or the finest that is affordable.
double levels_unit(const walk *trees);
