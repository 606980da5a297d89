// The dendrites of every class while they are trained.
#pragma once

#include "compile/window.h"
#include "train/gradient/examples.h"
#include "train/gradient/kernels.h"

enum { MOST_BLOCKS = 2, MOST_PAIRS = MOST_BLOCKS * BLOCK_PAIRS };
_Static_assert((int)WINDOW_SLOTS == BLOCK_PAIRS, "a finished dendrite is one block of pairs");

// What the finished model must be like.
typedef struct {
  bool votes;
  size_t dendrites;
  size_t width;         // pairs in a dendrite, at most WINDOW_SLOTS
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

// Adds a class's dendrites to the model's last neuron.
dendra_status net_export_class(const dendrite_net *self, size_t class_index, dendra_model *model,
                               dendra_error *err);
dendra_status net_export_sequence(const dendrite_net *self, dendra_model *model, dendra_error *err);
