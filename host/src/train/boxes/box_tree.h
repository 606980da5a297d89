// Finds the boxes in a region without looking at them all.
#pragma once

#include "train/boxes/box.h"

#define MIXED_LABELS UINT32_MAX

typedef struct {
  box_set boxes; // neighbours stand close together
  box_set nodes; // each encloses its boxes; the children of node i are 2i + 1 and 2i + 2
} box_tree;

// Copies those of the boxes that have any weight.
dendra_status box_tree_create(const box_set *set, box_tree *out, dendra_error *err);
void box_tree_free(box_tree *tree);
// Call it when a box has grown.
void box_tree_refit(box_tree *tree, size_t index);

typedef struct {
  const uint8_t *region;
  uint32_t label;
  bool own;         // finds boxes of that label, not of the others
  bool all_but_one; // a box may miss the region on one feature
  size_t start;     // the box around which to look first
  size_t budget;    // gives up after this many leaves; 0 never does
  // Sees each box found, and the search goes on. Without it the first ends the search.
  void (*visit)(void *context, size_t index);
  void *context;
} box_query;

// Whether a box ended the search.
bool box_tree_search(const box_tree *tree, box_query query);

// The distance from a box to the nearest foreign one, or 0 when there is none. In a large tree it
// may miss the very nearest.
int box_tree_clearance(const box_tree *tree, size_t index);
