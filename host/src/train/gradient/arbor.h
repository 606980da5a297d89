// An arbor: the dendrites of every class while they are trained.
#pragma once

#include "train/gradient/examples.h"
#include "train/gradient/kernels.h"

enum { WINDOW = BUNDLE_PAIRS, MOST_BUNDLES = 2, MOST_PAIRS = MOST_BUNDLES * BUNDLE_PAIRS };

// What the finished model must be like.
typedef struct {
  bool votes;
  size_t dendrites;
  size_t width;         // pairs in a dendrite, at most WINDOW
  size_t cells;         // of the ring that the windows are for
  size_t most_features; // that the whole model may read
} arbor_shape;

// Class c has dendrites starts[c] up to starts[c + 1]. A dendrite with too few features to fill its
// bundles repeats a pair: the copies get the same gradients, and so stay the same.
typedef struct {
  arbor_shape shape;
  const coded_table *table;
  uint8_t reach;
  bundle *bundles;
  size_t bundles_each;
  size_t *starts;
  uint32_t *sequence; // the feature in each slot of the ring
  size_t slots;
} arbor;

typedef struct {
  uint32_t feature;
  float face[2], mean[2], square[2]; // lower, upper
} arbor_pair;

// The first of the WINDOW slots that a dendrite sees.
static inline size_t window_start(const arbor_shape *shape, size_t dendrite) {
  return WINDOW * (dendrite / shape->cells) + dendrite % shape->cells;
}

// After a failure, release the network all the same.
dendra_status arbor_create(const arbor_shape *shape, const coded_table *table, size_t bundles_each,
                           arbor *out, dendra_error *err);
void arbor_release(arbor *self);

// Reads a dendrite's distinct pairs, at most MOST_PAIRS, and returns their number.
size_t arbor_get(const arbor *self, size_t dendrite, arbor_pair *pairs);
void arbor_set(arbor *self, size_t dendrite, const arbor_pair *pairs, size_t count);
arbor_pair arbor_pair_between(const arbor *self, uint32_t feature, float lo, float hi);
// How hard the rows have lately pressed on a pair.
float arbor_importance(const arbor_pair *pair);

// Adds the neurons and the sequence. A row is accepted from a total of `threshold`.
dendra_status arbor_export(const arbor *self, int32_t threshold, char *const *class_names,
                           dendra_model *model, dendra_error *err);
