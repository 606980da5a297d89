#include "train/vote/importance.h"

#include <stdlib.h>
#include <string.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/random.h"

enum { PROBES = 384 }; // pairs of rows

typedef struct {
  dendra_model *model;
  uint8_t *codes, *other_codes;
  int32_t *scores;
  int32_t *changes; // by column
} probe;

static int32_t vote_of(const model_neuron *neuron, const model_dendrite *dendrite, int32_t margin) {
  soma_state alone = {0};
  soma_join(&alone, neuron->soma, dendrite, margin);
  return alone.total;
}

// Only the nearest face sets a margin, so the two nearest tell what any one new code would do.
static void probe_dendrite(probe *self, const model_neuron *neuron, const model_dendrite *dendrite,
                           int32_t sign) {
  const model_pair *first = self->model->pairs + dendrite->first_pair;
  const model_pair *end = first + dendrite->pair_count;
  int32_t least = TAU_MAX, second = TAU_MAX;
  for (const model_pair *pair = first; pair < end; pair++) {
    int32_t margin = pair_margin(*pair, self->codes[pair->input]);
    second = MIN(second, MAX(margin, least));
    least = MIN(least, margin);
  }
  if (neuron->soma == SOMA_VOTE && second < 0) return;
  for (const model_pair *pair = first; pair < end; pair++) {
    int32_t rest = pair_margin(*pair, self->codes[pair->input]) == least ? second : least;
    int32_t changed = MIN(rest, pair_margin(*pair, self->other_codes[pair->input]));
    self->changes[self->model->features[pair->input].column] +=
        sign * (vote_of(neuron, dendrite, changed) - vote_of(neuron, dendrite, least));
  }
}

// In a fold, only the dendrites that give its total count.
static void probe_neuron(probe *self, size_t index, int32_t sign) {
  const model_neuron *neuron = &self->model->neurons[index];
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const model_dendrite *dendrite = &self->model->dendrites[neuron->first_dendrite + k];
    if (neuron->soma == SOMA_VOTE || dendrite_margin(dendrite, self->model->pairs, self->codes) ==
                                         self->scores[index] + neuron->threshold)
      probe_dendrite(self, neuron, dendrite, sign);
  }
}

static void probe_row(probe *self) {
  dendra_model *model = self->model;
  reference_scores(model, self->codes, self->scores);
  size_t winner = 0, runner_up = 0;
  for (size_t n = 1; n < model->neuron_count; n++) {
    if (self->scores[n] > self->scores[winner]) runner_up = winner, winner = n;
    else if (runner_up == winner || self->scores[n] > self->scores[runner_up]) runner_up = n;
  }
  memset(self->changes, 0, model->column_count * sizeof *self->changes);
  probe_neuron(self, winner, 1);
  if (runner_up != winner) probe_neuron(self, runner_up, -1);
  for (size_t column = 0; column < model->column_count; column++)
    model->features[column].importance += (double)self->changes[column] * self->changes[column];
}

static void draw_row(const dendra_table *table, const dendra_model *model, random_source *random,
                     uint8_t *codes) {
  reference_encode(model, &table->rows, random_below(random, table->rows.count), codes);
  reference_guard(model, codes);
}

// Where no column moves anything, all count alike.
static void normalise(dendra_model *model) {
  double sum = 0;
  for (size_t column = 0; column < model->column_count; column++)
    sum += model->features[column].importance;
  for (model_feature *column = model->features; column < model->features + model->column_count;
       column++)
    column->importance = sum > 0 ? column->importance / sum : 1 / (double)model->column_count;
}

dendra_status importance_measure(const dendra_table *table, dendra_model *model,
                                 dendra_error *err) {
  probe self = {.model = model,
                .codes = calloc(model_input_count(model), 1),
                .other_codes = calloc(model_input_count(model), 1),
                .scores = calloc(model->neuron_count, sizeof *self.scores),
                .changes = calloc(model->column_count, sizeof *self.changes)};
  bool allocated = self.codes && self.other_codes && self.scores && self.changes;
  if (allocated) {
    random_source random = {0};
    draw_row(table, model, &random, self.codes);
    for (size_t i = 0; i < MIN(PROBES, 4 * table->rows.count); i++) {
      memcpy(self.other_codes, self.codes, model->feature_count);
      draw_row(table, model, &random, self.codes);
      probe_row(&self);
    }
    normalise(model);
  }
  free(self.codes);
  free(self.other_codes);
  free(self.scores);
  free(self.changes);
  return allocated ? DENDRA_OK : fail_memory(err);
}
