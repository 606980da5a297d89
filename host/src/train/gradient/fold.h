// A table divided into rows to learn from and rows to be judged on, with what was measured on the
// first kind. Nothing in it has seen the labels of the held-out rows.
#pragma once

#include "train/gradient/neighbours.h"

// It points into itself, and so cannot be moved.
typedef struct {
  coded_table table; // with its own relevance, and only the most relevant of very many features
  examples kept, held;
  table_geometry geometry;
  neighbourhood *neighbours; // by kept example
} fold;

// Holds out one of `parts` parts, as examples_split does. After a failure, release it all the same.
dendra_status fold_create(const coded_table *table, size_t parts, size_t held_part, uint64_t seed,
                          unsigned threads, fold *out, dendra_error *err);
// Keeps the held-out rows too. The features and their relevance stay as they are.
dendra_status fold_keep_all(fold *self, unsigned threads, dendra_error *err);
// 1 where the classes lie apart, and more the more they overlap.
double fold_doubt(const fold *self);
void fold_release(fold *self);
