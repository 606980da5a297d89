#include "train/vote/search.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/vote/merit.h"

enum {
  LEAST_HELD_ROWS = 100, // fewer cannot tell candidates apart
  SHRINKING = 4,         // from one size to the next that is tried
  GROWING = 2,
  STEP_PARTS = 2,  // step votes take at most one part of the room in this many
  SPARE_PARTS = 8, // and this much more than in the folds, as the last run has more rows
  LEAST_SPARE = 64,
  CHANGEOVER_SLOTS = 8 // of a board's ring, between a class's margins and its steps
};

// Of the progress that is left.
static const double TRIAL_SHARE = 0.08, TWIN_SHARE = 0.6, LAST_SHARE = 0.9;

typedef struct {
  recipe style;
  size_t pairs; // of its margin votes
  double cost;
  bool wants_room; // for step votes that would earn their pairs
} candidate;

typedef struct {
  validation *folds;
  model_room room;
  bool votes;
  choice *out; // holds the last candidate's results
  candidate best;
  size_t step_pairs; // that the step votes take from the room
} search;

static dendra_status descend_fold(const job *work, dendra_error *err) {
  search *self = work->context;
  dendrite_net twin = {0}, *net = work->index ? &twin : &self->out->net;
  net_release(net);
  float *totals = validation_part(self->folds, self->out->held_totals, work->index);
  dendra_status status = descent_run(&self->out->plan, &self->folds->folds[work->index],
                                     work->threads, work->monitor, net, totals, err);
  net_release(&twin);
  return status;
}

static descent_plan plan_for(const search *self, const candidate *wanted) {
  return plan_descent(self->folds->folds, &self->room, self->folds->options, self->votes,
                      wanted->style, wanted->pairs);
}

// Trains margin votes on each fold.
static dendra_status descend(search *self, descent_plan plan, double share, dendra_error *err) {
  choice *out = self->out;
  out->plan = plan;
  TRY(validation_run(self->folds, self->folds->fold_count, share, descend_fold, self, err));
  out->mix = blend_fit(&self->folds->held, &(held_outputs){out->held_totals, NULL, plan.scale});
  return DENDRA_OK;
}

// Gives the margin votes just trained the step votes, if those fit and earn their pairs.
static void assess(search *self, candidate *next) {
  choice *out = self->out;
  const held_rows *held = &self->folds->held;
  next->cost = merit_cost(out->mix.loss, next->pairs);
  if (!out->steps.held_logits) return;
  held_outputs both = choice_outputs(out);
  blend mix = blend_fit(held, &both);
  double cost = merit_doubted(merit_cost(mix.loss, next->pairs + out->steps.cost), held->count);
  if (cost >= next->cost) return;
  next->wants_room = next->pairs + self->step_pairs > self->room.pairs;
  if (next->wants_room) return;
  next->cost = cost;
  out->mix = mix;
}

// Tries a candidate on a short schedule. Only a smaller one wins on equal merit.
static dendra_status challenge(search *self, recipe style, size_t pairs, dendra_error *err) {
  candidate next = {.style = style, .pairs = pairs};
  TRY(descend(self, plan_trial(plan_for(self, &next)), TRIAL_SHARE, err));
  assess(self, &next);
  double cost = next.cost;
  if (pairs >= self->best.pairs) cost = merit_doubted(cost, self->folds->held.count);
  if (cost < self->best.cost) self->best = next;
  return DENDRA_OK;
}

// Goes down while that is better, or else up.
static dendra_status choose_size(search *self, dendra_error *err) {
  const candidate *best = &self->best;
  size_t usual = best->pairs, least = plan_least_pairs(&self->folds->table), pairs = usual;
  while (best->pairs == pairs && pairs / GROWING >= least) {
    pairs = MAX(pairs / SHRINKING, least);
    TRY(challenge(self, best->style, pairs, err));
  }
  size_t most = plan_most_pairs(&self->folds->table);
  for (pairs = usual; best->pairs == pairs && pairs * GROWING <= most;) {
    pairs = pairs * GROWING * GROWING <= most ? pairs * GROWING : most;
    TRY(challenge(self, best->style, pairs, err));
  }
  return DENDRA_OK;
}

// On a board a step vote may take a slot of the ring for each of its pairs, and one more.
static dendra_status choose_steps(search *self, dendra_error *err) {
  const coded_table *table = &self->folds->table;
  step_budget budget = {.most = self->room.pairs / STEP_PARTS, .per_pair = 1};
  size_t fixed = 0;
  if (self->folds->options->board) {
    budget.per_pair = budget.per_vote = MIN(table->features, WINDOW_SLOTS);
    fixed = table->classes * CHANGEOVER_SLOTS * budget.per_pair;
  }
  size_t spare = budget.most / SPARE_PARTS;
  if (table->features > self->room.features ||
      budget.most < plan_least_pairs(table) + fixed + spare)
    return DENDRA_OK;
  budget.most -= fixed + spare;
  TRY(step_search(self->folds, budget, self->best.pairs, self->out->mix.loss, &self->out->steps,
                  err));
  size_t cost = self->out->steps.cost;
  self->step_pairs = fixed + cost + MIN(MAX(cost / SPARE_PARTS, LEAST_SPARE), spare);
  self->out->step_room = self->step_pairs - fixed;
  return DENDRA_OK;
}

static dendra_status compare_candidates(search *self, dendra_error *err) {
  TRY(descend(self, plan_trial(plan_for(self, &self->best)), TRIAL_SHARE, err));
  TRY(choose_steps(self, err));
  assess(self, &self->best);
  TRY(challenge(self, RECIPE_SHARP, self->best.pairs, err));
  if (!self->room.fixed) TRY(choose_size(self, err));
  if (self->best.wants_room)
    TRY(challenge(self, self->best.style, self->room.pairs - self->step_pairs, err));
  return DENDRA_OK;
}

dendra_status search_choose(validation *folds, bool votes, choice *out, dendra_error *err) {
  *out = (choice){.held_totals = validation_scores(folds)};
  if (!out->held_totals) return fail_memory(err);
  search self = {.folds = folds, .votes = votes, .out = out, .best = {.style = RECIPE_SMOOTH}};
  TRY(plan_room(&folds->table, folds->options, &self.room, err));
  self.best.pairs = self.room.fixed ? self.room.pairs : plan_usual_pairs(&folds->table);
  if (votes && folds->table.classes > 1 && folds->held.count >= LEAST_HELD_ROWS)
    TRY(compare_candidates(&self, err));
  TRY(descend(&self, plan_for(&self, &self.best), folds->spares_rows ? LAST_SHARE : TWIN_SHARE,
              err));
  assess(&self, &self.best);
  if (!folds->options->board && self.step_pairs) out->step_room = self.room.pairs - self.best.pairs;
  return DENDRA_OK;
}

void choice_release(choice *self) {
  free(self->steps.held_logits);
  free(self->held_totals);
  net_release(&self->net);
}
