#include "train/vote/step_search.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/vote/blend.h"
#include "train/vote/density.h"
#include "train/vote/merit.h"

enum {
  FIRST_ROUNDS = 4, // the folds are judged after these, and then after half as many again each time
  MOST_ROUNDS = 500,
  MOST_TREES = 2500,
  PATIENCE = 2,  // judgements without a gain
  MOST_RUNS = 4, // that the model averages, within AVERAGED_PAIRS
  AVERAGED_PAIRS = 8192,

  STEP_PARTS = 2,  // step votes take at most one part of the room in this many
  SPARE_PARTS = 8, // and this much more than in the folds, as their last run has more rows
  LEAST_SPARE = 64,
  CHANGEOVER_SLOTS = 8 // of a board's ring, between a class's margins and its steps
};

static const double PROGRESS_SHARE = 0.005; // for each judgement
static const double HOPELESS = 1.6;         // times the margins' loss; no more plans are then tried

// For clean rules of a few columns, for rules of many, and for noisy tables.
static const boost_plan plans[] = {
    {.tree = {.depth = 3, .shrinkage = 1, .least_gain = 1, .least_curvature = 0.05F},
     .rate = 0.25F,
     .feature_share = 1},
    {.tree = {.depth = 5, .shrinkage = 2, .least_gain = 1.5F, .least_curvature = 0.05F},
     .rate = 0.12F,
     .feature_share = 0.7F},
    {.tree = {.depth = 3, .shrinkage = 10, .least_gain = 3, .least_curvature = 0.2F},
     .rate = 0.15F,
     .feature_share = 0.5F}};

typedef struct {
  validation *folds;
  size_t margin_pairs;
  boost_plan plan;
  booster boosters[MOST_FOLDS];
  size_t rounds;
  float *logits;
  step_choice *best;
} race;

static dendra_status boost_fold(const job *work, dendra_error *err) {
  race *self = work->context;
  booster *trees = &self->boosters[work->index];
  const fold *rows = &self->folds->folds[work->index];
  if (!trees->rows) TRY(booster_create(&self->plan, rows, trees, err));
  TRY(booster_run(trees, self->rounds, work->monitor, err));
  memcpy(validation_part(self->folds, self->logits, work->index), trees->held_logits,
         rows->held.count * rows->table.classes * sizeof(float));
  return DENDRA_OK;
}

static double cost_of(const race *self, const step_choice *choice) {
  return merit_cost(choice->loss, self->margin_pairs + choice->cost);
}

// Keeps the boosters' present state if it is the best so far, and returns its cost.
static double judge(race *self, bool *full) {
  step_choice now = {.plan = self->plan,
                     .rounds = self->rounds,
                     .loss = blend_step_loss(&self->folds->held, self->logits),
                     .held_logits = self->logits};
  for (size_t i = 0; i < self->folds->fold_count; i++) {
    now.cost = MAX(now.cost, self->boosters[i].votes.cost);
    *full |= self->boosters[i].full;
  }
  if (cost_of(self, &now) < cost_of(self, self->best)) {
    self->logits = self->best->held_logits;
    *self->best = now;
  }
  return cost_of(self, &now);
}

static dendra_status run_plan(race *self, dendra_error *err) {
  double least = INFINITY;
  bool full = false;
  size_t most_rounds = MIN(MAX(MOST_TREES / self->folds->table.classes, FIRST_ROUNDS), MOST_ROUNDS);
  self->rounds = FIRST_ROUNDS;
  for (int idle = 0; idle < PATIENCE && !full && self->rounds <= most_rounds;) {
    TRY(validation_run(self->folds, self->folds->fold_count, PROGRESS_SHARE, boost_fold, self,
                       err));
    double cost = judge(self, &full);
    idle = cost < least ? 0 : idle + 1;
    least = MIN(least, cost);
    self->rounds += self->rounds / 2;
  }
  return DENDRA_OK;
}

