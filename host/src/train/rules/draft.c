#include "train/rules/draft.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/guard.h"

enum { FIRST_CODE = 1 }; // the guard has the one below

dendra_status draft_create(const dendra_table *table, const grid *coded, dendra_model *model,
                           draft *out, dendra_error *err) {
  *out = (draft){.model = model,
                 .fine = calloc(model->column_count, sizeof *out->fine),
                 .table = coded,
                 .class_names = table->class_names,
                 .class_count = table->class_count};
  if (!out->fine) return fail_memory(err);
  for (size_t c = 0; c < model->column_count; c++) {
    out->fine[c] = model->features[c];
    if (!(model->features[c].cuts = calloc(MOST_CUTS, sizeof(double)))) return fail_memory(err);
  }
  return DENDRA_OK;
}

void draft_release(draft *self) {
  for (size_t c = 0; self->fine && c < self->model->column_count; c++) free(self->fine[c].cuts);
  free(self->fine);
}

static void clear_cuts(model_feature *feature) {
  feature->cut_count = feature->level_count = 0;
  feature->first_code = feature->missing_code = FIRST_CODE;
}

// Keeps the cuts at which the used levels start. A level of gaps alone takes no value at all.
static void keep_cuts(const draft *self, const ledger *costs, size_t f) {
  const grid_feature *levels = &self->table->features[f];
  const model_feature *fine = &self->fine[levels->column];
  model_feature *feature = &self->model->features[levels->column];
  for (size_t level = 1; level < LEVELS; level++) {
    if (!ledger_uses(costs, f, level)) continue;
    int start = levels->first_codes[level];
    feature->missing_code += fine->missing_code >= start;
    if (start <= fine->first_code || levels->snapped[start - 1] == levels->gap_code)
      feature->first_code++;
    else feature->cuts[feature->cut_count++] = fine->cuts[start - fine->first_code - 1];
  }
}

static dendra_status write_features(const draft *self, const ledger *costs, dendra_error *err) {
  dendra_model *model = self->model;
  for (size_t c = 0; c < model->column_count; c++) clear_cuts(&model->features[c]);
  for (size_t f = 0; f < self->table->feature_count; f++) keep_cuts(self, costs, f);
  for (size_t c = 0; c < model->column_count; c++) TRY(guard_enclose(model, c, err));
  return DENDRA_OK;
}

static model_pair pair_of(const draft *self, const ledger *costs, const rule_box *box, size_t f) {
  size_t column = self->table->features[f].column;
  model_pair pair = {(uint16_t)column, NO_LO, NO_HI};
  for (const rule_test *test = box->tests; test < box->tests + box->count; test++) {
    if (test->feature != f) continue;
    int code = FIRST_CODE;
    for (size_t level = 1; level <= test->level; level++) code += ledger_uses(costs, f, level) > 0;
    if (test->below) pair.hi = (int16_t)MIN(pair.hi, code - 1);
    else pair.lo = (int16_t)MAX(pair.lo, code);
  }
  return pair;
}

static dendra_status write_term(const draft *self, const ledger *costs, const rule_term *term,
                                dendra_error *err) {
  for (const rule_box *box = term->boxes; box < term->boxes + term->count; box++) {
    model_dendrite dendrite = {.weight = (int16_t)term->weight, .join_max = box > term->boxes};
    TRY(model_add_dendrite(self->model, dendrite, err));
    for (int t = 0; t < box->count; t++) {
      int first = 0;
      while (box->tests[first].feature != box->tests[t].feature) first++;
      if (first == t)
        TRY(model_add_pair(self->model, pair_of(self, costs, box, box->tests[t].feature), err));
    }
  }
  return DENDRA_OK;
}

dendra_status draft_write(const draft *self, const rule_class *classes, const ledger *costs,
                          dendra_error *err) {
  dendra_model *model = self->model;
  TRY(write_features(self, costs, err));
  while (model->neuron_count) free(model->neurons[--model->neuron_count].name);
  model->dendrite_count = model->pair_count = 0;
  for (size_t c = 0; c < self->class_count; c++) {
    model_neuron neuron = {.soma = SOMA_VOTE, .threshold = -classes[c].bias};
    TRY(model_add_neuron(model, self->class_names[c], neuron, err));
    for (size_t t = 0; t < classes[c].count; t++)
      TRY(write_term(self, costs, &classes[c].terms[t], err));
  }
  return DENDRA_OK;
}
