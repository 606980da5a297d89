#include "train/vote/search.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/vote/merit.h"

enum {
  LEAST_HELD_ROWS = 100, // fewer cannot tell candidates apart
  SURE_HELD_ROWS = 500,  // enough to rule out a recipe untried
  LEAST_LONE_ROWS = 12,  // of a table of one class, to weigh its two kinds of votes
  SHRINKING = 4,         // from one size to the next that is tried
  GROWING = 2
};

// Of the progress that is left.
static const double TRIAL_SHARE = 0.08, TWIN_SHARE = 0.6, LAST_SHARE = 0.8;
// Margin votes with less of the blend than this are not worth another recipe, or a whole
// schedule.
static const double MINOR_SHARE = 0.25;

// Step votes are the best of many tries, so they need a clearer lead, as does a short schedule.
static const double SOME_DOUBT = 0.2, STRONG_DOUBT = 0.45;

typedef struct {
  validation *folds;
  model_room room;
  bool votes;
  candidate *best, next;
  step_choice *steps;
} search;

static dendra_status descend_fold(const job *work, dendra_error *err) {
  search *self = work->context;
  dendrite_net twin = {0}, *net = work->index ? &twin : &self->next.net;
  net_release(net);
  float *totals = validation_part(self->folds, self->next.held_totals, work->index);
  dendra_status status = descent_run(&self->next.plan, &self->folds->folds[work->index],
                                     work->threads, work->monitor, net, totals, err);
  net_release(&twin);
  return status;
}

// Trains the next candidate on each fold, and judges it without step votes.
static dendra_status descend(search *self, recipe style, size_t pairs, bool trial,
                             dendra_error *err) {
  validation *folds = self->folds;
  candidate *next = &self->next;
  next->style = style;
  next->pairs = pairs;
  next->plan = plan_descent(folds->folds, &self->room, folds->options, self->votes, style, pairs);
  if (trial) next->plan = plan_trial(next->plan);
  double share = trial ? TRIAL_SHARE : folds->spares_rows ? LAST_SHARE : TWIN_SHARE;
  TRY(validation_run(folds, folds->fold_count, share, descend_fold, self, err));
  next->mix = blend_fit(&folds->held, &(held_outputs){next->held_totals, NULL, next->plan.scale});
  next->cost = merit_cost(next->mix.loss, pairs);
  next->wants_room = false;
  return DENDRA_OK;
}

// Gives the next candidate the step votes, if those fit and earn their pairs.
static void offer_steps(search *self) {
  candidate *next = &self->next;
  const held_rows *held = &self->folds->held;
  if (!self->steps->held_logits) return;
  held_outputs both = outputs_of(next, self->steps);
  blend mix = blend_fit(held, &both);
  double cost = merit_cost(mix.loss, next->pairs + self->steps->cost);
  cost = merit_doubted(cost, held->count, STRONG_DOUBT);
  if (cost >= next->cost) return;
  next->wants_room = next->pairs + self->steps->pairs > self->room.pairs;
  if (next->wants_room) return;
  next->cost = cost;
  next->mix = mix;
}

static void promote(search *self) {
  candidate beaten = *self->best;
  *self->best = self->next;
  self->next = beaten;
}

// Tries a candidate on a short schedule. Only a smaller one wins on equal merit.
static dendra_status challenge(search *self, recipe style, size_t pairs, dendra_error *err) {
  TRY(descend(self, style, pairs, true, err));
  offer_steps(self);
  double cost = self->next.cost;
  if (pairs >= self->best->pairs) cost = merit_doubted(cost, self->folds->held.count, SOME_DOUBT);
  if (cost < self->best->cost) promote(self);
  return DENDRA_OK;
}

// The gentle recipe is for a net that came out too sure of itself.
static dendra_status choose_recipe(search *self, dendra_error *err) {
  const candidate *best = self->best;
  if (margin_share(best) < MINOR_SHARE && self->folds->held.count >= SURE_HELD_ROWS)
    return DENDRA_OK;
  TRY(challenge(self, RECIPE_SHARP, best->pairs, err));
  if (best->style == RECIPE_SHARP ||
      best->mix.margin_weight / best->plan.scale + best->mix.step_weight >= 1)
    return DENDRA_OK;
  return challenge(self, RECIPE_GENTLE, best->pairs, err);
}

