// Turns another library's decision trees into a model of step votes.
#pragma once

#include "dendra.h"

enum { IMPORT_LEAF = -1, IMPORT_EVERY_CLASS = -1 };

typedef struct {
  double threshold;
  double cover;        // how much of the training data reaches a leaf, in any unit
  double gain;         // of a split, in any unit
  int32_t left, right; // nodes of the forest, or IMPORT_LEAF
  uint32_t column;
  uint32_t value;  // where a leaf's values start
  bool equal_left; // the test for going left is value <= threshold, not value < threshold
  bool gap_left;
} import_node;

typedef struct {
  uint32_t root;
  int32_t output; // the class that it adds to (0 for a number), or a value a leaf for every class
} import_tree;

// What an output means. It is its base, plus `scale` times the sum of its trees' leaves.
typedef enum { IMPORT_LOGITS, IMPORT_SHARES, IMPORT_NUMBER } import_meaning;

typedef struct {
  const import_tree *trees;
  const import_node *nodes;
  const double *values, *bases; // one base a class, or one for a number
  size_t tree_count, node_count, value_count;
  double scale;
  import_meaning meaning;
  bool rounds_to_float; // a row's values, before it compares them
  const char *const *column_names, *const *class_names;
  size_t column_count, class_count;
} import_forest;

// With ordinary rows the model gets a guard. Without them, NULL, it rejects nothing.
dendra_status import_trees(const import_forest *forest, const dendra_table *ordinary,
                           const dendra_monitor *monitor, dendra_model **out, dendra_error *err);