static dendra_status run_plans(validation *folds, size_t margin_pairs, double margin_loss,
                               step_choice *out, dendra_error *err) {
  step_budget budget = out->plan.budget;
  race self = {.folds = folds,
               .margin_pairs = margin_pairs,
               .logits = validation_scores(folds),
               .best = out};
  dendra_status status = self.logits ? DENDRA_OK : fail_memory(err);
  for (size_t i = 0; status == DENDRA_OK && i < sizeof plans / sizeof *plans; i++) {
    self.plan = plans[i];
    self.plan.budget = budget;
    self.plan.seed = folds->options->seed;
    status = run_plan(&self, err);
    for (size_t k = 0; k < folds->fold_count; k++) booster_release(&self.boosters[k]);
    memset(self.boosters, 0, sizeof self.boosters);
    if (out->loss > HOPELESS * margin_loss) break;
  }
  free(self.logits);
  return status;
}

static dendra_status fit_densities(const validation *folds, step_choice *out, dendra_error *err) {
  out->stair = density_stair(&folds->table, out->plan.budget);
  for (size_t i = 0; i < folds->fold_count; i++) {
    step_votes votes;
    dendra_status status = step_votes_create(1, out->plan.budget, &votes, err);
    if (status == DENDRA_OK)
      density_fit(&folds->folds[i], folds->model, out->stair, &votes,
                  validation_part(folds, out->held_logits, i));
    out->cost = MAX(out->cost, votes.cost);
    step_votes_release(&votes);
    TRY(status);
  }
  return DENDRA_OK;
}

dendra_status step_search(validation *folds, const model_room *room, size_t margin_pairs,
                          double margin_loss, step_choice *out, dendra_error *err) {
  const coded_table *table = &folds->table;
  // On a board a step vote may take a slot of the ring for each of its pairs, and one more.
  size_t slot = folds->options->board ? MIN(table->features, WINDOW_SLOTS) : 0;
  size_t most = room->pairs / STEP_PARTS, spare = most / SPARE_PARTS;
  size_t changeovers = table->classes * CHANGEOVER_SLOTS * slot;
  *out = (step_choice){.loss = INFINITY};
  if (folds->options->spare || table->features > room->features ||
      most < plan_least_pairs(table) + changeovers + spare)
    return DENDRA_OK;

  out->plan.budget = (step_budget){most - changeovers - spare, MAX(slot, 1), slot};
  if (!(out->held_logits = validation_scores(folds))) return fail_memory(err);
  if (table->classes == 1) TRY(fit_densities(folds, out, err));
  else TRY(run_plans(folds, margin_pairs, margin_loss, out, err));
  out->plan.budget.most = out->cost + MIN(MAX(out->cost / SPARE_PARTS, LEAST_SPARE), spare);
  out->pairs = out->plan.budget.most + changeovers;
  return DENDRA_OK;
}

// Boosting is partly random, so the mean of several runs is better than any one of them.
static dendra_status boost_runs(const step_choice *chosen, const fold *rows,
                                const dendra_monitor *monitor, step_votes *out, dendra_error *err) {
  boost_plan plan = chosen->plan;
  size_t runs = MIN(plan.budget.most, AVERAGED_PAIRS) / chosen->pairs;
  runs = MIN(MAX(runs, 1), MOST_RUNS);
  plan.budget.most /= runs;
  for (size_t run = 0; run < runs; run++) {
    booster trees;
    dendra_status status = booster_create(&plan, rows, &trees, err);
    if (status == DENDRA_OK) status = booster_run(&trees, chosen->rounds, monitor, err);
    if (status == DENDRA_OK)
      step_votes_add_all(out, &trees.votes, rows->table.classes, 1 / (double)runs);
    booster_release(&trees);
    TRY(status);
    plan.seed = random_bits(&(random_source){plan.seed});
  }
  return DENDRA_OK;
}

dendra_status step_refit(const step_choice *chosen, const fold *rows, const dendra_model *model,
                         const dendra_monitor *monitor, step_votes *out, dendra_error *err) {
  TRY(step_votes_create(rows->table.classes, chosen->plan.budget, out, err));
  if (rows->table.classes > 1) return boost_runs(chosen, rows, monitor, out, err);
  density_fit(rows, model, chosen->stair, out, NULL);
  return DENDRA_OK;
}
