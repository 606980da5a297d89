#include "explain/influence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Spread evenly over the column's words, levels or codes, as its training values roughly are.
static double probe_value(const dendra_model *model, size_t column, size_t probe) {
  const model_feature *feature = &model->features[column];
  double share = ((double)probe + 0.5) / PROBES;
  if (feature->category_count) return floor(share * (double)feature->category_count);
  dendra_span span = dendra_model_feature_span(model, column);
  int first = reference_code(feature, span.low), last = reference_code(feature, span.high);
  int code = feature->level_count ? feature->levels[(size_t)(share * feature->level_count)]
                                  : first + (int)(share * (last - first + 1));
  if (code == feature->missing_code && (code < first || code > last)) return NAN;
  return fmax(feature_code_start(feature, code), span.low);
}

bool influence_create(const explanation *row, influence *out) {
  const dendra_model *model = row->model;
  *out = (influence){calloc(model->column_count, sizeof *out->columns),
                     calloc(model->feature_count, sizeof *out->codes),
                     malloc(model_input_count(model))};
  if (!out->columns || !out->codes || !out->changed) return false;
  memcpy(out->changed, row->inputs, model_input_count(model));
  for (size_t f = 0; f < model->feature_count; f++) {
    const model_feature *feature = &model->features[f];
    double *values = out->columns[feature->column].values;
    for (size_t probe = 0; probe < PROBES; probe++) {
      if (f < model->column_count) values[probe] = probe_value(model, f, probe);
      out->codes[f][probe] = reference_code(feature, values[probe]);
    }
  }
  return true;
}

void influence_release(influence *self) {
  free(self->columns);
  free(self->codes);
  free(self->changed);
}

// A margin vote's one dendrite, or all those of a step vote.
typedef struct {
  const model_dendrite *dendrites;
  size_t count;
  const model_pair *pairs, *pairs_end;
} vote;

static size_t column_of(const dendra_model *model, const model_pair *pair) {
  return pair->input < model->feature_count ? model->features[pair->input].column : SIZE_MAX;
}

// No one column can wake a box that the row misses on two.
static bool is_out_of_reach(const explanation *row, vote one) {
  size_t missed = SIZE_MAX;
  if (one.count > 1 || one.dendrites->inhibitory) return false;
  for (const model_pair *pair = one.pairs; pair < one.pairs_end; pair++) {
    if (row_margin(row, *pair) >= 0) continue;
    if (missed != SIZE_MAX && missed != column_of(row->model, pair)) return true;
    missed = column_of(row->model, pair);
  }
  return false;
}

// With probe PROBES the column has the row's own codes again.
static int32_t cast_with(influence *self, const explanation *row, vote one, size_t column,
                         size_t probe) {
  for (const model_pair *pair = one.pairs; pair < one.pairs_end; pair++)
    if (column_of(row->model, pair) == column)
      self->changed[pair->input] =
          probe < PROBES ? self->codes[pair->input][probe] : row->inputs[pair->input];
  return soma_total(SOMA_VOTE, one.dendrites, one.count, row->model->pairs, self->changed);
}

static void add_vote(influence *self, const explanation *row, vote one, int sign) {
  for (const model_pair *pair = one.pairs; pair < one.pairs_end; pair++) {
    size_t column = column_of(row->model, pair);
    const model_pair *first = one.pairs;
    while (column_of(row->model, first) != column) first++;
    if (first < pair || column == SIZE_MAX) continue;
    int32_t casts[PROBES + 1];
    for (size_t probe = 0; probe <= PROBES; probe++)
      casts[probe] = cast_with(self, row, one, column, probe);
    for (size_t probe = 0; probe < PROBES; probe++)
      self->columns[column].gains[probe] += sign * (casts[probe] - casts[PROBES]);
  }
}

void influence_add(influence *self, const explanation *row, const model_neuron *neuron, int sign) {
  const dendra_model *model = row->model;
  for (size_t k = 0; model->pair_count && k < neuron->dendrite_count;) {
    vote one = {.dendrites = &model->dendrites[neuron->first_dendrite + k], .count = 1};
    while (++k < neuron->dendrite_count && dendrite_continues_step(&one.dendrites[one.count]))
      one.count++;
    const model_dendrite *last = &one.dendrites[one.count - 1];
    one.pairs = model->pairs + one.dendrites->first_pair;
    one.pairs_end = model->pairs + last->first_pair + last->pair_count;
    if (!is_out_of_reach(row, one)) add_vote(self, row, one, neuron->inhibitory ? -sign : sign);
  }
}
