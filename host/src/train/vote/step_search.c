#include "train/vote/step_search.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/vote/blend.h"
#include "train/vote/merit.h"

enum {
  FIRST_ROUNDS = 4, // the folds are judged after these, and then after half as many again each time
  MOST_ROUNDS = 500,
  MOST_TREES = 2500,
  PATIENCE = 2 // judgements without a gain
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

dendra_status step_search(validation *folds, step_budget budget, size_t margin_pairs,
                          double margin_loss, step_choice *out, dendra_error *err) {
  *out = (step_choice){.loss = INFINITY, .held_logits = validation_scores(folds)};
  race self = {.folds = folds,
               .margin_pairs = margin_pairs,
               .logits = validation_scores(folds),
               .best = out};
  dendra_status status = self.logits && out->held_logits ? DENDRA_OK : fail_memory(err);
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
