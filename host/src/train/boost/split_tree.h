// Grows one small decision tree that fits the gradients of some rows, from histograms of codes.
#pragma once

#include "train/gradient/examples.h"

enum { MOST_DEPTH = 6, MOST_NODES = 2 << MOST_DEPTH };

// The loss's first two derivatives by a logit, of one row or summed over several.
typedef struct {
  float slope, curvature;
} derivatives;

// Node 0 is the root. A split's children are nodes `low` and `low + 1`; a leaf has low = 0.
typedef struct {
  uint32_t feature, rows;
  uint8_t last_low_code, low;
  float value; // what a leaf adds to the logit
} split_node;

typedef struct {
  split_node nodes[MOST_NODES];
  size_t count;
} split_tree;

typedef struct {
  size_t depth;          // at most MOST_DEPTH
  float shrinkage;       // curvature that holds a child to its parent's value
  float least_gain;      // of a split, in units of what noise would gain
  float least_curvature; // of a child
} tree_limits;

// Each feature's distinct codes among the rows are its bins.
typedef struct {
  size_t features;
  uint8_t *bins;           // by row and feature
  uint32_t *first_bin;     // by feature, with one more for the end
  uint8_t *codes;          // by bin
  derivatives *histograms; // one for each depth
  uint32_t *spare_rows;
} tree_grower;

// The grower numbers the rows from 0. After a failure, release it all the same.
dendra_status grower_create(const coded_table *table, const uint32_t *rows, size_t count,
                            tree_grower *out, dendra_error *err);
void grower_release(tree_grower *self);

// What one tree may look at. Growing it reorders the rows.
typedef struct {
  const derivatives *by_row;
  uint32_t *rows, *features;
  size_t row_count, feature_count;
} tree_sample;

void grower_grow(tree_grower *self, const tree_sample *sample, const tree_limits *limits,
                 split_tree *out);

static inline float split_tree_value(const split_tree *tree, const uint8_t *codes) {
  const split_node *node = tree->nodes;
  while (node->low) node = &tree->nodes[node->low + (codes[node->feature] > node->last_low_code)];
  return node->value;
}
