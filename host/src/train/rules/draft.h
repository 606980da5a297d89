// Writes the rules into a model, whose features keep only the cuts that the rules use.
#pragma once

#include "train/rules/ledger.h"

typedef struct {
  dendra_model *model;
  model_feature *fine; // its features as they were, with the cuts that the grid's codes come from
  const grid *table;
  char *const *class_names;
  size_t class_count;
} draft;

// After a failure, release the draft all the same.
dendra_status draft_create(const dendra_table *table, const grid *coded, dendra_model *model,
                           draft *out, dendra_error *err);
void draft_release(draft *self);
// Replaces the model's cuts and neurons.
dendra_status draft_write(const draft *self, const rule_class *classes, const ledger *costs,
                          dendra_error *err);