// Goes down while that is better, or else up.
static dendra_status choose_size(search *self, dendra_error *err) {
  const candidate *best = self->best;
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

// The whole schedule wins unless it is clearly worse, as it is where it learns rows by heart.
static dendra_status choose_schedule(search *self, dendra_error *err) {
  const candidate *best = self->best;
  bool chosen = self->folds->options->epochs;
  if (!chosen && margin_share(best) < MINOR_SHARE) return DENDRA_OK;
  TRY(descend(self, best->style, best->pairs, false, err));
  offer_steps(self);
  if (chosen || self->next.cost < merit_doubted(best->cost, self->folds->held.count, STRONG_DOUBT))
    promote(self);
  return DENDRA_OK;
}

static dendra_status compare_candidates(search *self, size_t pairs, dendra_error *err) {
  TRY(descend(self, RECIPE_SMOOTH, pairs, true, err));
  TRY(step_search(self->folds, &self->room, pairs, self->next.mix.loss, self->steps, err));
  offer_steps(self);
  promote(self);
  TRY(choose_recipe(self, err));
  if (!self->room.fixed) TRY(choose_size(self, err));
  if (self->best->wants_room)
    TRY(challenge(self, self->best->style, self->room.pairs - self->steps->pairs, err));
  return choose_schedule(self, err);
}

// Without rows of another class, or with few rows, there is no loss to choose by.
static dendra_status take_usual(search *self, recipe style, size_t pairs, dendra_error *err) {
  const held_rows *held = &self->folds->held;
  if (self->votes && held->table->classes == 1 && held->count >= LEAST_LONE_ROWS)
    TRY(step_search(self->folds, &self->room, pairs, 0, self->steps, err));
  TRY(descend(self, style, MIN(pairs, self->room.pairs - self->steps->pairs), false, err));
  held_outputs both = outputs_of(&self->next, self->steps);
  if (both.step_logits) self->next.mix = blend_evenly(held, &both, self->steps->stair);
  promote(self);
  return DENDRA_OK;
}

static dendra_status choose(search *self, dendra_error *err) {
  const validation *folds = self->folds;
  if (!self->best->held_totals || !self->next.held_totals) return fail_memory(err);
  TRY(plan_room(&folds->table, folds->options, &self->room, err));
  size_t pairs = self->room.fixed ? self->room.pairs : plan_usual_pairs(&folds->table);
  bool chooses = self->votes && folds->table.classes > 1;
  // New recordings differ from a few old ones by more than those can show among themselves.
  if (chooses && folds->options->window && !folds->table.goals.targets)
    TRY(take_usual(self, RECIPE_GENTLE, pairs, err));
  else if (chooses && folds->held.count >= LEAST_HELD_ROWS)
    TRY(compare_candidates(self, pairs, err));
  else TRY(take_usual(self, RECIPE_SMOOTH, pairs, err));
  // The model's own step votes may have all that the margins leave.
  if (self->best->mix.step_weight > 0)
    self->steps->plan.budget.most += self->room.pairs - self->best->pairs - self->steps->pairs;
  return DENDRA_OK;
}

static void candidate_release(candidate *self) {
  free(self->held_totals);
  net_release(&self->net);
}

dendra_status search_choose(validation *folds, bool votes, choice *out, dendra_error *err) {
  *out = (choice){.best = {.held_totals = validation_scores(folds)}};
  search self = {.folds = folds,
                 .votes = votes,
                 .best = &out->best,
                 .next = {.held_totals = validation_scores(folds)},
                 .steps = &out->steps};
  dendra_status status = choose(&self, err);
  candidate_release(&self.next);
  return status;
}

void choice_release(choice *self) {
  free(self->steps.held_logits);
  candidate_release(&self->best);
}
