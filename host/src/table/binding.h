// Which of a table's columns hold a model's features and its label.
#pragma once

#include "table/layout.h"

typedef struct {
  size_t column;
  word_set words; // in the model's order; empty for a feature of numbers
  dendra_span span;
} bound_feature;

typedef struct {
  const dendra_model *model;
  layout shape;
  bound_feature *features;
  size_t feature_count;
  const char **names;      // by feature, and then the label's
  size_t label, recording; // columns, or WORD_ABSENT
  bool wants_labels;       // or targets, if the model has none
  bool has_classes;
  dendra_span target_span; // a rough one, for a model of a number
  const char *file_class;  // the label of every row, when the file is named after its class
  word_set spellings;      // of the classes: each as the model has it, and by its key
  const char **spelt_classes;
} binding;

// Leaves the source at the first row. *b starts all zero; call binding_free whatever this returns.
dendra_status binding_settle(binding *b, source *input, const dendra_model *model,
                             const dendra_table_options *options, dendra_error *err);
// The class that a label stands for, as the model spells it (1.0 is class 1), or NULL.
const char *binding_class(const binding *b, const char *label);
void binding_free(binding *b);

// ---- places.c: columns that have no names to go by ----

// A model that was trained without a header knows its features only by their places.
bool binding_lacks_names(const binding *b);
// Whether the row that looks like a header is, to this model, an ordinary row.
dendra_status binding_doubts_header(const binding *b, bool *doubts, dendra_error *err);
dendra_status binding_by_places(binding *b, dendra_error *err);
