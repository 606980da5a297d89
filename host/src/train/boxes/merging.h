// The `merging` trainer: rows merge into boxes, and the boxes then grow into the space between
// them. Boxes of two classes never overlap, so no point fires two neurons.
#pragma once

#include "train/boxes/box_tree.h"

// Merging may use up half of epsilon, and growth has the rest.
static inline int merging_radius(int epsilon) { return epsilon / 2; }

// Replaces the rows with boxes that hold them.
dendra_status merge_boxes(box_tree *tree, const dendra_train_options *options, dendra_error *err);

// Whether every point of the box lies within `radius` codes of a row of the class. It says no when
// it cannot tell quickly. `scratch` has room for one box.
bool box_is_near_rows(const box_tree *rows, uint32_t label, uint8_t *box, int radius,
                      uint8_t *scratch);

// Gives the grown boxes, in the tree's order.
dendra_status grow_boxes(const box_tree *cores, const dendra_train_options *options, box_set *out,
                         dendra_error *err);

// The share of the trainer's progress that merging takes.
#define MERGING_SHARE 0.9
