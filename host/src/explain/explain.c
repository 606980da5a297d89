// dendra_explain: the dendrite that did most for an answer, or the feature that is furthest out.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "explain/rule.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"

// The row's distance outside a range of codes, in steps. Unlike codes, values do not saturate.
static double distance_outside(const explanation *self, size_t input, code_range range) {
  int code = self->inputs[input];
  if (range_holds(range, code)) return -1;
  if (input >= self->model->feature_count) return 0;
  const model_feature *feature = &self->model->features[input];
  double edge = units_code_start(feature, code < range.first ? range.first : range.last + 1);
  double distance = fabs(self->values[input] - edge) / units_step(feature);
  return isnan(distance) ? INFINITY : distance;
}

static bool is_number(const explanation *self, size_t input) {
  return input < self->model->feature_count && !self->model->features[input].category_count &&
         !isnan(self->values[input]);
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
  if (is_number(self, furthest)) fputs(" is far outside the training data", self->text);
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
    int32_t before = fold.total;
    soma_join(&fold, SOMA_FOLD, &joined,
              dendrite_margin(dendrite, self->model->pairs, self->inputs));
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

static void write_misfit(const explanation *self, const model_neuron *neuron, size_t input,
                         bool too_low) {
  write_input(self, input);
  if (!is_number(self, input)) fputs(" and does not suit ", self->text);
  else fputs(too_low ? " is too low for " : " is too high for ", self->text);
  write_name(self->text, neuron->name);
}

static void explain_miss(const explanation *self, const model_neuron *neuron,
                         const model_dendrite *dendrite) {
  const model_pair *pair = broken_pair(self, neuron, dendrite);
  if (!pair || !dendrite_admits(neuron, dendrite)) {
    fputs(dendrite_admits(neuron, dendrite) ? "too few votes for " : "inhibited in ", self->text);
    write_name(self->text, neuron->name);
    fputs(": ", self->text);
    write_place(self, neuron, dendrite);
    return;
  }
  code_range inside = pair_inside(neuron, dendrite, *pair);
  bool too_low = self->inputs[pair->input] < inside.first;
  write_misfit(self, neuron, pair->input, too_low);
  if (!is_number(self, pair->input)) return;
  fputs(too_low ? " (from " : " (up to ", self->text);
  const model_feature *feature = &self->model->features[pair->input];
  write_edge(self->text, units_code_start(feature, too_low ? inside.first : inside.last + 1));
  fputc(')', self->text);
}

// Adds what a dendrite would vote more without its tightest face to that face's entry.
static void blame_face(const explanation *self, const model_dendrite *dendrite, int32_t *lost) {
  int tightest = TAU_MAX, next = TAU_MAX;
  size_t face = 0;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = self->model->pairs[dendrite->first_pair + p];
    int margin = row_margin(self, pair);
    next = MIN(next, MAX(tightest, margin));
    if (margin >= tightest) continue;
    tightest = margin;
    face = 2 * pair.input + (margin == self->inputs[pair.input] - pair.lo);
  }
  if (dendrite->pair_count > 1) lost[face] += MAX(next, 0) - MAX(tightest, 0);
}

// Under a vote no one box decides, so the input that is furthest out is the one that costs most.
static bool explain_lost_votes(const explanation *self, const model_neuron *neuron, int32_t *lost) {
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const model_dendrite *dendrite = &self->model->dendrites[neuron->first_dendrite + k];
    if (!dendrite->inhibitory) blame_face(self, dendrite, lost);
  }
  size_t worst = 0;
  for (size_t face = 1; face < 2 * model_input_count(self->model); face++)
    if (lost[face] > lost[worst]) worst = face;
  if (lost[worst]) write_misfit(self, neuron, worst / 2, worst % 2);
  return lost[worst];
}

// `numbers` holds a zero for each face of each input, and then has room for the scores.
static void explain(const explanation *self, int32_t *numbers) {
  const dendra_model *model = self->model;
  if (explain_guard(self)) return;
  int32_t *scores = numbers + 2 * model_input_count(model);
  reference_scores(model, self->inputs, scores);
  dendra_answer answer = reference_answer(model, scores);
  const model_neuron *neuron = &model->neurons[model->class_neurons[answer.nearest]];
  verdict found = find_verdict(self, neuron);
  if (!found.decisive) fputs("no dendrite votes", self->text);
  else if (answer.accepted) explain_firing(self, neuron, found);
  else if (neuron->soma != SOMA_VOTE || neuron->inhibitory ||
           !explain_lost_votes(self, neuron, numbers))
    explain_miss(self, neuron, found.decisive);
}

// A ready-made code stands for the least value that has it.
static void read_row(const explanation *self, const dendra_rows *row) {
  for (size_t f = 0; f < self->model->feature_count; f++) {
    const model_feature *feature = &self->model->features[f];
    double cell = rows_value(row, 0, f);
    bool coded = row->format == DENDRA_CODES;
    self->inputs[f] = coded ? (uint8_t)cell : reference_code(feature, cell);
    self->values[f] = coded ? units_code_start(feature, self->inputs[f]) : cell;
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
                      .inputs = malloc(inputs),
                      .text = open_memstream(text, &size)};
  int32_t *numbers = calloc(2 * inputs + model->class_count, sizeof *numbers);
  bool written = self.values && self.inputs && self.text && numbers;
  if (written) {
    dendra_rows one = rows_slice(rows, row, 1);
    read_row(&self, &one);
    explain(&self, numbers);
    written = !ferror(self.text);
  }
  if (self.text && fclose(self.text) != 0) written = false;
  free(self.values);
  free(self.inputs);
  free(numbers);
  if (written && *text) return DENDRA_OK;
  free(*text);
  *text = NULL;
  return fail_memory(err);
}
