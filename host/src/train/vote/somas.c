#include "train/vote/somas.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/portable_math.h"
#include "train/vote/threshold.h"

typedef struct {
  const validation *folds;
  const choice *chosen;
  const dendrite_net *net;
  const step_votes *steps;
  dendra_model *model;
  double *lifts; // by class: what --balance adds to its logit
  float *best;   // by held-out row: the winner's total
} builder;

static dendra_status add_soma(const builder *self, size_t soma, const char *name, int32_t threshold,
                              dendra_error *err) {
  model_neuron neuron = {.soma = self->net->shape.votes ? SOMA_VOTE : SOMA_FOLD,
                         .threshold = threshold};
  TRY(model_add_neuron(self->model, name, neuron, err));
  TRY(net_export_class(self->net, soma, self->model, err));
  return step_votes_export(self->steps, soma, self->model, err);
}

// The constant of a soma's step votes, in logits.
static double bias_of(const builder *self, size_t soma) {
  return self->steps->biases ? self->chosen->best.mix.step_weight * self->steps->biases[soma] : 0;
}

// ---- A number ----

static void note_number(const builder *self) {
  const held_rows *held = &self->folds->held;
  const row_goals *goals = &held->table->goals;
  double weight = 0, sum = 0, squares = 0;
  for (const uint32_t *row = held->rows; row < held->rows + held->count; row++) {
    weight += goals->weights[*row];
    sum += goals->weights[*row] * goals->targets[*row];
    squares += goals->weights[*row] * goals->targets[*row] * goals->targets[*row];
  }
  if (held->count < 2 || !(squares * weight > sum * sum)) return;
  monitor_note(&self->folds->options->monitor, "held-out R² %.3f, on %zu rows",
               1 - 2 * self->chosen->best.mix.loss * weight / (squares - sum * sum / weight),
               held->count);
}

static dendra_status build_number(const builder *self, dendra_error *err) {
  const row_goals *goals = &self->folds->table.goals;
  dendra_model *model = self->model;
  model->output = DENDRA_OUTPUT_NUMBER;
  model->estimate_offset = goals->target_mean + goals->target_deviation * bias_of(self, SOMA_UP);
  model->estimate_unit = goals->target_deviation * self->chosen->best.mix.margin_weight;
  note_number(self);
  TRY(add_soma(self, SOMA_UP, "up", 0, err));
  return add_soma(self, SOMA_DOWN, "down", 0, err);
}

// ---- Classes ----

// Dividing each probability by its class's share gives the answers of a table with equal classes.
static void balance_classes(const builder *self) {
  const coded_table *table = &self->folds->table;
  double most = 0;
  for (size_t row = 0; row < table->rows; row++) {
    self->lifts[label_of(table, row)] += table->goals.weights[row];
    most = MAX(most, self->lifts[label_of(table, row)]);
  }
  for (size_t c = 0; c < table->classes; c++) self->lifts[c] = portable_log(most / self->lifts[c]);
}

// Finds each held-out row's best total, and notes how many are right.
static void answer_held(const builder *self) {
  const held_rows *held = &self->folds->held;
  const blend *mix = &self->chosen->best.mix;
  held_outputs outputs = outputs_of(&self->chosen->best, &self->chosen->steps);
  size_t classes = held->table->classes, right = 0;
  for (size_t i = 0; i < held->count; i++) {
    size_t nearest = 0;
    double best = -INFINITY;
    for (size_t c = 0; c < classes; c++) {
      double logit = blend_logit(mix, &outputs, i * classes + c) + self->lifts[c];
      if (logit > best) best = logit, nearest = c;
    }
    self->best[i] = (float)(best / mix->margin_weight);
    right += nearest == label_of(held->table, held->rows[i]);
  }
  if (held->count && classes > 1)
    monitor_note(&self->folds->options->monitor, "held-out accuracy %.1f%%, on %zu rows",
                 100 * (double)right / (double)held->count, held->count);
}

// What a class's total gets for nothing. It is taken off the class's threshold.
static int32_t offset_of(const builder *self, size_t soma) {
  return (int32_t)round((bias_of(self, soma) + self->lifts[soma]) /
                        self->chosen->best.mix.margin_weight);
}

// No row's best total, with its offset, is less.
static int32_t least_best_total(const builder *self) {
  int32_t least = INT32_MIN, margins = self->net->shape.votes ? 0 : -TAU_MAX;
  for (size_t c = 0; c < self->folds->table.classes; c++)
    least = MAX(least, margins + step_votes_least_total(self->steps, c) + offset_of(self, c));
  return least;
}

static dendra_status find_threshold(const builder *self, int32_t *out, dendra_error *err) {
  const held_rows *held = &self->folds->held;
  double rate = self->folds->options->reject;
  *out = least_best_total(self);
  if (!(rate > 0)) return DENDRA_OK;
  double placed = threshold_place(self->best, held->count, threshold_safe_rate(self->folds, rate));
  // Where the low scores crowd together, a small shift between the folds' votes and the model's
  // would reject many rows. The model's own rows show such a shift.
  TRY(threshold_limit(self->model, held->table, rate, &placed, err));
  // Any rate rejects a row that no dendrite reaches.
  double unreached = *out + (self->net->shape.votes ? 0 : TAU_MAX - self->net->reach);
  *out = (int32_t)(unreached + MAX(floor((placed - unreached) * threshold_trust(held)), 1));
  return DENDRA_OK;
}

static dendra_status build_classes(const builder *self, char *const *names, dendra_error *err) {
  const dendra_train_options *options = self->folds->options;
  if (options->balance && options->spare)
    return fail(err, DENDRA_EINVAL,
                "a model with spare classes has one threshold, and so cannot be balanced");
  if (options->balance) balance_classes(self);
  answer_held(self);
  dendra_model *model = self->model;
  for (size_t c = 0; c < self->folds->table.classes; c++)
    TRY(add_soma(self, c, names[c], -offset_of(self, c), err));
  int32_t threshold;
  TRY(find_threshold(self, &threshold, err));
  for (size_t c = 0; c < model->neuron_count; c++) model->neurons[c].threshold += threshold;
  model->softmax_scale = self->chosen->best.mix.margin_weight;
  model->fuzzy_unit = self->net->shape.votes ? MAX(threshold, 1) : self->net->reach;
  return DENDRA_OK;
}

dendra_status somas_build(const validation *folds, const choice *chosen, step_votes *steps,
                          char *const *class_names, dendra_model *model, dendra_error *err) {
  bool number = folds->table.goals.targets;
  step_votes_round(steps, chosen->best.mix.step_weight / chosen->best.mix.margin_weight);
  if (number) step_votes_make_positive(steps);
  builder self = {folds,
                  chosen,
                  &chosen->best.net,
                  steps,
                  model,
                  .lifts = calloc(folds->table.classes, sizeof *self.lifts),
                  .best = calloc(folds->held.count + 1, sizeof *self.best)};
  dendra_status status = !self.lifts || !self.best ? fail_memory(err)
                         : number                  ? build_number(&self, err)
                                                   : build_classes(&self, class_names, err);
  free(self.lifts);
  free(self.best);
  TRY(status);
  return net_export_sequence(self.net, model, err);
}
