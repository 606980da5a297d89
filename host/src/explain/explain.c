// dendra_explain: the dendrite that decided an answer, or the feature that is furthest out.
#include <math.h>
#include <stdlib.h>

#include "explain/votes.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"

// The row's distance outside a range of codes, in steps. Unlike codes, values do not saturate.
static double distance_outside(const explanation *self, size_t input, code_range range) {
  int code = self->inputs[input];
  if (range_holds(range, code)) return -1;
  if (input >= self->model->feature_count) return 0;
  const model_feature *feature = &self->model->features[input];
  double edge = feature_code_start(feature, code < range.first ? range.first : range.last + 1);
  double distance = fabs(self->values[input] - edge) / units_step(feature);
  return isnan(distance) ? INFINITY : distance;
}

static bool explain_guard(const explanation *self) {
  size_t furthest = 0;
  double most = -1;
  for (size_t f = 0; f < self->model->feature_count; f++) {
    const model_feature *feature = &self->model->features[f];
    double distance = distance_outside(self, f, (code_range){feature->lowest, feature->highest});
    if (distance <= most) continue;
    most = distance;
    furthest = f;
  }
  if (most < 0) return false;
  write_input(self, furthest);
  if (input_is_number(self, furthest)) fputs(" is far outside the training data", self->text);
  return true;
}

typedef struct {
  const model_dendrite *decisive; // gives a fold its value, or has a vote's highest
  const model_dendrite *admitted; // the last box, as against a hole, to have been decisive
} verdict;

static verdict find_verdict(const explanation *self, const model_neuron *neuron) {
  verdict found = {0};
  soma_state fold = {0};
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const model_dendrite *dendrite = &self->model->dendrites[neuron->first_dendrite + k];
    model_dendrite joined = *dendrite;
    joined.join_max |= neuron->soma == SOMA_VOTE;
    int32_t before = fold.total,
            margin = dendrite_margin(dendrite, self->model->pairs, self->inputs);
    if (dendrite->weight && margin >= 0 && !dendrite->inhibitory) margin = dendrite->weight;
    soma_join(&fold, SOMA_FOLD, &joined, margin);
    if (k > 0 && fold.total == before) continue;
    found.decisive = dendrite;
    if (dendrite_admits(neuron, dendrite)) found.admitted = dendrite;
  }
  return found;
}

// The pair that the row lies furthest outside, or NULL when it is in the box.
static const model_pair *broken_pair(const explanation *self, const model_neuron *neuron,
                                     const model_dendrite *dendrite) {
  const model_pair *furthest = NULL;
  double most = -1;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    const model_pair *pair = &self->model->pairs[dendrite->first_pair + p];
    double distance = distance_outside(self, pair->input, pair_inside(neuron, dendrite, *pair));
    if (distance <= most) continue;
    most = distance;
    furthest = pair;
  }
  return furthest;
}

static void write_place(const explanation *self, const model_neuron *neuron,
                        const model_dendrite *dendrite) {
  fputs(broken_pair(self, neuron, dendrite) ? "outside " : "inside ", self->text);
  write_rule(self, neuron, dendrite);
}

static void explain_firing(const explanation *self, const model_neuron *neuron, verdict found) {
  if (found.admitted && found.admitted != found.decisive && neuron->soma != SOMA_VOTE &&
      !broken_pair(self, neuron, found.admitted)) {
    write_place(self, neuron, found.admitted);
    fputs("; ", self->text);
  }
  write_place(self, neuron, found.decisive);
}

static void explain_miss(const explanation *self, const model_neuron *neuron,
                         const model_dendrite *dendrite) {
  const model_pair *pair = broken_pair(self, neuron, dendrite);
  bool helps = dendrite_admits(neuron, dendrite) == (dendrite->weight >= 0);
  if (!pair || !helps) {
    fputs(helps ? "too few votes for " : "inhibited in ", self->text);
    write_name(self->text, neuron->name);
    fputs(": ", self->text);
    write_place(self, neuron, dendrite);
    return;
  }
  code_range inside = pair_inside(neuron, dendrite, *pair);
  bool too_low = self->inputs[pair->input] < inside.first;
  write_misfit(self, neuron, pair->input, too_low);
  if (!input_is_number(self, pair->input)) return;
  fputs(too_low ? " (from " : " (up to ", self->text);
  const model_feature *feature = &self->model->features[pair->input];
  write_edge(self->text, feature_code_start(feature, too_low ? inside.first : inside.last + 1));
  fputc(')', self->text);
}

static bool has_trained_votes(const dendra_model *model) {
  for (size_t n = 0; n < model->neuron_count; n++)
    if (model->neurons[n].soma != SOMA_VOTE) return false;
  return !model_is_typed(model) || model->output == DENDRA_OUTPUT_NUMBER;
}

// False when memory runs out.
static bool explain(const explanation *self, int32_t *scores) {
  const dendra_model *model = self->model;
  if (explain_guard(self)) return true;
  dendra_answer answer = reference_classify(model, self->inputs, scores);
  if (has_trained_votes(model)) return explain_votes(self, scores, answer);
  const model_neuron *neuron = &model->neurons[model->class_neurons[answer.nearest]];
  verdict found = find_verdict(self, neuron);
  if (!found.decisive) fputs("no dendrite votes", self->text);
  else if (answer.accepted) explain_firing(self, neuron, found);
  else explain_miss(self, neuron, found.decisive);
  return true;
}

// A ready-made code stands for the least value that has it.
static void read_row(const explanation *self, const dendra_rows *row) {
  reference_encode(self->model, row, 0, self->inputs);
  for (size_t f = 0; f < self->model->feature_count; f++) {
    const model_feature *feature = &self->model->features[f];
    bool coded = row->format == DENDRA_CODES;
    self->values[f] =
        coded ? feature_code_start(feature, self->inputs[f]) : rows_value(row, 0, feature->column);
    if (coded && feature->category_count) self->values[f] = ceil(self->values[f]);
  }
}

dendra_status dendra_explain(const dendra_model *model, const dendra_rows *rows, size_t row,
                             char **text, dendra_error *err) {
  *text = NULL;
  if (model->engine == DENDRA_ENGINE_TREE)
    return fail(err, DENDRA_EINVAL, "a tree model has no boxes to explain its answers by");
  TRY(model_check_rows(model, rows, err));
  if (row >= rows->count) return fail(err, DENDRA_EINVAL, "there is no row %zu", row);

  size_t size, inputs = model_input_count(model);
  explanation self = {.model = model,
                      .values = malloc(model->feature_count * sizeof *self.values),
                      .inputs = calloc(inputs, 1),
                      .text = open_memstream(text, &size)};
  int32_t *scores = calloc(model->class_count, sizeof *scores);
  bool written = self.values && self.inputs && self.text && scores;
  if (written) {
    dendra_rows one = rows_slice(rows, row, 1);
    read_row(&self, &one);
    written = explain(&self, scores) && !ferror(self.text);
  }
  if (self.text && fclose(self.text) != 0) written = false;
  free(self.values);
  free(self.inputs);
  free(scores);
  if (written && *text) return DENDRA_OK;
  free(*text);
  *text = NULL;
  return fail_memory(err);
}
