// A checked forest, with each tree's nodes in pre-order, so a left child follows its parent.
#pragma once

#include "train/import/import.h"

typedef struct {
  const import_node *source;
  uint32_t parent, right, depth; // a root has depth 0 and no parent; a leaf has no right child
  uint16_t feature, boundary;    // a row goes right when this feature's code reaches the boundary
} walk_node;

typedef struct {
  const import_forest *forest;
  walk_node *nodes;
  size_t *starts; // each tree's first node, and then the count of all
  size_t outputs;
} walk;

// Release *out even after a failure.
dendra_status walk_make(const import_forest *forest, walk *out, dendra_error *err);
void walk_release(walk *self);

static inline bool walk_is_leaf(const walk_node *node) { return node->source->left == IMPORT_LEAF; }

// Between two classes only the second's lead matters, so the first needs no votes.
static inline bool walk_feeds(const walk *self, size_t tree, size_t output) {
  int32_t fed = self->forest->trees[tree].output;
  return fed == IMPORT_EVERY_CLASS ? self->outputs != 2 || output == 1 : (size_t)fed == output;
}

static inline double walk_value(const walk *self, size_t tree, const walk_node *leaf,
                                size_t output) {
  const double *values = &self->forest->values[leaf->source->value];
  if (self->forest->trees[tree].output != IMPORT_EVERY_CLASS) return *values;
  return self->outputs == 2 ? values[1] - values[0] : values[output];
}
