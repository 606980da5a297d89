// What the trainers share.
#pragma once

#include "model/model.h"
#include "table/table.h"

// A trainer gets checked options and a model whose features have names, categories and the guard's
// limits; options->reject is what the guard has left of the budget. It fits the features' codes,
// adds one neuron a class in the table's order, and sets the model's two scales. dendra_train then
// finishes the model.
typedef dendra_status trainer(const dendra_table *table, const dendra_train_options *options,
                              dendra_model *model, dendra_error *err);

trainer train_vote, train_rules, train_lattice, train_elimination, train_merging, train_tree,
    train_tree_polished;

// A whole model of the table's rows, from options that dendra_train has checked.
dendra_status train_table(const dendra_table *table, dendra_train_options options,
                          dendra_model **out, dendra_error *err);

// The same for a table of samples, with a window: it picks the features, and calls train_table.
dendra_status train_front(const dendra_table *samples, const dendra_train_options *options,
                          dendra_model **out, dendra_error *err);
// Points to the window, if the rows of a table that is trained without one look like samples.
void front_hint(const dendra_table *table, const dendra_monitor *monitor);

typedef enum {
  SCALING_BLENDED, // range and ranks mixed; the training range takes codes 64 to 192
  SCALING_LINEAR,  // the training range takes codes 64 to 192
  SCALING_FULL     // linear; the training range takes codes 1 to 254
} scaling_style;

// Fits the codes of each column's feature to its span, and encloses them in the guard.
dendra_status scaling_fit(const dendra_table *table, scaling_style style, dendra_model *model,
                          dendra_error *err);

// Records the typical score and each class's profile, if the finished model can go on learning.
dendra_status train_measure_typical(const dendra_table *table, dendra_model *model,
                                    dendra_error *err);
