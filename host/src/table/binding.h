// Which of a table's columns hold a model's features and its label.
#pragma once

#include "table/layout.h"

typedef struct {
  const dendra_model *model;
  layout shape;
  size_t feature_count;
  const char **names; // by feature, and then the label's
  size_t *columns;    // likewise; the label's is WORD_ABSENT unless it is wanted
  bool *holds_words;  // by feature
  word_set classes;
} binding;

// Leaves the source at the first row. *b starts all zero; call binding_free whatever this returns.
dendra_status binding_settle(binding *b, source *input, const dendra_model *model,
                             const dendra_table_options *options, dendra_error *err);
// The class that a label stands for, as the model spells it (1.0 is class 1), or NULL.
const char *binding_class(const binding *b, const char *label);
void binding_free(binding *b);
