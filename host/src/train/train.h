// What the trainers share.
#pragma once

#include "model/model.h"
#include "table/table.h"

// A trainer gets checked options and a model whose features have names and categories. It fits
// their codes, adds one neuron a class in the table's order, and sets the model's two scales.
// dendra_train then finishes the model.
typedef dendra_status trainer(const dendra_table *table, const dendra_train_options *options,
                              dendra_model *model, dendra_error *err);

trainer train_vote, train_lattice, train_elimination, train_merging, train_tree,
    train_tree_polished;

typedef enum {
  SCALING_BLENDED, // range and ranks mixed; the training range takes codes 64 to 192
  SCALING_LINEAR,  // the training range takes codes 64 to 192
  SCALING_FULL     // linear; the training range takes every code, so nothing can be guarded
} scaling_style;

// Fits each feature's cuts and missing code. Guarded features keep codes 0 and 255 for values ten
// ranges or more outside the table's, and for gaps in a column that had none.
dendra_status scaling_fit(const dendra_table *table, scaling_style style, bool guarded,
                          dendra_model *model, dendra_error *err);
