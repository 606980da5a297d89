#include "train/boost/booster.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/portable_math.h"

enum {
  MOST_ROWS = 1 << 16,
  MOST_LOGITS = 1 << 22, // of all rows and classes
  LEAST_FEATURES = 6,    // in one tree
  MOST_FEATURES = 128,
  LEAST_LOGIT = -30 // below the best one; keeps probabilities far from denormal floats
};

static const float ROW_SHARE = 0.65F; // each tree sees a new random part of the rows

// All rows start at the logarithm of their class's share.
static void start_from_priors(booster *self) {
  const coded_table *table = &self->rows->table;
  if (table->goals.targets) return;
  double *biases = self->votes.biases;
  for (size_t i = 0; i < self->count; i++)
    biases[label_of(table, self->learnt[i])] +=
        table->goals.weights[self->learnt[i]] / self->mean_weight;
  for (size_t c = 0; c < table->classes; c++) {
    biases[c] = portable_log((biases[c] + 1) * (double)table->classes / (double)self->count);
    for (size_t i = 0; i < self->count; i++)
      self->logits[i * table->classes + c] = (float)biases[c];
    for (size_t i = 0; i < self->rows->held.count; i++)
      self->held_logits[i * table->classes + c] = (float)biases[c];
  }
}

dendra_status booster_create(const boost_plan *plan, const fold *rows, booster *out,
                             dendra_error *err) {
  const coded_table *table = &rows->table;
  size_t count = MIN(rows->kept.count, MIN(MOST_ROWS, MOST_LOGITS / table->classes));
  *out = (booster){.held_logits = calloc(rows->held.count + 1, table->classes * sizeof(float)),
                   .plan = *plan,
                   .rows = rows,
                   .learnt = calloc(count, sizeof *out->learnt),
                   .count = count,
                   .logits = calloc(count, table->classes * sizeof(float)),
                   .expected = calloc(count, table->classes * sizeof(float)),
                   .mean_weight = (float)examples_mean_weight(&rows->kept),
                   .by_row = calloc(count, sizeof *out->by_row),
                   .sampled_rows = calloc(count, sizeof *out->sampled_rows),
                   .features = calloc(table->features, sizeof *out->features),
                   .random = {plan->seed}};
  if (!out->held_logits || !out->learnt || !out->logits || !out->expected || !out->by_row ||
      !out->sampled_rows || !out->features)
    return fail_memory(err);
  for (size_t i = 0; i < count; i++) out->learnt[i] = rows->kept.rows[i * rows->kept.count / count];
  for (uint32_t f = 0; f < table->features; f++) out->features[f] = f;
  TRY(step_votes_create(table->classes, plan->budget, &out->votes, err));
  start_from_priors(out);
  return grower_create(table, out->learnt, count, &out->grower, err);
}

void booster_release(booster *self) {
  step_votes_release(&self->votes);
  grower_release(&self->grower);
  free(self->held_logits);
  free(self->learnt);
  free(self->logits);
  free(self->expected);
  free(self->by_row);
  free(self->sampled_rows);
  free(self->features);
}

static void softmax(const float *logits, size_t classes, float *out) {
  float top = logits[0], sum = 0;
  for (size_t c = 1; c < classes; c++) top = MAX(top, logits[c]);
  for (size_t c = 0; c < classes; c++)
    sum += out[c] = (float)portable_exp(MAX(logits[c] - top, LEAST_LOGIT));
  for (size_t c = 0; c < classes; c++) out[c] /= sum;
}

static derivatives derivatives_of(const booster *self, size_t i, size_t soma) {
  const coded_table *table = &self->rows->table;
  uint32_t row = self->learnt[i];
  float weight = table->goals.weights[row] / self->mean_weight;
  if (table->goals.targets)
    return (derivatives){weight * (self->logits[i * NUMBER_SOMAS] - table->goals.targets[row]),
                         weight};
  float chance = self->expected[i * table->classes + soma];
  return (derivatives){weight * (chance - (float)(label_of(table, row) == soma)),
                       weight * chance * (1 - chance)};
}

static tree_sample draw_sample(booster *self, size_t soma) {
  size_t features = self->rows->table.features;
  tree_sample sample = {
      .by_row = self->by_row, .rows = self->sampled_rows, .features = self->features};
  for (uint32_t i = 0; i < self->count; i++) {
    self->by_row[i] = derivatives_of(self, i, soma);
    sample.rows[sample.row_count] = i;
    sample.row_count += random_unit(&self->random) < ROW_SHARE;
  }
  random_shuffle(&self->random, self->features, features);
  size_t share = (size_t)ceil(self->plan.feature_share * (double)features);
  sample.feature_count = MIN(MAX(MIN(share, MOST_FEATURES), LEAST_FEATURES), features);
  return sample;
}

static void add_tree(booster *self, size_t soma) {
  const coded_table *table = &self->rows->table;
  const examples *held = &self->rows->held;
  tree_sample sample = draw_sample(self, soma);
  split_tree tree;
  grower_grow(&self->grower, &sample, &self->plan.tree, &tree);
  float rate = self->plan.rate;
  self->full = !step_votes_add_tree(&self->votes, &tree, table->columns, soma, rate);
  if (self->full) return;
  for (size_t i = 0; i < self->count; i++)
    self->logits[i * table->classes + soma] +=
        rate * split_tree_value(&tree, coded_row(table, self->learnt[i]));
  for (size_t i = 0; i < held->count; i++)
    self->held_logits[i * table->classes + soma] +=
        rate * split_tree_value(&tree, coded_row(table, held->rows[i]));
}

// One tree serves two classes. They take turns, so that both totals tell how sure the trees are.
static void add_round(booster *self) {
  const coded_table *table = &self->rows->table;
  if (table->goals.targets) {
    add_tree(self, SOMA_UP);
    return;
  }
  for (size_t i = 0; i < self->count * table->classes; i += table->classes)
    softmax(self->logits + i, table->classes, self->expected + i);
  if (table->classes == 2) add_tree(self, self->rounds % 2);
  else
    for (size_t c = 0; c < table->classes && !self->full; c++) add_tree(self, c);
}

dendra_status booster_run(booster *self, size_t rounds, const dendra_monitor *monitor,
                          dendra_error *err) {
  for (; self->rounds < rounds && !self->full; self->rounds++) {
    TRY(monitor_progress(monitor, (double)self->rounds / (double)rounds, err));
    add_round(self);
  }
  return DENDRA_OK;
}
