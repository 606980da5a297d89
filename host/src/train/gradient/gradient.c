// The vote and lattice trainers: train a network, and set its threshold.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/gradient/plan.h"
#include "train/gradient/relevance.h"

enum {
  CAUTION = 5,
  HELD_ROWS = 500,   // enough to place a threshold
  SPARED_PARTS = 24, // a model hardly misses one row in this many
  TWIN_PARTS = 4,
  TWIN_ROWS = 200 // more twins are trained until they have held out this many
};

static int by_value(const void *a, const void *b) {
  int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
  return (first > second) - (first < second);
}

// On average, a share of i / (count + 1) of new rows falls below the ith least total. The rate is a
// limit, so the rank is lowered by CAUTION times its sampling error, or as near as keeps it
// positive. Below the first rank, the threshold sinks in proportion towards `bottom`.
static int32_t place_threshold(int32_t *totals, size_t count, double rate, int32_t bottom) {
  if (!count) return bottom + (rate > 0);
  qsort(totals, count, sizeof *totals, by_value);
  double rank = rate * (double)(count + 1);
  if (rank > 0) rank /= 1 + CAUTION / sqrt(rank);
  if (rank >= 1) return totals[MIN((size_t)rank, count) - 1];
  return bottom + (int32_t)ceil(rank * (totals[0] - bottom));
}

typedef struct {
  coded_table table;
  examples all;
  dendrite_net net;
  int32_t *held_totals;
  size_t held_count;
} training;

// Trains without one part of the rows, and adds that part's totals to those held.
static dendra_status train_without(training *self, const descent_plan *plan, size_t parts,
                                   size_t part, dendrite_net *net, dendra_error *err) {
  examples kept = {0}, held = {0};
  dendra_status status = examples_split(&self->all, parts, part, &kept, &held, err);
  if (status == DENDRA_OK)
    status = descent_run(plan, &kept, &held, net, self->held_totals + self->held_count, err);
  self->held_count += held.count;
  examples_release(&kept);
  examples_release(&held);
  return status;
}

// A long table can spare the rows that place the threshold. A short one cannot, so twins of the
// network are trained without them, and their threshold serves the network that learns every row.
static dendra_status train_to_reject(training *self, descent_plan plan, dendra_error *err) {
  size_t rows = self->all.count;
  if (!(self->held_totals = calloc(rows, sizeof *self->held_totals))) return fail_memory(err);
  if (rows >= (size_t)HELD_ROWS * SPARED_PARTS)
    return train_without(self, &plan, SPARED_PARTS, SPARED_PARTS - 1, &self->net, err);

  size_t twins = MIN(howmany((size_t)TWIN_ROWS * TWIN_PARTS, rows), TWIN_PARTS);
  for (size_t twin = 0; twin < twins; twin++) {
    plan.progress_to = (double)(twin + 1) / (double)(twins + 1);
    dendrite_net net = {0};
    dendra_status status = train_without(self, &plan, TWIN_PARTS, TWIN_PARTS - 1 - twin, &net, err);
    net_release(&net);
    TRY(status);
    plan.progress_from = plan.progress_to;
  }
  plan.progress_to = 1;
  return descent_run(&plan, &self->all, NULL, &self->net, NULL, err);
}

static dendra_status train(training *self, const dendra_table *table,
                           const dendra_train_options *options, bool votes, dendra_model *model,
                           dendra_error *err) {
  bool rejects = options->reject != DENDRA_REJECT_OFF;
  TRY(scaling_fit(table, SCALING_BLENDED, model, err));
  TRY(coded_table_create(table, model, &self->table, err));
  TRY(examples_all(&self->table, &self->all, err));
  TRY(relevance_learn(&self->table, &self->all, options->seed, err));
  descent_plan plan;
  TRY(plan_make(&self->all, options, votes, &plan, err));

  int32_t threshold = votes ? 0 : -TAU_MAX; // no total is less
  if (rejects) {
    TRY(train_to_reject(self, plan, err));
    int32_t bottom = votes ? 0 : -self->net.reach;
    int32_t placed = place_threshold(self->held_totals, self->held_count, options->reject, bottom);
    if (placed > bottom) threshold = placed;
  } else {
    TRY(descent_run(&plan, &self->all, NULL, &self->net, NULL, err));
  }

  model->softmax_scale = plan.softmax_scale;
  model->fuzzy_unit = votes ? MAX(threshold, 1) : self->net.reach;
  TRY(net_export(&self->net, threshold, table->class_names, model, err));
  return monitor_progress(&options->monitor, 1, err);
}

static dendra_status train_soma(const dendra_table *table, const dendra_train_options *options,
                                bool votes, dendra_model *model, dendra_error *err) {
  training self = {0};
  dendra_status status = train(&self, table, options, votes, model, err);
  net_release(&self.net);
  free(self.held_totals);
  examples_release(&self.all);
  coded_table_release(&self.table);
  return status;
}

dendra_status train_vote(const dendra_table *table, const dendra_train_options *options,
                         dendra_model *model, dendra_error *err) {
  return train_soma(table, options, true, model, err);
}

dendra_status train_lattice(const dendra_table *table, const dendra_train_options *options,
                            dendra_model *model, dendra_error *err) {
  return train_soma(table, options, false, model, err);
}
