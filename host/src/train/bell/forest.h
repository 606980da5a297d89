// Trees in floating point, while they learn: one a class, all of one size.
#pragma once

#include "model/model.h"
#include "support/random.h"

// An operand is a slot: a feature, the blank slot, or the output of an earlier node of the tree.
// Slots hold the distance from one half. The blank one holds 0, and is the y of a one-input node.
typedef struct {
  uint32_t x, y;
  float k[NODE_COEFFICIENTS]; // as in runtime/tree.h
} forest_node;

typedef struct {
  size_t feature_count, tree_count, tree_size;
  forest_node *nodes; // tree by tree, each ending with its root; release with free
} forest;

static inline uint32_t forest_blank_slot(const forest *self) { return self->feature_count; }
static inline uint32_t forest_node_slot(const forest *self, size_t node) {
  return self->feature_count + 1 + node;
}
static inline forest_node *forest_tree(const forest *self, size_t tree) {
  return self->nodes + tree * self->tree_size;
}

// The next three need feature_count and tree_count set.
// The leaves a tree that suit so many features, with at most node_room nodes in all.
size_t forest_usual_leaves(const forest *self, size_t node_room);
// Balanced trees, whose leaves forest_fill_leaves must then fill.
dendra_status forest_balance(forest *self, size_t leaves, dendra_error *err);
// Every tree takes this shape, such as "((a b) (c))", whose names are the model's features.
dendra_status forest_parse(forest *self, const char *shape, const dendra_model *model,
                           dendra_error *err);

// Deals out successive shuffles of these features.
void forest_fill_leaves(forest *self, size_t tree, uint32_t *features, size_t count,
                        random_source *random);

// Adds the trees to a model in fixed point, and sets its scales.
dendra_status forest_to_model(const forest *self, char *const *class_names, dendra_model *model,
                              dendra_error *err);
