// The dendrites of every class while they are trained.
#pragma once

#include "train/gradient/examples.h"
#include "train/gradient/kernels.h"

enum { WINDOW = BLOCK_PAIRS, MOST_BLOCKS = 2, MOST_PAIRS = MOST_BLOCKS * BLOCK_PAIRS };

// What the finished model must be like.
typedef struct {
  bool votes;
  size_t dendrites;
  size_t width;         // pairs in a dendrite, at most WINDOW
  size_t cells;         // of the ring that the windows are for
  size_t most_features; // that the whole model may read
} net_shape;

// Class c has dendrites starts[c] up to starts[c + 1]. A dendrite with too few features to fill its
// blocks repeats a pair: the copies get the same gradients, and so stay the same.
typedef struct {
  net_shape shape;
  const coded_table *table;
  uint8_t reach;
  pair_block *blocks;
  size_t blocks_each;
  size_t *starts;
  uint32_t *sequence; // the feature in each slot of the ring
  size_t slots;
} dendrite_net;

typedef struct {
  uint32_t feature;
  float face[2], mean[2], square[2]; // lower, upper
} net_pair;

// The first of the WINDOW slots that a dendrite sees.
static inline size_t window_start(const net_shape *shape, size_t dendrite) {
  return WINDOW * (dendrite / shape->cells) + dendrite % shape->cells;
}

// After a failure, release the network all the same.
dendra_status net_create(const net_shape *shape, const coded_table *table, size_t blocks_each,
                         dendrite_net *out, dendra_error *err);
void net_release(dendrite_net *self);

// Reads a dendrite's distinct pairs, at most MOST_PAIRS, and returns their number.
size_t net_get(const dendrite_net *self, size_t dendrite, net_pair *pairs);
void net_set(dendrite_net *self, size_t dendrite, const net_pair *pairs, size_t count);
net_pair net_pair_between(const dendrite_net *self, uint32_t feature, float lo, float hi);
// How hard the rows have lately pressed on a pair.
float net_importance(const net_pair *pair);

// Adds the neurons and the sequence. A row is accepted from a total of `threshold`.
dendra_status net_export(const dendrite_net *self, int32_t threshold, char *const *class_names,
                         dendra_model *model, dendra_error *err);
